"""Lays out blocks as plain text, for the table games. It skips sorts that they don't use."""

from collections.abc import Sequence

from projections.render import layout
from projections.render.document import (
    Block,
    Board,
    Drawing,
    Items,
    Prose,
    Section,
    TableBlock,
    Text,
)

_NARROWEST_LAST_COLUMN = 20


def lines_of(blocks: Sequence[Block]) -> list[str]:
    """Returns the blocks as lines, with a blank line between each two."""
    return layout.paragraphs(*[_lines_of_block(block) for block in blocks])


def _words_of(spans: Text) -> str:
    """Returns the text of the spans. What is struck out stands in brackets."""
    return "".join(f"({span.text})" if span.style == "struck" else span.text for span in spans)


def _lines_of_block(block: Block) -> list[str]:
    """Returns one block as lines of text, or no lines if its sort has no form in plain text."""
    # Users' text is always indented, so that nobody can fake the line with a gazette's seal.
    match block:
        case Section():
            return layout.section(_words_of(block.title), lines_of(block.blocks))
        case Prose():
            return layout.wrap(_words_of(block.text), "  ")
        case Items():
            return layout.sentences(map(_words_of, block.items))
        case Board():
            return lines_of(block.as_text)
        case Drawing():
            return [f"  {line}".rstrip() for line in block.lines]
        case TableBlock():
            return _lines_of_table(block)
    return []


def _lines_of_table(table: TableBlock) -> list[str]:
    """Returns a table as lines of text, and tries to fit it to the page's width.

    It first narrows the gaps, and then wraps the last column. The table stays too wide if that
    column holds numbers, or if the other columns leave it too little room.
    """
    rows = [table.header]
    for row in table.rows:
        rows.append([_words_of(cell) for cell in row])
    align = "".join("<" if letter == "l" else ">" for letter in table.layout.lower())
    for gap in (2, 1):
        lines = layout.table(rows, align, gap=gap)
        if max(map(len, lines)) <= layout.WIDTH:
            return lines

    row_starts = layout.table([row[:-1] for row in rows], align[:-1], gap=1)
    last_column_start = max(map(len, row_starts)) + 1
    holds_numbers = align[-1] == ">"
    lacks_room = layout.WIDTH - last_column_start < _NARROWEST_LAST_COLUMN
    if holds_numbers or lacks_room:
        return lines
    wrapped_lines = []
    for row_start, cells in zip(row_starts, rows, strict=True):
        wrapped_lines += layout.wrap(cells[-1], row_start.ljust(last_column_start))
    return wrapped_lines
