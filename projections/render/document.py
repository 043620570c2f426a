"""A page, whatever it is printed on. All text here is plain, and each renderer keeps it so."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import astuple

from projections.render.charts import Chart

RULES_PATH = "rules.html"
RULE_NUMBER = r"[A-Z]{1,3}[0-9]+"
_CROWD = 6


class Span(Struct):
    """`href` is a path from the site's root. `colour` puts a team's mark before the text.

    Words that a gazette gained after its release are `added`: a kept page passes without them.
    """

    text: str
    href: str = ""
    colour: str = ""
    style: Literal[
        "", "strong", "stressed", "faint", "code", "loss", "die", "line", "typed", "whole", "struck"
    ] = ""
    added: bool = False


Text = list[Span]
Loose = str | int | Span | Text | None


def text(*pieces: Loose) -> Text:
    spans: Text = []
    for piece in pieces:
        if isinstance(piece, list):
            spans += piece
        elif piece is not None and piece != "":
            spans.append(piece if isinstance(piece, Span) else Span(str(piece)))
    return spans


def joined(pieces: Iterable[Loose], separator: str = ", ") -> Text:
    return text(*[part for piece in pieces for part in (separator, piece)][1:])


def _sort_of(class_name: str) -> str:
    return class_name.removesuffix("Block").lower()


class Block(Struct, tag_field="sort", tag=_sort_of):
    @property
    def sort(self) -> str:
        return _sort_of(type(self).__name__)


class Prose(Block):
    text: Text
    style: Literal["", "lead", "note", "notice", "code", "buttons"] = ""


class Items(Block):
    """As a `grid`, they stand staggered in two files."""

    items: list[Text]
    style: Literal["", "grid", "numbered"] = ""


class Facts(Block):
    rows: list[tuple[str, Text]]


class TableBlock(Block):
    """`layout` has a letter for each column: l for text, and r for a number.

    A capital marks a minor column, which a phone sets below. `anchors` has an id for each row.
    """

    layout: str
    header: list[str]
    rows: list[list[Text]]
    anchors: list[str] = []


class Figure(Block):
    """`prompt` invites the reader to pick a line. In a gazette, the picker counts as added."""

    chart: Chart
    caption: str
    alt: str
    prompt: str = ""

    @property
    def has_picker(self) -> bool:
        return bool(self.prompt) and len(self.chart.lines) >= _CROWD


class Drawing(Block):
    """Set in letters of equal width."""

    lines: list[str]


class Widget(Block):
    """Something to work with in a browser, set by a template, whose path is from projections/."""

    template: str
    data: dict[str, Any]


class Aside(Block):
    """A notice that a site puts beside a gazette, and that is no part of it."""

    paragraphs: list[Text]


class Contents(Block):
    """Links within a page. They are no part of a gazette either."""

    title: str
    links: list[Span]


class Section(Block):
    """One without a title only keeps its blocks together. `lang` is given if not the page's."""

    title: Text
    blocks: list[Block]
    anchor: str = ""
    folded: bool = False
    lang: str = ""


class Columns(Block):
    """Side by side, as far as there is room."""

    blocks: list[Block]
    style: Literal["", "cards"] = ""


class Page(Struct):
    title: str
    kicker: Text
    blocks: list[Block]
    dateline: Text = []
    # The browser then lets it reach no address but the site's.
    confined: bool = False


def nested(blocks: Iterable[Block]) -> Iterator[Block]:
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
    cells = [[text(cell) for cell in row] for row in rows]
    return TableBlock(layout, list(header), cells) if cells else None


def facts(*rows: tuple[str, Loose]) -> Facts:
    return Facts([(label, text(value)) for label, value in rows if text(value)])


def items(loose: Iterable[Loose]) -> Items | None:
    listed = [text(item) for item in loose]
    return Items(listed) if listed else None


def present(*blocks: Block | None) -> list[Block]:
    return [block for block in blocks if block is not None]


def section(
    title: Loose, *blocks: Block | None, anchor: str = "", folded: bool = False
) -> Section | None:
    """None if it would be empty."""
    return Section(text(title), own, anchor, folded) if (own := present(*blocks)) else None


def columns(*blocks: Block | None, style: Literal["", "cards"] = "") -> Columns | None:
    return Columns(own, style) if (own := present(*blocks)) else None


class SiteFile(NamedTuple):
    """A file with a `key` is made again only when that has changed."""

    path: str
    make: Callable[[], Page | bytes]
    key: str = ""


def text_file(content: str) -> bytes:
    """Encodes a site's text file. Without the mark, a browser may take UTF-8 for Latin-1."""
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")


class Site(NamedTuple):
    """`rules` has the numbers that its page of rules explains. Every mention links there."""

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
