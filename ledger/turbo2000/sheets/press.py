"""T47: where the press ends, which can run over lines and paragraphs."""

import re
from collections.abc import Container, Sequence
from itertools import groupby

from ledger.turbo2000.sheets.closings import CLOSING_LINE
from ledger.turbo2000.sheets.fields import FREE_TEXT, HEADINGS, STRAY, Cutter, Field
from ledger.turbo2000.sheets.strays import reads_well

_MOST_LINES = 200
_WORDS_IN_A_SIGNATURE_LINE = 4


def with_further_lines(press: Field, lines: Sequence[str], passed_over: Container[int]) -> int:
    """Adds them to the field, and returns the index of the first line after it."""
    indent = _indent(lines[press.line - 1])
    own, end = [press.raw], press.line
    is_last = True
    while end < min(len(lines), press.line + _MOST_LINES) and end not in passed_over:
        line = " ".join(lines[end].split())
        if _is_closing(line):
            break
        if line and _indent(lines[end]) <= indent and _is_sheet_line(line, press, not own[-1]):
            is_last = False
            break
        own.append(line)
        end += 1
    paragraphs = [list(group) for filled, group in groupby(own, bool) if filled]
    while is_last and paragraphs and _is_signature(paragraphs[-1]) and paragraphs[-1][0] != own[0]:
        paragraphs.pop()
        end = press.line + _lines_up_to(own, sum(map(len, paragraphs)))
    texts = (" ".join(line for line in part if not line.startswith("#")) for part in paragraphs)
    press.raw = "\n".join(filter(None, texts))
    return end


def _lines_up_to(own: list[str], filled: int) -> int:
    """How many after the first line it takes to have that many with words."""
    return [0, *(index for index, line in enumerate(own) if line)][filled]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_short(line: str) -> bool:
    return len(line.split()) <= _WORDS_IN_A_SIGNATURE_LINE and not line.endswith((".", "!", "?"))


def _is_closing(line: str) -> bool:
    return bool(CLOSING_LINE.match(line)) and _is_short(line)


def _is_signature(paragraph: list[str]) -> bool:
    """It would be published, so a name or an address under the last sentence is left out."""
    return all(_is_short(line) or re.search(r"\w@\w", line) for line in paragraph)


def _is_sheet_line(line: str, press: Field, after_gap: bool) -> bool:
    """A line that only begins like an order is still press, and the receipt says so."""
    first = next(Cutter().cut(0, line), None)
    if first is None or first.key == STRAY or not first.label:
        return False
    if first.key in HEADINGS or (first.key.endswith("password") and len(first.raw.split()) < 2):
        return True
    written_alike = first.label.isupper() or not press.label.isupper()
    if first.key in (*FREE_TEXT, "team", "round"):
        return written_alike
    return written_alike and (after_gap or reads_well(first))
