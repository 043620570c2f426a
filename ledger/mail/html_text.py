"""An HTML mail as the lines that its reader sees, with quoted parts marked by `>`."""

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
_QUOTED = re.compile(r"quote|moz-forward|zmail_extra", re.IGNORECASE)
_BAR = re.compile(r"border-left\s*:[^;]*solid", re.IGNORECASE)
_OWN_MARGINS = re.compile(r"margin|\bMso", re.IGNORECASE)
_SIGNATURE = re.compile(r"(?<!AppleMail)signature", re.IGNORECASE)


class _End(Enum):
    """The end of a block."""

    PLAIN = auto()
    WITH_GAP = auto()


class _Context(NamedTuple):
    quoted: bool = False
    keeps_lines: bool = False
    in_cell: bool = False


class _Lines:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []

    def add(self, text: str, context: _Context) -> None:
        for n, piece in enumerate(text.split("\n") if context.keeps_lines else [text]):
            if n:
                self.end(always=True)
            if self._pieces or piece.strip():
                opening = "> " * (context.quoted and not self._pieces)
                spaced = piece if context.keeps_lines else re.sub(r"[ \t\r\n]+", " ", piece)
                self._pieces.append(opening + spaced)

    def end(self, *, always: bool = False) -> None:
        if self._pieces or always:
            self.lines.append("".join(self._pieces).rstrip())
        self._pieces = []


def html_to_text(markup: str, *, shows_gaps: bool = True) -> str:
    """With `shows_gaps`, there is an empty line wherever the reader sees one between paragraphs."""
    page, root = _Lines(), LexborHTMLParser(markup).root
    # A stack, not recursion: mail can be nested very deeply.
    pending: list[tuple[LexborNode | _End | None, _Context]] = [(root, _Context())]
    while pending:
        node, context = pending.pop()
        if node is None or isinstance(node, _End):
            page.end()
            if node is _End.WITH_GAP and shows_gaps and page.lines and page.lines[-1]:
                page.lines.append("")
        elif node.is_text_node:
            page.add(node.text_content or "", context)
        elif node.is_element_node and node.tag not in _UNSEEN:
            pending += _enter(node, context, page)
    page.end()
    return "\n".join(page.lines)


def _leaves_gap(node: LexborNode, style: str, names: str) -> bool:
    """Word and others set their own margins: each line is a paragraph, and a gap an empty one."""
    if node.tag == "p" and not _OWN_MARGINS.search(f"{style} {names}"):
        return True
    if node.tag == "div":
        return node.text(deep=False).strip(" \t\r\n") == "\xa0" and not any(node.iter())
    return node.tag == "p" and not node.text().strip()


def _context_within(node: LexborNode, outer: _Context, style: str, names: str) -> _Context:
    # Gmail indents with a blockquote that has no border.
    indents = re.search(r"border: ?none", style) and node.attributes.get("type") != "cite"
    is_quotation = not indents if node.tag == "blockquote" else _is_marked(node, style, names)
    return _Context(
        quoted=outer.quoted or is_quotation,
        keeps_lines=outer.keeps_lines or node.tag == "pre" or bool(_KEEPS_LINES.search(style)),
        in_cell=node.tag in _CELLS and sum(child.tag == "p" for child in node.iter()) == 1,
    )


def _is_marked(node: LexborNode, style: str, names: str) -> bool:
    """A wrapper around a blockquote is none itself: a reply can be typed into it."""
    marked = _QUOTED.search(names) or (node.tag == "div" and _BAR.search(style))
    return bool(marked) and not any(child.tag == "blockquote" for child in node.iter())


def _enter(
    node: LexborNode, context: _Context, page: _Lines
) -> list[tuple[LexborNode | _End, _Context]]:
    attributes = node.attributes
    style, names = (
        attributes.get("style") or "",
        f"{attributes.get('class')} {attributes.get('id')} {attributes.get('name')}",
    )
    if _HIDDEN.search(style):
        return []
    # Word wraps each cell of a table in a paragraph, though its row is one line.
    sole_paragraph = context.in_cell and node.tag == "p"
    is_block = node.tag in _BLOCKS and not sole_paragraph
    if is_block:
        page.end(always=node.tag == "br")
    elif node.tag in _CELLS:
        page.add(" ", context)
    if is_block and _SIGNATURE.search(names) and not context.quoted:
        page.lines.append("-- ")
    children = list(node.iter(include_text=True))
    inner = _context_within(node, context, style, names)
    ending: list[tuple[LexborNode | _End, _Context]] = []
    if is_block:
        ending.append((_End.WITH_GAP if _leaves_gap(node, style, names) else _End.PLAIN, context))
    return [*ending, *((child, inner) for child in reversed(children))]
