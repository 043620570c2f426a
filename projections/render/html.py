"""Pages as HTML. Autoescaping keeps players' text text."""

import re
from functools import cache, partial
from itertools import count
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from projections.render.charts import Chart, strokes_of, svg_of
from projections.render.document import (
    RULE_NUMBER,
    RULES_PATH,
    Figure,
    Page,
    Site,
    Span,
    Text,
    Words,
    nested,
)
from projections.render.phone import columns_of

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


def _cited(span: Span, rules: frozenset[str]) -> Text:
    """Its text in pieces, of which each rule number is a link. Names and typed lines stay whole."""
    if span.colour or span.style in ("code", "typed"):
        return [Span(span.text)]
    return [
        Span(piece, f"{RULES_PATH}#{piece}" if piece in rules else "")
        for piece in _CITATION.split(span.text)
    ]


def html_of(page: Page, say: Words, site: Site | None = None, path: str = "") -> str:
    """Without a site, the page needs no other file, and has no links."""
    numbers = count(1)

    def chart(figure: Chart) -> Markup:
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
        cited=partial(_cited, rules=site.rules if site else frozenset()),
        columns_of=columns_of,
        strokes_of=strokes_of,
        picks=max((len(own.chart.lines) for own in pickers), default=0),
    )
