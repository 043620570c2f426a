"""Recognises what Pitbook itself has written, when it comes back in a player's mail.

A receipt, a gazette and a refusal all repeat orders, and those must not be taken for new ones. A
mail program may have dropped the quote marks and Pitbook's header, so only the words are left to
go by.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

from events.languages import LANGUAGES
from projections.turbo2000.wording import TurboWording

_ENDS_IN_HASH = re.compile(r"\b[0-9a-f]{64}\Z")
_SEAL = re.compile(r"(?:Seal|Siegel):")
# A title has this rule within two lines of it.
_TITLE_RULE = "====="
_CHARACTERS_COMPARED = 200
_LENGTH_OF_SENTENCE_END = 60
_OPTIONAL_PART = re.compile(r"\[\[.*?\]\]")
_PLACEHOLDER = re.compile(r"\{.*?\}")


class _Returned(Enum):
    """The kinds of text that can come back."""

    RECEIPT = auto()
    GAZETTE = auto()
    REFUSAL = auto()


def returned_lines(lines: Sequence[str]) -> set[int]:
    """Returns the indexes of the lines in a player's mail that repeat what Pitbook sent him.

    A receipt reaches from its title to its hash, and a gazette from its title to its seal. A
    refusal is one paragraph.
    """
    texts = [line.lstrip("> ").rstrip()[:_CHARACTERS_COMPARED] for line in lines]
    indexes = set()
    kind: _Returned | None = None
    for index, text in enumerate(texts):
        if kind is None:
            kind = _kind_starting_at(index, texts)
        if kind is not None:
            indexes.add(index)
            if _is_last_line(text, kind):
                kind = None
    return indexes


def _kind_starting_at(index: int, texts: list[str]) -> _Returned | None:
    """Says whether a receipt, a gazette or a refusal begins at `texts[index]`, or else None."""
    text = texts[index]
    lines_around = texts[max(0, index - 2) : index] + texts[index + 1 : index + 3]
    if _TITLE_RULE in "".join(lines_around):
        if _pattern_of("desk.receipt.title", "desk.receipt.check_title").fullmatch(text):
            return _Returned.RECEIPT
        if _pattern_of("gazette.title", "gazette.opening_title").fullmatch(text):
            return _Returned.GAZETTE
    if _pattern_of("desk.summary.refused").match(text):
        return _Returned.REFUSAL
    return None


def _is_last_line(text: str, kind: _Returned) -> bool:
    if kind is _Returned.REFUSAL:
        return not text
    if kind is _Returned.GAZETTE:
        return bool(_SEAL.match(text))
    return bool(_ENDS_IN_HASH.search(text) or _pattern_of("desk.receipt.no_hash").fullmatch(text))


@cache
def _pattern_of(*keys: str) -> re.Pattern[str]:
    """Returns a pattern that matches the wording's sentences with these keys, in any language.

    Any text can stand where a sentence has a placeholder or an optional part.
    """
    alternatives = []
    for lang in LANGUAGES:
        for key in keys:
            template = _OPTIONAL_PART.sub("{}", TurboWording(lang).template(key))
            fixed_parts = _PLACEHOLDER.split(template)
            alternatives.append(".*".join(re.escape(part) for part in fixed_parts))
    return re.compile("|".join(alternatives))


def hands_out_a_form(text: str) -> bool:
    """Tells whether the text has the sentence with which a reminder or a gazette sends a form."""
    words = " ".join(text.replace(">", " ").split())
    for lang in LANGUAGES:
        sentence = TurboWording(lang).template("desk.mail.form_attached")
        if sentence[-_LENGTH_OF_SENTENCE_END:] in words:
            return True
    return False
