"""Pages as HTML. Templates escape players' text by themselves, and the code here by hand."""

import re
from collections.abc import Callable
from functools import cache, partial
from html import escape
from itertools import count, zip_longest
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from projections.render.charts import Chart, strokes_of
from projections.render.document import (
    RULE_NUMBER,
    RULES_PATH,
    Figure,
    Page,
    Site,
    TableBlock,
    Text,
    Words,
    nested,
)
from projections.render.phone import Column, columns_of

_FOLDER = Path(__file__).parent
STYLESHEET = _FOLDER / "templates" / "paper.css"
_CITATION = re.compile(rf"\b({RULE_NUMBER})\b")


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader([_FOLDER / "templates", _FOLDER.parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def _inline(root: str | None, rules: frozenset[str], spans: Text, cite: bool = True) -> Markup:
    """As macros of the template, this and `_rows_of` took a third of the time of `publish`."""

    def link(number: re.Match[str]) -> str:
        linked = f'<a href="{root}{RULES_PATH}#{number[0]}">{number[0]}</a>'
        return linked if number[0] in rules else number[0]

    pieces = []
    for span in spans:
        words, style = escape(span.text), span.style and f' class="{span.style}"'
        if span.href and root is not None:
            words = f'<a href="{root}{escape(span.href)}"{style}>{words}</a>'
        else:
            # Names and typed lines stay whole.
            if cite and not span.colour and span.style not in ("code", "typed"):
                words = _CITATION.sub(link, words)
            words = f"<span{style}>{words}</span>" if style else words
        if span.colour:
            mark = f'<i class="mark" style="background:{escape(span.colour)}"></i>'
            words = f'<span class="whole">{mark}{words}</span>'
        pieces.append(words)
    return Markup("".join(pieces))


def _rows_of(table: TableBlock, columns: list[Column], inline: Callable[[Text], str]) -> Markup:
    cells, rows = [], []
    for column, title in zip(columns, table.header, strict=True):
        below = f' data-title="{escape(title)}"' if column.below else ""
        more = f' style="flex:{column.flex}"' if column.flex else below
        cells.append(f'<td class="{column.classes}"{more}>')
    for row, anchor in zip_longest(table.rows, table.anchors):
        filled = "".join(f"{td}{inline(own)}</td>" for td, own in zip(cells, row, strict=True))
        opening = f'<tr id="{escape(anchor)}">' if anchor else "<tr>"
        rows.append(f"{opening}{filled}</tr>\n")
    return Markup("".join(rows))


def html_of(page: Page, say: Words, site: Site | None = None, path: str = "") -> str:
    """Without a site, the page needs no other file, and has no links."""
    numbers = count(1)

    def chart(figure: Chart) -> Markup:
        from projections.render.chart_drawing import svg_of

        return Markup(svg_of(figure, "screen", f"chart{next(numbers)}"))

    template = _environment().get_template("page.html")
    root = "../" * path.count("/") if site else None
    pickers = [own for own in nested(page.blocks) if isinstance(own, Figure) and own.has_picker]
    return template.render(
        page=page,
        say=say,
        site=site,
        path=path,
        root=root,
        chart=chart,
        inline=partial(_inline, root, site.rules if site else frozenset()),
        columns_of=columns_of,
        rows_of=_rows_of,
        strokes_of=strokes_of,
        picks=max((len(own.chart.lines) for own in pickers), default=0),
    )
