"""Blocks as plain text. Those that no table game's text uses are left out."""

from collections.abc import Sequence

from projections.render import layout
from projections.render.document import Block, Drawing, Items, Prose, Section, TableBlock, Text

_NARROWEST_LAST_COLUMN = 20


def lines_of(blocks: Sequence[Block]) -> list[str]:
    return layout.paragraphs(*map(_lines, blocks))


def _plain(spans: Text) -> str:
    return "".join(f"({span.text})" if span.style == "struck" else span.text for span in spans)


def _lines(block: Block) -> list[str]:
    # Whatever may hold users' text is indented, so that it cannot pass for the seal's line.
    match block:
        case Section():
            return layout.section(_plain(block.title), lines_of(block.blocks))
        case Prose():
            return layout.wrap(_plain(block.text), "  ")
        case Items():
            return layout.sentences(map(_plain, block.items))
        case Drawing():
            return [f"  {line}".rstrip() for line in block.lines]
        case TableBlock():
            return _table(block)
    return []


def _table(block: TableBlock) -> list[str]:
    rows = [block.header, *([_plain(cell) for cell in row] for row in block.rows)]
    align = "".join("<" if letter == "l" else ">" for letter in block.layout.lower())
    for gap in (2, 1):
        lines = layout.table(rows, align, gap=gap)
        if max(map(len, lines)) <= layout.WIDTH:
            return lines
    heads = layout.table([row[:-1] for row in rows], align[:-1], gap=1)
    width = max(map(len, heads)) + 1
    if align[-1] == ">" or width > layout.WIDTH - _NARROWEST_LAST_COLUMN:
        return lines
    wrapped = zip(heads, rows, strict=True)
    return [line for head, row in wrapped for line in layout.wrap(row[-1], head.ljust(width))]
