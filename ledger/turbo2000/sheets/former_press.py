"""Where the first releases ended the press. The audit needs it for the sheets that they played."""

import re
from collections.abc import Container, Sequence
from itertools import groupby

from ledger.turbo2000.sheets.closings import STARTS_LIKE_CLOSING
from ledger.turbo2000.sheets.fields import Field
from ledger.turbo2000.sheets.press import MOST_LINES, indent_of, is_sheet_line

_WORDS_IN_A_SIGNATURE_LINE = 4


def with_further_lines(press: Field, lines: Sequence[str], passed_over: Container[int]) -> int:
    """Adds them to the field, and returns the index of the first line after it."""
    indent = indent_of(lines[press.line - 1])
    press_lines, end = [press.raw], press.line
    is_last = True
    while end < min(len(lines), press.line + MOST_LINES) and end not in passed_over:
        line = " ".join(lines[end].split())
        if _is_closing(line):
            break
        is_of_sheet = is_sheet_line(line, press, after_gap=not press_lines[-1], as_formerly=True)
        if is_of_sheet and indent_of(lines[end]) <= indent:
            is_last = False
            break
        press_lines.append(line)
        end += 1
    paragraphs = [list(group) for filled, group in groupby(press_lines, bool) if filled]
    while (
        is_last
        and paragraphs
        and _is_signature(paragraphs[-1])
        and paragraphs[-1][0] != press_lines[0]
    ):
        paragraphs.pop()
        end = press.line + _lines_up_to(press_lines, sum(map(len, paragraphs)))
    texts = (" ".join(line for line in part if not line.startswith("#")) for part in paragraphs)
    press.raw = "\n".join(filter(None, texts))
    return end


def _lines_up_to(press_lines: list[str], filled: int) -> int:
    """How many after the first line it takes to have that many with words."""
    return [0, *(index for index, line in enumerate(press_lines) if line)][filled]


def _is_short(line: str) -> bool:
    return len(line.split()) <= _WORDS_IN_A_SIGNATURE_LINE and not line.endswith((".", "!", "?"))


def _is_closing(line: str) -> bool:
    return bool(STARTS_LIKE_CLOSING.match(line)) and _is_short(line)


def _is_signature(paragraph: list[str]) -> bool:
    """It would be published, so a name or an address under the last sentence is left out."""
    return all(_is_short(line) or re.search(r"\w@\w", line) for line in paragraph)
