"""Ends the press where the first releases did. The audit needs it for sheets that they played."""

import re
from collections.abc import Container, Sequence
from itertools import groupby

from ledger.turbo2000.sheets.closings import STARTS_LIKE_CLOSING
from ledger.turbo2000.sheets.fields import Field
from ledger.turbo2000.sheets.press import MOST_LINES, indent_of, is_sheet_line

_WORDS_IN_A_SIGNATURE_LINE = 4


def add_further_lines(press: Field, lines: Sequence[str], repeated: Container[int]) -> int:
    """Adds the lines below PRESSE to `press.raw`, as far as the first releases printed them.

    Returns the index of the first line that is not added. `repeated` has the indexes of the lines
    that repeat earlier mail.
    """
    indent = indent_of(lines[press.line - 1])
    texts = [press.raw]
    sheet_goes_on = False
    for index in range(press.line, min(len(lines), press.line + MOST_LINES)):
        line = " ".join(lines[index].split())
        if index in repeated or _is_closing(line):
            break
        is_next_sheet_line = is_sheet_line(line, press, after_gap=not texts[-1], as_formerly=True)
        if is_next_sheet_line and indent_of(lines[index]) <= indent:
            sheet_goes_on = True
            break
        texts.append(line)
    if not sheet_goes_on:
        texts = _without_signature(texts)
    press.raw = _as_paragraphs(texts)
    return press.line + len(texts) - 1


def _paragraphs(texts: list[str]) -> list[list[str]]:
    return [list(lines) for is_filled, lines in groupby(texts, bool) if is_filled]


def _without_signature(texts: list[str]) -> list[str]:
    """Takes off the last paragraphs while they look like a signature. The first line stays."""
    for paragraph in reversed(_paragraphs(texts)):
        if paragraph[0] == texts[0] or not _is_signature(paragraph):
            break
        texts_above = _without_final_gap(texts)[: -len(paragraph)]
        texts = _without_final_gap(texts_above)
    return texts


def _without_final_gap(texts: list[str]) -> list[str]:
    """Takes off the empty lines at the end, but not the first line."""
    end = len(texts)
    while end > 1 and not texts[end - 1]:
        end -= 1
    return texts[:end]


def _as_paragraphs(texts: list[str]) -> str:
    """Joins the lines of each paragraph, and leaves out comments."""
    joined_paragraphs = []
    for paragraph in _paragraphs(texts):
        printed_lines = [line for line in paragraph if not line.startswith("#")]
        if printed_lines:
            joined_paragraphs.append(" ".join(printed_lines))
    return "\n".join(joined_paragraphs)


def _is_short(line: str) -> bool:
    """Tells whether the line has only a few words, and is no sentence."""
    return len(line.split()) <= _WORDS_IN_A_SIGNATURE_LINE and not line.endswith((".", "!", "?"))


def _is_closing(line: str) -> bool:
    return bool(STARTS_LIKE_CLOSING.match(line)) and _is_short(line)


def _is_signature(paragraph: list[str]) -> bool:
    """Tells whether each line is short or has a mail address."""
    return all(_is_short(line) or re.search(r"\w@\w", line) for line in paragraph)
