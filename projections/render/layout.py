"""Lays out plain text at 80 columns.

No library lays out the gazette, because it must be the same bytes after every upgrade.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

WIDTH = 80
# A word that must be cut gets at least this much room, however deep its line is indented.
_LEAST_ROOM = WIDTH // 4
# "DM" and the number after it count as one word. Released gazettes of every game are wrapped so,
# even in users' text, and so this must stay.
_WORD = re.compile(r"(?:DM (?=[-+]?[0-9]))?[^ ]+")


def fill(items: Iterable[str], first: str = "", rest: str | None = None) -> list[str]:
    """Joins the items with spaces, and returns them as lines that fit the page.

    It breaks lines only between items, unless an item is too long for a line. The first line starts
    with `first`. The others start with `rest`, which by default is as many spaces.
    """
    indent = " " * len(first) if rest is None else rest
    room = WIDTH - len(indent)
    pieces = []
    for item in items:
        if len(item) <= room:
            pieces.append(item)
        else:
            pieces += _break_up(item, max(room, _LEAST_ROOM))

    lines = []
    line = first + pieces[0] if pieces else first
    for piece in pieces[1:]:
        if len(line) + 1 + len(piece) <= WIDTH:
            line = f"{line} {piece}"
        else:
            lines.append(line)
            line = indent + piece
    lines.append(line.rstrip())
    return lines


def _break_up(text: str, room: int) -> list[str]:
    """Splits a text into words, and cuts those that are longer than `room` into pieces."""
    pieces = []
    for word in text.split():
        for start in range(0, len(word), room):
            pieces.append(word[start : start + room])
    return pieces


def wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """Breaks a text into lines between its words.

    The first line starts with `first`. The others start with `rest`, which by default is as many
    spaces.
    """
    line = first + text
    # Most texts fit on a line, and have no surplus spaces to drop.
    if rest is None and len(line) <= WIDTH and "  " not in f" {text}":
        return [line.rstrip()]
    return fill(_WORD.findall(text), first, rest)


def sentences(texts: Iterable[str], indent: str = "  ") -> list[str]:
    """Wraps each text on lines of its own. All but its first line are indented further."""
    lines = []
    for text in texts:
        lines += wrap(text, indent, indent + "  ")
    return lines


def commas(items: Sequence[str]) -> list[str]:
    """Returns the items with a comma after each but the last."""
    return [f"{item}," for item in items[:-1]] + list(items[-1:])


def labelled(label: str, items: Iterable[str], width: int, indent: str = "  ") -> list[str]:
    """Fills lines with the items, to the right of a label that is padded to `width`."""
    return fill(items, f"{indent}{label:<{width}} ")


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "  ", gap: int = 2) -> list[str]:
    """Returns the rows as lines with aligned columns, which are `gap` spaces apart.

    `align` has a `<` or a `>` for each column. Columns without any text take no room. The lines may
    be wider than the page.
    """
    widths = []
    for column in range(len(align)):
        widths.append(max((len(row[column]) for row in rows), default=0))
    separator = " " * gap
    lines = []
    for row in rows:
        cells = [
            f"{cell:{side}{width}}"
            for cell, side, width in zip(row, align, widths, strict=True)
            if width > 0
        ]
        lines.append(indent + separator.join(cells).rstrip())
    return lines


def side_by_side(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Lays out blocks of lines in pairs, side by side.

    If any block is too wide for half of the page, all go one below the other instead.
    """
    half = WIDTH // 2
    for block in blocks:
        if any(len(line) >= half for line in block):
            return paragraphs(*blocks)
    rows = []
    for left_block, right_block in zip_longest(blocks[0::2], blocks[1::2], fillvalue=()):
        line_pairs = zip_longest(left_block, right_block, fillvalue="")
        rows.append([(left.ljust(half) + right).rstrip() for left, right in line_pairs])
    return paragraphs(*rows)


def paragraphs(*blocks: Sequence[str]) -> list[str]:
    """Returns the lines of all blocks that have any, with a blank line between each two blocks."""
    lines: list[str] = []
    for block in blocks:
        if block and lines:
            lines.append("")
        lines += block
    return lines


def section(title: str, lines: Sequence[str]) -> list[str]:
    """Puts an underlined title above the lines. Returns nothing if there are no lines."""
    if not lines:
        return []
    heading = wrap(title, "", "  ")
    return [*heading, "-" * len(heading[0]), *lines]


def page(*blocks: Sequence[str]) -> str:
    """Returns the blocks of lines as one text, with blank lines between them."""
    return "\n".join(paragraphs(*blocks)) + "\n"
