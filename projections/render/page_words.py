"""The words of a page in reading order: as they should be, and as a saved HTML file has them."""

import re
from collections.abc import Iterable, Iterator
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


def passages_of(page: Page) -> Iterator[Passage]:
    for heading in (_plain(page.kicker), page.title, _plain(page.dateline)):
        yield Passage(heading)
    yield from _passages(page.blocks, shown=True)


def _plain(text: Text) -> str:
    return "".join(span.text for span in text)


def _passages(blocks: Iterable[Block], *, shown: bool) -> Iterator[Passage]:
    for block in blocks:
        match block:
            case document.Prose():
                yield Passage(_plain(block.text), shown)
            case document.Items():
                yield from (Passage(_plain(item), shown) for item in block.items)
            case document.Facts():
                yield from (Passage(f"{label} {_plain(value)}") for label, value in block.rows)
            case document.TableBlock():
                yield Passage(" ".join(block.header))
                yield from (Passage(" ".join(map(_plain, row))) for row in block.rows)
            case document.Figure():
                yield Passage(block.caption)
            case document.Drawing():
                yield from map(Passage, block.lines)
            case document.Section():
                yield Passage(_plain(block.title))
                yield from _passages(block.blocks, shown=shown and not block.folded)
            case document.Columns():
                yield from _passages(block.blocks, shown=shown)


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
