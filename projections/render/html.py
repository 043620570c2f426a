"""Sets pages as HTML.

Templates escape players' text by themselves, while the code here must do so by hand. Spans and the
rows of tables are set here, since macros for them would take a third of the time of `publish`.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from projections.render import picture
from projections.render.charts import Chart, strokes_of
from projections.render.document import (
    RULE_NUMBER,
    RULES_PATH,
    Block,
    Figure,
    Page,
    Site,
    TableBlock,
    Text,
    Widget,
    Words,
    nested,
)
from projections.render.phone import Column, columns_of

_FOLDER = Path(__file__).parent
STYLESHEET = _FOLDER / "templates" / "paper.css"
_CITED_RULE = re.compile(rf"\b({RULE_NUMBER})\b")


def html_of(page: Page, say: Words, site: Site | None = None, path: str = "") -> str:
    """Returns the page as a whole HTML file, for its `path` in the site.

    Without a site, the page needs no other file, and has no links.
    """
    chart_numbers = count(1)

    def draw_chart(chart: Chart) -> Markup:
        from projections.render.chart_drawing import svg_of

        return Markup(svg_of(chart, "screen", f"chart{next(chart_numbers)}"))

    span_setter = _SpanSetter(site, path)
    template = _environment().get_template("page.html")
    return template.render(
        page=page,
        say=say,
        site=site,
        path=path,
        root=span_setter.root,
        draw_chart=draw_chart,
        inline=span_setter.html_of,
        columns_of=columns_of,
        rows_of=_html_of_rows,
        strokes_of=strokes_of,
        most_lines_to_pick=_most_lines_to_pick(page),
    )


def html_of_widget(widget: Widget, say: Words) -> str:
    """Returns a widget as a piece of HTML, for a page that is not one of the site's."""
    return _environment().get_template(widget.template).render(data=widget.data, say=say, site=None)


def html_of_blocks(blocks: Sequence[Block]) -> str:
    """Returns blocks as a piece of a page, without links. They can hold no chart and no widget."""
    functions = {
        "inline": _SpanSetter(None, "").html_of,
        "columns_of": columns_of,
        "rows_of": _html_of_rows,
    }
    macros: Any = _environment().get_template("blocks.html").make_module(functions)
    return str(macros.set_blocks(blocks, 2))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([_FOLDER / "templates", _FOLDER.parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["compact_json"] = _compact_json
    environment.filters["picture_svg"] = lambda drawn: Markup(picture.svg_of(drawn))
    environment.filters["sign_svg"] = lambda entry: Markup(picture.svg_of_sign(entry))
    return environment


def _compact_json(data: object) -> Markup:
    """Returns data as JSON for a script element. It is smaller and quicker than `tojson`."""
    # Only a "<" could end the element.
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))


def _most_lines_to_pick(page: Page) -> int:
    """Returns the number of lines in the page's largest chart with a picker, or 0 without one."""
    figures = [block for block in nested(page.blocks) if isinstance(block, Figure)]
    return max((len(figure.chart.lines) for figure in figures if figure.has_picker), default=0)


class _SpanSetter:
    """Turns the spans of one page into HTML. Their links depend on the page's path in the site."""

    def __init__(self, site: Site | None, path: str) -> None:
        # The relative path to the site's root. It is None for a page without a site and links.
        self.root = "../" * path.count("/") if site else None
        self._explained_rules = site.rules if site else frozenset()

    def html_of(self, spans: Text, link_rules: bool = True) -> Markup:
        """Returns the spans as HTML. With `link_rules`, a rule's number links to that rule."""
        pieces = []
        for span in spans:
            html = escape(span.text)
            class_attribute = f' class="{span.style}"' if span.style else ""
            if span.href and self.root is not None:
                html = f'<a href="{self.root}{escape(span.href)}"{class_attribute}>{html}</a>'
            else:
                # A name or a typed line may look like a rule's number, and is none.
                is_name_or_typed = span.colour or span.style in ("code", "typed")
                if link_rules and not is_name_or_typed:
                    html = _CITED_RULE.sub(self._link_to_rule, html)
                if span.style:
                    html = f"<span{class_attribute}>{html}</span>"
            if span.colour:
                mark = f'<i class="mark" style="background:{escape(span.colour)}"></i>'
                html = f'<span class="whole">{mark}{html}</span>'
            pieces.append(html)
        return Markup("".join(pieces))

    def _link_to_rule(self, match: re.Match[str]) -> str:
        """Returns a rule's number as a link, or as it is if the site does not explain that rule."""
        number = match[0]
        if number not in self._explained_rules:
            return number
        return f'<a href="{self.root}{RULES_PATH}#{number}">{number}</a>'


def _html_of_rows(
    table: TableBlock, columns: list[Column], html_of_spans: Callable[[Text], str]
) -> Markup:
    """Returns the `tr` elements of a table's body."""
    cell_tags = [
        _opening_cell_tag(column, title)
        for column, title in zip(columns, table.header, strict=True)
    ]
    rows = []
    for row, anchor in zip_longest(table.rows, table.anchors):
        row_tag = f'<tr id="{escape(anchor)}">' if anchor else "<tr>"
        cells = [
            f"{cell_tag}{html_of_spans(spans)}</td>"
            for cell_tag, spans in zip(cell_tags, row, strict=True)
        ]
        rows.append(f"{row_tag}{''.join(cells)}</tr>\n")
    return Markup("".join(rows))


def _opening_cell_tag(column: Column, title: str) -> str:
    """Returns the `<td>` tag for a column's cells, with what a phone needs to lay them out."""
    if column.flex:
        return f'<td class="{column.classes}" style="flex:{column.flex}">'
    if column.below:
        # A cell on the second line of its row is not under the header, so it carries its own title.
        return f'<td class="{column.classes}" data-title="{escape(title)}">'
    return f'<td class="{column.classes}">'
