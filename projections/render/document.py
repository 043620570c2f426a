"""The parts of a page, whatever it is printed on.

All text here is plain. No renderer takes any of it for markup.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import astuple

from projections.render.charts import Chart
from projections.render.picture import Picture

FRONT_PATH = "index.html"
RULES_PATH = "rules.html"
# The pattern of a rule's number, like T8 or FD12.
RULE_NUMBER = r"[A-Z]{1,3}[0-9]+"
_LEAST_LINES_FOR_PICKER = 6


class Span(Struct):
    """A stretch of text in one style.

    `href` makes it a link to a path from the site's root. `colour` puts a team's mark before it.
    `added` marks words that the first release did not print in a gazette. The audit accepts a saved
    gazette that lacks them. It also accepts one that has `formerly` in the place of the text.
    """

    text: str
    href: str = ""
    colour: str = ""
    # "line" is small print on a line of its own, "typed" is a quoted line of a sheet, "die" looks
    # like a die, and "whole" is kept on one line if it fits. "up", "down" and "change" mark what a
    # round has changed in the stepper, and "spoken" is only for screen readers. The last four mark
    # what differs between two editions, and need `mark_styles` of core/changes/marks.py.
    style: Literal[
        "", "strong", "stressed", "faint", "code", "loss", "die", "line", "typed", "whole",
        "struck", "up", "down", "change", "spoken", "gain", "removed", "inserted", "differs",
    ] = ""  # fmt: skip
    added: bool = False
    formerly: str = ""


Text = list[Span]
# Anything that `text` can turn into spans.
Loose = str | int | Span | Text | None


def text(*pieces: Loose) -> Text:
    """Puts the pieces together as one list of spans. None and "" are left out."""
    spans: Text = []
    for piece in pieces:
        if piece is None:
            continue
        if isinstance(piece, list):
            spans += piece
        elif isinstance(piece, Span):
            spans.append(piece)
        elif piece != "":
            spans.append(Span(str(piece)))
    return spans


def joined(pieces: Iterable[Loose], separator: str = ", ") -> Text:
    """Puts the pieces together, with the separator between each two."""
    parts: list[Loose] = []
    for piece in pieces:
        if parts:
            parts.append(separator)
        parts.append(piece)
    return text(*parts)


def _sort_of(class_name: str) -> str:
    """Returns the name by which templates know a class of block: "table" for `TableBlock`."""
    return class_name.removesuffix("Block").lower()


class Block(Struct, tag_field="sort", tag=_sort_of):
    """A part of a page. Templates tell blocks apart by their `sort`, like "prose" or "table"."""

    @property
    def sort(self) -> str:
        return _sort_of(type(self).__name__)


class Prose(Block):
    """A paragraph."""

    text: Text
    style: Literal["", "lead", "note", "notice", "code", "buttons"] = ""


class Items(Block):
    """A list. In the style "grid", its items stand staggered in two columns, as cars do."""

    items: list[Text]
    style: Literal["", "grid", "numbered"] = ""


class Facts(Block):
    """Labels, each with its value beside it."""

    rows: list[tuple[str, Text]]


class TableBlock(Block):
    """A table. `layout` has a letter for each column: l for text, and r for a number.

    A capital letter marks a minor column, which a phone may move to a second line of each row.
    `anchors` has an id for each row.
    """

    layout: str
    header: list[str]
    rows: list[list[Text]]
    anchors: list[str] = []


class Figure(Block):
    """A chart with its caption.

    A chart with many lines and a `prompt` gets a picker, with which the reader highlights lines.
    The audit accepts a saved gazette that lacks the picker's words.
    """

    chart: Chart
    caption: str
    alt: str
    prompt: str = ""

    @property
    def has_picker(self) -> bool:
        return bool(self.prompt) and len(self.chart.lines) >= _LEAST_LINES_FOR_PICKER


class Drawing(Block):
    """A picture that is made of characters, and so is set in letters of equal width."""

    lines: list[str]


class Board(Block):
    """A game's board: a picture in a page or a PDF, and the blocks `as_text` in plain text.

    The pages of earlier releases had those blocks too, so the audit accepts a page with or without
    them. It reads no picture, and allows the key only as many letters as a site's menu.
    """

    picture: Picture
    as_text: list[Block]


class Widget(Block):
    """Something to work with in a browser. `template` is its template's path from projections/."""

    template: str
    data: dict[str, Any]


