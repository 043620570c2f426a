"""Turns an HTML mail into the lines that its reader sees, with quoted parts marked by `>`."""

import re
from enum import Enum, auto
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

_BLOCKS = {
    *("address", "article", "blockquote", "br", "dd", "div", "dl", "dt", "footer", "header", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "p", "pre", "section", "table", "tr", "ul"),
}
_CELLS = ("td", "th")
# What a player has struck through, he doesn't mean.
_UNSEEN = ("head", "script", "style", "template", "s", "strike", "del")
_HIDDEN = re.compile(r"display\s*:\s*none|line-through", re.IGNORECASE)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_QUOTE_NAME = re.compile(r"quote|moz-forward|zmail_extra", re.IGNORECASE)
_BAR_AT_LEFT = re.compile(r"border-left\s*:[^;]*solid", re.IGNORECASE)
_OWN_MARGINS = re.compile(r"margin|\bMso", re.IGNORECASE)
_NO_BORDER = re.compile(r"border: ?none")
_SIGNATURE = re.compile(r"(?<!AppleMail)signature", re.IGNORECASE)


class _End(Enum):
    """The end of a block."""

    PLAIN = auto()
    WITH_GAP = auto()


class _Context(NamedTuple):
    """What the elements around a node mean for its text."""

    is_quoted: bool = False
    keeps_lines: bool = False
    # Whether the node lies directly in a table's cell that has exactly one paragraph.
    in_cell_of_one_paragraph: bool = False


class _Element(NamedTuple):
    node: LexborNode
    style: str
    # Its class, id and name, by any of which a mail program may say what it is.
    names: str


# What is still to be written: a node or the end of a block, with its context.
_Task = tuple[LexborNode | _End, _Context]


class _Page:
    """The lines that are written so far, and the pieces of the current one."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []

    def add_text(self, text: str, context: _Context) -> None:
        """Adds text to the page. Its line breaks count only where the context keeps lines."""
        if not context.keeps_lines:
            self._add_piece(re.sub(r"[ \t\r\n]+", " ", text), context)
            return
        first_line, *further_lines = text.split("\n")
        self._add_piece(first_line, context)
        for line in further_lines:
            self.end_line(even_if_empty=True)
            self._add_piece(line, context)

    def _add_piece(self, piece: str, context: _Context) -> None:
        """Adds text to the current line. Mere spaces begin no line, and a quoted one gets `>`."""
        if self._pieces:
            self._pieces.append(piece)
        elif piece.strip():
            self._pieces.append(f"> {piece}" if context.is_quoted else piece)

    def end_line(self, *, even_if_empty: bool = False) -> None:
        if self._pieces or even_if_empty:
            self.lines.append("".join(self._pieces).rstrip())
        self._pieces = []

    def add_gap(self) -> None:
        """Adds an empty line, unless it would be the first line or follow another empty one."""
        if self.lines and self.lines[-1]:
            self.lines.append("")


def html_to_text(markup: str, *, shows_gaps: bool = True) -> str:
    """Returns the text that a reader of the HTML sees.

    With `shows_gaps`, there is an empty line wherever he sees one between paragraphs.
    """
    root = LexborHTMLParser(markup).root
    if root is None:
        return ""
    page = _Page()
    # A stack, not recursion: mail can be nested very deeply.
    tasks: list[_Task] = [(root, _Context())]
    while tasks:
        node, context = tasks.pop()
        if isinstance(node, _End):
            page.end_line()
            if node is _End.WITH_GAP and shows_gaps:
                page.add_gap()
        elif node.is_text_node:
            page.add_text(node.text_content or "", context)
        elif node.is_element_node and node.tag not in _UNSEEN:
            tasks += _enter(_element_of(node), context, page)
    page.end_line()
    return "\n".join(page.lines)


def _element_of(node: LexborNode) -> _Element:
    attributes = node.attributes
    names = f"{attributes.get('class')} {attributes.get('id')} {attributes.get('name')}"
    return _Element(node, attributes.get("style") or "", names)


def _enter(element: _Element, context: _Context, page: _Page) -> list[_Task]:
    """Writes to the page what an HTML element begins with, such as a line break.

    Returns the tasks that remain for it: its children, and the end of its block. They are in
    reverse order, since they go onto a stack.
    """
    node = element.node
    if _HIDDEN.search(element.style):
        return []
    tasks: list[_Task] = []
    # Word wraps each cell of a table in a paragraph, though its row is one line.
    only_wraps_cell = context.in_cell_of_one_paragraph and node.tag == "p"
    if node.tag in _BLOCKS and not only_wraps_cell:
        page.end_line(even_if_empty=node.tag == "br")
        if _SIGNATURE.search(element.names) and not context.is_quoted:
            # In plain mail, this line marks the start of a signature.
            page.lines.append("-- ")
        tasks.append((_End.WITH_GAP if _leaves_gap(element) else _End.PLAIN, context))
    elif node.tag in _CELLS:
        page.add_text(" ", context)
    inner_context = _context_within(element, context)
    children = list(node.iter(include_text=True))
    tasks += [(child, inner_context) for child in reversed(children)]
    return tasks


def _leaves_gap(element: _Element) -> bool:
    """Tells whether the reader sees an empty line below this block."""
    node = element.node
    if node.tag == "p":
        # A usual paragraph has a gap below it. Word and others set their own margins, and make
        # each line a paragraph. There, only an empty paragraph is a gap.
        has_usual_margins = not _OWN_MARGINS.search(f"{element.style} {element.names}")
        return has_usual_margins or not node.text().strip()
    if node.tag == "div":
        # A div that holds nothing but a no-break space is shown as an empty line.
        holds_no_break_space = node.text(deep=False).strip(" \t\r\n") == "\xa0"
        return holds_no_break_space and not any(node.iter())
    return False


def _context_within(element: _Element, outer: _Context) -> _Context:
    node = element.node
    keeps_lines = node.tag == "pre" or bool(_KEEPS_LINES.search(element.style))
    return _Context(
        is_quoted=outer.is_quoted or _is_quote(element),
        keeps_lines=outer.keeps_lines or keeps_lines,
        in_cell_of_one_paragraph=node.tag in _CELLS and _tags_of_children(node).count("p") == 1,
    )


def _is_quote(element: _Element) -> bool:
    """Tells whether an HTML element holds a quote of earlier mail."""
    node = element.node
    if node.tag == "blockquote":
        # A blockquote without a border is no quote: Gmail uses it to indent the sender's own text.
        return node.attributes.get("type") == "cite" or not _NO_BORDER.search(element.style)
    has_bar = node.tag == "div" and _BAR_AT_LEFT.search(element.style)
    if not (has_bar or _QUOTE_NAME.search(element.names)):
        return False
    # A wrapper around a blockquote is no quote itself: a reply can be typed into it.
    return "blockquote" not in _tags_of_children(node)


def _tags_of_children(node: LexborNode) -> list[str | None]:
    return [child.tag for child in node.iter()]
