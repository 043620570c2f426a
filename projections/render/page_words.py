"""The words of a page in reading order: as they should be, and as a saved HTML file has them."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from html.parser import HTMLParser
from typing import NamedTuple

from projections.render import document
from projections.render.document import Block, Page, Text

_INLINE = ("a", "b", "em", "font", "i", "span", "strong", "wbr")
_VOID = ("area", "base", "br", "col", "hr", "img", "input", "link", "meta", "source", "wbr")
_UNREAD = ("script", "style", "svg", "template", "title")
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class Passage(NamedTuple):
    """`always_shown`: on a phone too, and without unfolding anything."""

    text: str
    always_shown: bool = False


def passages_of(page: Page, *, additions: bool = False) -> Iterator[Passage]:
    """As the first release printed it, or with the `additions` made since."""
    kicker, dateline = (_plain(own, additions) for own in (page.kicker, page.dateline))
    yield from map(Passage, (kicker, page.title, dateline))
    yield from _passages(page.blocks, additions, shown=True)


def _plain(text: Text, additions: bool) -> str:
    return "".join(span.text for span in text if additions or not span.added)


def _passages(blocks: Iterable[Block], additions: bool, *, shown: bool) -> Iterator[Passage]:
    plain = partial(_plain, additions=additions)
    for block in blocks:
        match block:
            case document.Prose():
                yield Passage(plain(block.text), shown)
            case document.Items():
                yield from (Passage(plain(item), shown) for item in block.items)
            case document.Facts():
                yield from (Passage(f"{label} {plain(value)}") for label, value in block.rows)
            case document.TableBlock():
                yield Passage(" ".join(block.header))
                yield from (Passage(" ".join(map(plain, row))) for row in block.rows)
            case document.Figure():
                if additions and block.has_picker:
                    labels = (line.label for line in block.chart.lines)
                    yield from map(Passage, (block.prompt, *labels))
                yield Passage(block.caption)
            case document.Drawing():
                yield from map(Passage, block.lines)
            case document.Section():
                yield Passage(plain(block.title))
                yield from _passages(block.blocks, additions, shown=shown and not block.folded)
            case document.Columns():
                yield from _passages(block.blocks, additions, shown=shown)


class SavedPage(HTMLParser):
    """`text` has a line for each paragraph or row. What leads around a site is in `signposts`."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self._text: list[str] = []
        self._signposts: list[str] = []
        # Each open element, with the list that takes its words.
        self._open: list[tuple[str, list[str]]] = [("", self._text)]
        self._depths: dict[str, list[int]] = {}
        self.feed(markup)
        self.close()
        self.text, self.signposts = "".join(self._text), " ".join(self._signposts)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        words, given = self._open[-1][1], dict(attrs)
        if tag not in _INLINE:
            words.append(" " if tag in ("td", "th", "dd") else "\n")
        if tag in _UNREAD or "hidden" in given or _HIDING.search(given.get("style") or ""):
            words = []
        elif tag in ("nav", "footer") or (tag == "a" and self._depths.get("header")):
            words = self._signposts if words is self._text else words
        if tag not in _VOID:
            self._depths.setdefault(tag, []).append(len(self._open))
            self._open.append((tag, words))

    def handle_endtag(self, tag: str) -> None:
        if depths := self._depths.get(tag):
            depth = depths[-1]
            while len(self._open) > depth:
                self._depths[self._open.pop()[0]].pop()
        if tag not in (*_INLINE, "td", "th", "dt"):
            self._open[-1][1].append("\n")

    def handle_data(self, data: str) -> None:
        self._open[-1][1].append(data)