class Aside(Block):
    """A notice that a site puts beside a gazette, and that is no part of it."""

    paragraphs: list[Text]


class Contents(Block):
    """A list of links within a page. A site adds it to a gazette, of which it is no part."""

    title: str
    links: list[Span]


class Section(Block):
    """Blocks under a title. A section without a title only keeps its blocks together.

    One that is `folded` shows only its title until it is opened. `lang` is given only if the
    section is not in the page's language.
    """

    title: Text
    blocks: list[Block]
    anchor: str = ""
    folded: bool = False
    lang: str = ""


class Columns(Block):
    """Blocks that stand side by side, as far as there is room."""

    blocks: list[Block]
    style: Literal["", "cards"] = ""


class Page(Struct):
    """A whole page. Its `kicker` is the line above the title, and its `dateline` the one below."""

    title: str
    kicker: Text
    blocks: list[Block]
    dateline: Text = []
    # A browser lets a confined page reach no address but the site's.
    confined: bool = False


def nested(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yields each block, followed by all the blocks inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Section | Columns):
            yield from nested(block.blocks)


def spans_in(piece: object) -> Iterator[Span]:
    """Yields every span of a page, a block or a text."""
    if isinstance(piece, Span):
        yield piece
    elif isinstance(piece, Page | Block):
        yield from spans_in(astuple(piece))
    elif isinstance(piece, list | tuple):
        for part in piece:
            yield from spans_in(part)


def table(layout: str, header: Sequence[str], rows: Iterable[Sequence[Loose]]) -> TableBlock | None:
    """Returns a table, or None if there are no rows.

    `layout` has a letter for each column, as `TableBlock` describes.
    """
    cells = [[text(cell) for cell in row] for row in rows]
    return TableBlock(layout, list(header), cells) if cells else None


def facts(*rows: tuple[str, Loose]) -> Facts:
    """Returns a block of labels and values, without the rows whose value is empty."""
    texts = [(label, text(value)) for label, value in rows]
    return Facts([(label, spans) for label, spans in texts if spans])


def items(entries: Iterable[Loose]) -> Items | None:
    """Returns a block that lists the entries, or None if there are none."""
    texts = [text(entry) for entry in entries]
    return Items(texts) if texts else None


def present(*blocks: Block | None) -> list[Block]:
    """Returns the blocks that are not None."""
    return [block for block in blocks if block is not None]


def section(
    title: Loose, *blocks: Block | None, anchor: str = "", folded: bool = False
) -> Section | None:
    """Returns a section of the blocks that are not None, or None if it would be empty."""
    content = present(*blocks)
    return Section(text(title), content, anchor, folded) if content else None


def columns(*blocks: Block | None, style: Literal["", "cards"] = "") -> Columns | None:
    """Returns columns of the blocks that are not None, or None if there are none."""
    content = present(*blocks)
    return Columns(content, style) if content else None


class SiteFile(NamedTuple):
    """A file of a site. `make` returns its content.

    A file with a `key` is made again only when its key has changed. A file without one is made
    again after each commit.
    """

    path: str
    make: Callable[[], Page | bytes]
    key: str = ""


def text_file(content: str) -> bytes:
    """Encodes a site's text file, with a byte order mark unless it is all ASCII.

    Without the mark, a browser may take UTF-8 for Latin-1.
    """
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")


class Site(NamedTuple):
    """A campaign's whole site.

    `rules` has the numbers of the rules on its page of rules. Wherever a page mentions such a
    number, it links to that rule.
    """

    name: str
    menu: list[Span]
    files: list[SiteFile]
    rules: frozenset[str] = frozenset()
    has_tools: bool = False


class Words(Protocol):
    """The language of a page, and the sentences that its templates ask for."""

    @property
    def lang(self) -> str: ...

    def __call__(self, key: str, /, **fields: object) -> str: ...
