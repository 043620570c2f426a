"""The words of a page in reading order: as they should be, and as a saved HTML file has them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from projections.render import document
from projections.render.document import Block, Page, Text

_INLINE_TAGS = ("a", "b", "em", "font", "i", "span", "strong", "wbr")
_TAGS_WITHOUT_END = (
    "area", "base", "br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"
)  # fmt: skip
_UNREAD_TAGS = ("script", "style", "svg", "template", "title")
# A table's row is one line, and so is a label with its value.
_TAGS_THAT_CONTINUE_A_LINE = ("td", "th", "dd")
_TAGS_THAT_END_NO_LINE = (*_INLINE_TAGS, "td", "th", "dt")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class _Form(NamedTuple):
    """Which of the changes that releases have made to a gazette's page are in."""

    additions: bool
    pictures: bool
    reworded: bool


def passages_of(
    page: Page, *, additions: bool = False, pictures: bool = False, reworded: bool = False
) -> Iterator[str]:
    """Yields the text of a page in reading order, with a passage for each title, row and so on.

    Words that the first release did not print in a gazette are included only with `additions`.
    With `pictures` a board has no words, while without it is drawn in characters, as it once was.
    Only with `reworded` does a sentence whose words have changed have those of today.
    """
    form = _Form(additions, pictures, reworded)
    yield _words_of(page.kicker, form)
    yield page.title
    yield _words_of(page.dateline, form)
    yield from _passages(page.blocks, form)


def texts_of(page: Page) -> Iterator[str]:
    """Yields the page's text as today's release sets it, and then as earlier ones did."""
    yield "\n".join(passages_of(page, additions=True, pictures=True, reworded=True))
    if any(span.formerly for span in document.spans_in(page)):
        yield "\n".join(passages_of(page, additions=True, pictures=True))
    if any(isinstance(block, document.Board) for block in document.nested(page.blocks)):
        yield "\n".join(passages_of(page, additions=True))
    yield "\n".join(passages_of(page))


def _words_of(spans: Text, form: _Form) -> str:
    """Joins the text that the spans have in this form of the page."""
    return "".join(
        span.formerly if span.formerly and not form.reworded else span.text
        for span in spans
        if form.additions or not span.added
    )


def _passages(blocks: Iterable[Block], form: _Form) -> Iterator[str]:
    """Yields the text of these blocks in reading order.

    Asides, lists of contents and widgets are skipped, since they are no part of a gazette.
    """
    for block in blocks:
        match block:
            case document.Prose():
                yield _words_of(block.text, form)
            case document.Items():
                for spans in block.items:
                    yield _words_of(spans, form)
            case document.Facts():
                for label, value in block.rows:
                    yield f"{label} {_words_of(value, form)}"
            case document.TableBlock():
                yield " ".join(block.header)
                for row in block.rows:
                    yield " ".join([_words_of(cell, form) for cell in row])
            case document.Figure():
                if form.additions and block.has_picker:
                    yield block.prompt
                    for chart_line in block.chart.lines:
                        yield chart_line.label
                yield block.caption
            case document.Drawing():
                yield from block.lines
            case document.Board() if not form.pictures:
                yield from _passages(block.as_text, form)
            case document.Section():
                yield _words_of(block.title, form)
                yield from _passages(block.blocks, form)
            case document.Columns():
                yield from _passages(block.blocks, form)


class _OpenElement(NamedTuple):
    tag: str
    # The list that takes the words within it.
    words: list[str]


class SavedPage(HTMLParser):
    """The words that a reader sees in an HTML file.

    `text` has a line for each paragraph or row. What only leads around the site, such as its menu
    and its footers, is in `signposts` instead.
    """

    def __init__(self, markup: str) -> None:
        super().__init__()
        self._text: list[str] = []
        self._signposts: list[str] = []
        self._open_elements = [_OpenElement("", self._text)]
        # How many elements of each tag are open. With it, a stray end tag needs no search.
        self._open_count: Counter[str] = Counter()
        self.feed(markup)
        self.close()
        self.text = "".join(self._text)
        self.signposts = " ".join(self._signposts)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Opens an element, and separates its words from those before it unless it is inline."""
        if tag in _TAGS_THAT_CONTINUE_A_LINE:
            self._add(" ")
        elif tag not in _INLINE_TAGS:
            self._add("\n")
        if tag not in _TAGS_WITHOUT_END:
            self._open_elements.append(_OpenElement(tag, self._list_for(tag, dict(attrs))))
            self._open_count[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        """Closes the innermost open element with this tag, and all that was left open within it."""
        while self._open_count[tag] > 0:
            closed_tag = self._open_elements.pop().tag
            self._open_count[closed_tag] -= 1
            if closed_tag == tag:
                break
        if tag not in _TAGS_THAT_END_NO_LINE:
            self._add("\n")

    def handle_data(self, data: str) -> None:
        self._add(data)

    def _add(self, words: str) -> None:
        self._open_elements[-1].words.append(words)

    def _list_for(self, tag: str, attributes: dict[str, str | None]) -> list[str]:
        """Returns the list that is to collect the words of an element that is being opened.

        Words that a reader cannot see go to a throwaway list. Those of menus and footers go to the
        signposts. All others go where the words of the parent element go.
        """
        style = attributes.get("style")
        is_hidden = "hidden" in attributes or (style is not None and _HIDING_STYLE.search(style))
        if is_hidden or tag in _UNREAD_TAGS:
            # Nobody reads this list, so the words are dropped.
            return []
        list_of_parent = self._open_elements[-1].words
        is_link_in_header = tag == "a" and self._open_count["header"] > 0
        is_signpost = tag in ("nav", "footer") or is_link_in_header
        if is_signpost and list_of_parent is self._text:
            return self._signposts
        return list_of_parent
