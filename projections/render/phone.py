"""Fits a table to a phone: the columns that lack room go to a second line of each row."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from projections.render.document import TableBlock, Text

# All widths are estimates in pixels, for a screen of 360. They err on the wide side, since fonts
# differ.
_ROOM = 320
_LETTER_WIDTH = 7.8
_CAPITAL_WIDTH = 9
_CELL_PADDING = 10
_TEAM_MARK_WIDTH = 14
_PIXELS_PER_REM = 16
# A word that is wider than this is broken, rather than given more room.
_WIDEST_WORD = 115
# Text reads well in a column of this width.
_COMFORTABLE_LINE = 170
# This letter of a table's layout stands for a column of numbers.
_NUMBERS = "r"


class Column(NamedTuple):
    """How one column of a table is shown on a phone."""

    classes: str
    # Its share of the first line, as CSS. It is empty where the browser can decide.
    flex: str = ""
    # Whether it goes to the second line of each row.
    below: bool = False


class _Widths(NamedTuple):
    """The room that a column takes: with no word broken, at the very least, and to read well."""

    unbroken: float
    least: float
    comfortable: float


def columns_of(table: TableBlock) -> list[Column]:
    """Returns how each column of a table is shown on a phone."""
    kinds = table.layout.lower()
    widths = []
    for index, kind in enumerate(kinds):
        cells = [row[index] for row in table.rows]
        widths.append(_measure(kind, table.header[index], cells))
    first_line = _columns_on_first_line(table.layout, widths)
    fits_as_it_is = sum(width.unbroken for width in widths) <= _ROOM
    if len(first_line) == len(kinds) and fits_as_it_is:
        return [Column(kind) for kind in kinds]

    # The spare room goes to the columns of text, in proportion to what each lacks to read well.
    spare_room = max(0, _ROOM - sum(widths[index].least for index in first_line))
    total_lack = sum(widths[index].comfortable - widths[index].least for index in first_line)
    columns = []
    for index, kind in enumerate(kinds):
        least = widths[index].least
        if index not in first_line:
            columns.append(Column(f"{kind} below", below=True))
        elif kind == _NUMBERS:
            columns.append(Column("r", flex=f"0 1 {least / _PIXELS_PER_REM:.1f}rem"))
        else:
            lack = widths[index].comfortable - least
            extra_room = spare_room * lack / total_lack if total_lack else 0
            columns.append(Column("l", flex=f"{least + extra_room:.0f} 1 0"))
    return columns


def _columns_on_first_line(layout: str, widths: Sequence[_Widths]) -> list[int]:
    """Returns the indexes of the columns that stay on the first line of each row.

    If room is short, all minor columns go to the second line. They have a capital letter in
    `layout`. If that is not enough, further columns follow them, starting from the right.
    """
    indexes = list(range(len(layout)))
    if sum(width.comfortable for width in widths) > _ROOM:
        indexes = [index for index in indexes if layout[index].islower()]
    while len(indexes) > 1 and sum(widths[index].least for index in indexes) > _ROOM:
        indexes.pop()
    return indexes


def _measure(kind: str, title: str, cells: Sequence[Text]) -> _Widths:
    """Estimates the room that a column of numbers or of text takes."""
    texts = [_words_of(cell) for cell in cells]
    padding = _CELL_PADDING
    if _has_team_mark(cells):
        padding += _TEAM_MARK_WIDTH
    longest_cell = _LETTER_WIDTH * _length_of_longest(texts) + padding
    longest_title_word = _CAPITAL_WIDTH * _length_of_longest(title.split()) + _CELL_PADDING

    if kind == _NUMBERS:
        # A number is never broken. Its title may be, between words.
        whole_title = _CAPITAL_WIDTH * len(title) + _CELL_PADDING
        least = max(longest_cell, longest_title_word)
        return _Widths(unbroken=max(longest_cell, whole_title), least=least, comfortable=least)

    words = " ".join(texts).split(" ")
    longest_word = _LETTER_WIDTH * _length_of_longest(words) + padding
    unbroken = max(longest_word, longest_title_word)
    least = min(unbroken, _WIDEST_WORD)
    return _Widths(unbroken, least, comfortable=max(least, min(longest_cell, _COMFORTABLE_LINE)))


def _words_of(cell: Text) -> str:
    """Returns a cell's text, with a space before each span that is shown on a new line."""
    return "".join(f" {span.text}" if span.style == "line" else span.text for span in cell)


def _has_team_mark(cells: Sequence[Text]) -> bool:
    return any(span.colour for span in chain.from_iterable(cells))


def _length_of_longest(texts: Sequence[str]) -> int:
    return max(map(len, texts), default=0)
