"""Markdown as blocks. Raw HTML stays text, and only links within the page are kept."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from msgspec.structs import replace

from projections.render.document import (
    RULE_NUMBER,
    RULES_PATH,
    Block,
    Items,
    Prose,
    Section,
    Span,
    TableBlock,
    Text,
    text,
)

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def rule_blocks(markdown: str) -> list[Block]:
    """`##` opens a section. An item that begins with a bold rule number gets it as its anchor."""
    top: list[Block] = []
    blocks = top
    for node in SyntaxTreeNode(_PARSER.parse(markdown)).children:
        if node.type != "heading":
            blocks += _blocks([node])
        elif node.tag != "h1":
            blocks = []
            top.append(Section(_spans(node), blocks))
    return top


def numbered_rule(number: str, markdown: str) -> Section:
    return Section([], rule_blocks(f"**{number}** {markdown}"), number)


def _blocks(nodes: Iterable[SyntaxTreeNode]) -> Iterator[Block]:
    for node in nodes:
        match node.type:
            case "table":
                header, *rows = (
                    [*map(_spans, row.children)] for part in node.children for row in part.children
                )
                titles = ["".join(span.text for span in cell) for cell in header]
                yield TableBlock("l" * len(header), titles, rows)
            case "bullet_list" if all(map(_number, node.children)):
                yield from (
                    Section([], [*_blocks(own.children)], _number(own)) for own in node.children
                )
            case "bullet_list" | "ordered_list":
                items = [*map(_spans, node.children)]
                yield Items(items, "numbered" if node.type == "ordered_list" else "")
            case "fence" | "code_block":
                yield Prose(text(node.content.strip()), "code")
            case _:
                yield Prose(_spans(node))


def _number(item: SyntaxTreeNode) -> str:
    first = _spans(item)[0]
    return first.text if first.style == "strong" and re.fullmatch(RULE_NUMBER, first.text) else ""


def _spans(node: SyntaxTreeNode) -> Text:
    inner = text(*map(_spans, node.children))
    match node.type:
        case "text":
            return text(node.content)
        case "softbreak" | "hardbreak":
            return text(" ")
        case "code_inline":
            return [Span(node.content, style="code")]
        case "strong":
            return [replace(span, style=span.style or "strong") for span in inner]
        case "em":
            return [replace(span, style=span.style or "stressed") for span in inner]
        case "link" if (target := str(node.attrs["href"])).startswith("#"):
            return [replace(span, href=RULES_PATH + unquote(target)) for span in inner]
    return inner
