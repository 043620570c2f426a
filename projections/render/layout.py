"""Plain text at 80 columns.

No library lays out the gazette, because it must be the same bytes after every upgrade.
"""

import re
from collections.abc import Iterable, Sequence

WIDTH = 80
# Format 1 keeps these letters with a number in every gazette of every game, in users' text too.
_WORD = re.compile(r"(?:DM (?=[-+]?[0-9]))?[^ ]+")


def fill(items: Iterable[str], first: str = "", rest: str | None = None) -> list[str]:
    """Sets items one after another, and breaks lines only between them if it can."""
    indent = " " * len(first) if rest is None else rest
    lines, line, empty = [], first, True
    for item in items:
        for piece in [item] if len(indent + item) <= WIDTH else _pieces(item, WIDTH - len(indent)):
            if not empty and len(line) + 1 + len(piece) > WIDTH:
                lines.append(line)
                line, empty = indent, True
            line, empty = line + piece if empty else f"{line} {piece}", False
    return [*lines, line.rstrip()]


def _pieces(item: str, room: int) -> list[str]:
    room = max(room, WIDTH // 4)
    return [word[n : n + room] for word in item.split() for n in range(0, len(word), room)]


def wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    return fill(_WORD.findall(text), first, rest)


def sentences(texts: Iterable[str], indent: str = "  ") -> list[str]:
    return [line for text in texts for line in wrap(text, indent, indent + "  ")]


def commas(items: Sequence[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + list(items[-1:])


def labelled(label: str, items: Iterable[str], width: int, indent: str = "  ") -> list[str]:
    return fill(items, f"{indent}{label:<{width}} ")


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "  ", gap: int = 2) -> list[str]:
    """`align` has a `<` or a `>` for each column. Columns without any text take no room."""
    widths = [max((len(row[n]) for row in rows), default=0) for n in range(len(align))]
    return [
        indent
        + (" " * gap)
        .join(f"{cell:{a}{w}}" for cell, a, w in zip(row, align, widths, strict=True) if w)
        .rstrip()
        for row in rows
    ]


def side_by_side(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Two blocks to a row where they fit, and otherwise one below the other."""
    half = WIDTH // 2
    if any(len(line) >= half for block in blocks for line in block):
        return paragraphs(*blocks)
    rows = []
    for left, right in zip(blocks[::2], [*blocks[1::2], []], strict=False):
        height = max(len(left), len(right))
        left, right = ([*block, *[""] * (height - len(block))] for block in (left, right))
        rows.append([f"{a:<{half}}{b}".rstrip() for a, b in zip(left, right, strict=True)])
    return paragraphs(*rows)


def paragraphs(*blocks: Sequence[str]) -> list[str]:
    """The blocks that have any lines, with a blank line between them."""
    return [line for block in blocks if block for line in ("", *block)][1:]


def section(title: str, lines: Sequence[str]) -> list[str]:
    heading = wrap(title, "", "  ")
    return [*heading, "-" * len(heading[0]), *lines] if lines else []


def page(*blocks: Sequence[str]) -> str:
    return "\n".join(paragraphs(*blocks)) + "\n"
