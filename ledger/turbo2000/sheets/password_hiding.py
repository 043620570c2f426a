"""Finds what may be a password in a text that is to be shown. In doubt, it hides too much."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from events.names import near_miss
from ledger.turbo2000.sheets.fields import PASSWORD_KEYS, STRAY, field_of
from ledger.turbo2000.sheets.keywords import KEYWORD, ORNAMENT, begins_with_keyword

MASK = "***"
_WORDS = ("KENNWORT", "PASSWORT", "PASSWORD")
# Unlike a keyword, this may follow any sign, as in ">KENNWORT:", and may be split or run on.
_LOOSE_WORD = re.compile(
    r"(?:(?i:(?:kenn|pass)[ -]?wor[td](?![^\W_])|\bpwd?(?= *[:=]))|KENNWORT|PASSWOR[TD])"
    r"[ *]*[:=]?"
)
# A word that could be a misspelt keyword: it has a colon, is in capitals, or begins the line.
_POSSIBLE_TYPO = re.compile(
    r"(?:\b(?P<before_colon>[^\W_]{6,11})(?=[ *]*[:=])|\b(?P<capitals>[A-Z]{6,11})\b"
    r"|\A\W*(?P<first>[^\W_]{6,11})\b)[ *]*[:=]?"
)
_QUOTE_MARKS = f">{ORNAMENT}"
_ONE_LINE = re.compile(r".+")
# A shorter password is hidden only after its keyword, since it would be part of many other lines.
_SHORTEST_HIDDEN_ANYWHERE = 4
_MOST_HIDDEN_ANYWHERE = 20


class Span(NamedTuple):
    start: int
    end: int


class _Mark(NamedTuple):
    """A word for a password, where it stands in a line."""

    start: int
    end: int
    # Whether it gives a password, and is not just talk about one.
    is_label: bool


@lru_cache(maxsize=1024)
def _is_misspelling(word: str) -> bool:
    return near_miss(word, _WORDS) is not None


def _marks_in(line: str) -> list[_Mark]:
    """Returns the words for a password in a line, from left to right."""
    if len(line) < len("pw:"):
        return []
    matches = [match for match in KEYWORD.finditer(line) if match.lastgroup in PASSWORD_KEYS]
    matches += _LOOSE_WORD.finditer(line)
    for match in _POSSIBLE_TYPO.finditer(line):
        if _is_misspelling(match[str(match.lastgroup)]):
            matches.append(match)
    marks: list[_Mark] = []
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        start = match.start()
        end = match.end()
        is_alone = match[0].strip(_QUOTE_MARKS) == line.strip(_QUOTE_MARKS)
        is_label = match[0].endswith((":", "=")) or match[0].isupper() or is_alone
        if marks and start < marks[-1].end:
            overlapped = marks.pop()
            start = overlapped.start
            end = max(end, overlapped.end)
            is_label = is_label or overlapped.is_label
        marks.append(_Mark(start, end, is_label))
    return marks


def _values_in(line: str) -> Iterator[tuple[_Mark, Span]]:
    """Yields each word for a password with what follows it, up to the next field."""
    end = 0
    for mark in _marks_in(line):
        if mark.start < end:
            continue
        # Only a word in capitals ends the password, since any other may be a part of it.
        keywords = KEYWORD.finditer(line, mark.end)
        starts = (later.start() for later in keywords if later[0].isupper() and len(later[0]) > 2)
        end = next(starts, len(line))
        value = line[mark.end : end]
        start = end - len(value.lstrip())
        yield mark, Span(start, start + len(value.strip()))


def is_password_line(typed: str) -> bool:
    """Tells whether a sheet's line is no order, and seems to give a password."""
    if field_of(typed).key != STRAY:
        return False
    return without_passwords(typed) != typed


def without_passwords(line: str) -> str:
    """Returns the line with *** for what follows each word for a password, up to the next field."""
    spans = [span for _, span in _values_in(line) if span.start < span.end]
    return _masked(line, spans)


def _masked(text: str, spans: Iterable[Span]) -> str:
    pieces = []
    position = 0
    for span in spans:
        pieces += [text[position : span.start], MASK]
        position = span.end
    return "".join([*pieces, text[position:]])


@lru_cache(maxsize=4)
def _after_their_words(text: str) -> list[tuple[_Mark, Span]]:
    """Returns each word for a password in a text, with what follows it.

    If a line ends with a label, the next line that has text may be the password. It is cached,
    since a mail's words are looked at several times while it is judged.
    """
    found = []
    line_start = 0
    open_label = None
    for line in text.split("\n"):
        content = line.lstrip(_QUOTE_MARKS).rstrip()
        if content and open_label:
            if not content.startswith("#") and not begins_with_keyword(content):
                start = line_start + line.index(content)
                found.append((open_label, Span(start, start + len(content))))
            open_label = None
        for mark, span in _values_in(line):
            if line[span.start : span.end].strip("* "):
                found.append((mark, Span(line_start + span.start, line_start + span.end)))
            elif mark.is_label and not line[span.end :].strip():
                open_label = mark
        line_start += len(line) + 1
    return found


class Passwords:
    """Knows the passwords that some texts give, and finds them wherever else they stand."""

    def __init__(self, texts: Iterable[str]) -> None:
        given: dict[str, None] = {}
        for text in texts:
            for mark, span in _after_their_words(text):
                password = text[span.start : span.end].strip(ORNAMENT)
                if mark.is_label and len(password) >= _SHORTEST_HIDDEN_ANYWHERE:
                    given[password] = None
        self._patterns = []
        for password in list(given)[:_MOST_HIDDEN_ANYWHERE]:
            words = r"\s+".join(map(re.escape, password.split()))
            self._patterns.append(re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE))

    def spans_in(self, text: str) -> list[Span]:
        """Returns where a text may have a password, in order and without overlaps."""
        found = [span for _, span in _after_their_words(text)]
        for pattern in self._patterns:
            found += [Span(*match.span()) for match in pattern.finditer(text)]
        spans: list[Span] = []
        for span in sorted(found):
            if spans and span.start <= spans[-1].end:
                spans[-1] = Span(spans[-1].start, max(span.end, spans[-1].end))
            else:
                spans.append(span)
        return spans

    def hidden_in(self, text: str) -> str:
        """Returns the text with *** for each password. Its lines keep their numbers."""
        spans = []
        for span in self.spans_in(text):
            for part in _ONE_LINE.finditer(text, span.start, span.end):
                spans.append(Span(*part.span()))
        return _masked(text, spans)

    def hidden_in_excerpt(self, excerpt: str) -> str:
        """Hides only the known passwords, in words that are cut out of their lines."""
        for pattern in self._patterns:
            excerpt = pattern.sub(MASK, excerpt)
        return excerpt
