"""How a table fits a phone: columns that lack room go to a second line of each row."""

from collections.abc import Sequence
from typing import NamedTuple

from projections.render.document import TableBlock, Text

# Estimates in pixels, for a screen of 360. They err on the wide side, since fonts differ.
_ROOM, _LETTER, _CAPITAL, _PADDING, _MARK = 320, 7.8, 9, 10, 14
_REM = 16
# Text is broken within a word rather than given more than the first, and reads well in the second.
_LONGEST_WORD, _EASY_LINE = 115, 170


class Column(NamedTuple):
    """`flex` is its share of the first line, as CSS. It is empty where the browser can decide."""

    classes: str
    flex: str = ""
    below: bool = False


class _Widths(NamedTuple):
    unbroken: float
    least: float
    easy: float


def _widths(kind: str, title: str, cells: Sequence[Text]) -> _Widths:
    texts = [
        "".join(f" {span.text}" if span.style == "line" else span.text for span in cell)
        for cell in cells
    ]
    extra = _PADDING + _MARK * any(span.colour for cell in cells for span in cell)
    line = _LETTER * max(map(len, texts), default=0) + extra
    heading = _CAPITAL * max(map(len, title.split()), default=0) + _PADDING
    if kind == "r":
        return _Widths(max(line, _CAPITAL * len(title) + _PADDING), *[max(line, heading)] * 2)
    word = _LETTER * max((len(own) for words in texts for own in words.split(" ")), default=0)
    unbroken = max(word + extra, heading)
    least = min(unbroken, _LONGEST_WORD)
    return _Widths(unbroken, least, max(least, min(line, _EASY_LINE)))


def columns_of(table: TableBlock) -> list[Column]:
    """Minor columns go below first, and then others from the right."""
    kinds = table.layout.lower()
    widths = [
        _widths(kind, table.header[n], [row[n] for row in table.rows])
        for n, kind in enumerate(kinds)
    ]
    kept = list(range(len(kinds)))
    if sum(own.easy for own in widths) > _ROOM:
        kept = [n for n in kept if table.layout[n].islower()]
    while len(kept) > 1 and sum(widths[n].least for n in kept) > _ROOM:
        kept.pop()
    if len(kept) == len(kinds) and sum(own.unbroken for own in widths) <= _ROOM:
        return [Column(kind) for kind in kinds]

    spare = max(0, _ROOM - sum(widths[n].least for n in kept))
    wanted = sum(widths[n].easy - widths[n].least for n in kept) or 1

    def column(n: int) -> Column:
        _, least, easy = widths[n]
        if n not in kept:
            return Column(f"{kinds[n]} below", below=True)
        if kinds[n] == "r":
            return Column("r", f"0 1 {least / _REM:.1f}rem")
        return Column("l", f"{least + spare * (easy - least) / wanted:.0f} 1 0")

    return [column(n) for n in range(len(kinds))]
