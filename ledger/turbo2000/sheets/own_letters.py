"""Our own letters, known by their words: a mail program may have dropped their header."""

import re
from collections.abc import Sequence
from functools import cache

from events.languages import LANGUAGES
from projections.turbo2000.wording import TurboWording

_HASH = re.compile(r"\b[0-9a-f]{64}\Z")
_SEAL = re.compile(r"(?:Seal|Siegel):")


@cache
def _pattern(*keys: str) -> re.Pattern[str]:
    sentences = (TurboWording(lang).template(key) for lang in LANGUAGES for key in keys)
    shapes = (re.split(r"\{.*?\}", re.sub(r"\[\[.*?\]\]", "{}", own)) for own in sentences)
    return re.compile("|".join(".*".join(map(re.escape, shape)) for shape in shapes))


def lines_of_ours(lines: Sequence[str]) -> set[int]:
    """A receipt up to its hash, a gazette up to its seal, and the paragraph of a refusal."""
    receipt = _pattern("desk.receipt.title", "desk.receipt.check_title")
    gazette, refusal = (
        _pattern("gazette.title", "gazette.opening_title"),
        _pattern("desk.summary.refused"),
    )
    ours, within = set(), ""
    for index, line in enumerate(text := [own.lstrip("> ").rstrip()[:200] for own in lines]):
        near = "".join(text[max(0, index - 2) : index] + text[index + 1 : index + 3])
        if not within and "=====" in near:
            within = (
                "receipt" if receipt.fullmatch(line) else "gazette" * bool(gazette.fullmatch(line))
            )
        within = within or "refusal" * bool(refusal.match(line))
        if within:
            ours.add(index)
            within = "" if _ends(within, line) else within
    return ours


def _ends(letter: str, line: str) -> bool:
    if letter == "refusal":
        return not line
    if letter == "receipt":
        return bool(_HASH.search(line) or _pattern("desk.receipt.no_hash").fullmatch(line))
    return bool(_SEAL.match(line))


def hands_out_a_form(text: str) -> bool:
    """Whether it has the sentence with which a reminder or a gazette comes."""
    words = " ".join(text.replace(">", " ").split())
    endings = (TurboWording(lang).template("desk.mail.form_attached")[-60:] for lang in LANGUAGES)
    return any(ending in words for ending in endings)
