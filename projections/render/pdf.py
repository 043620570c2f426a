"""Sets pages as PDF. Typst gets a page as data, never as markup, so players' text stays text."""

from pathlib import Path
from typing import Any

import msgspec

from projections.render.chart_drawing import svg_of
from projections.render.charts import Chart
from projections.render.document import Page, Words

_TEMPLATE = Path(__file__).with_name("templates") / "paper.typ"


class TypesettingError(Exception):
    """Typst cannot set a page."""


def pdf_of(page: Page, say: Words) -> bytes:
    """Returns the page as a PDF file. Raises `ImportError` without the optional package typst."""
    import typst

    page_data = msgspec.to_builtins(page)
    _draw_charts(page_data)
    inputs = {"page": msgspec.json.encode(page_data).decode(), "lang": say.lang}
    try:
        return typst.compile(_TEMPLATE, sys_inputs=inputs, format="pdf", timestamp=0)
    except typst.TypstError as error:
        raise TypesettingError(str(error)) from error


def _draw_charts(block: dict[str, Any]) -> None:
    """Replaces every chart in the data of a page or a block by its drawing as SVG."""
    if "chart" in block:
        block["chart"] = svg_of(msgspec.convert(block["chart"], Chart), "print")
    for inner_block in block.get("blocks", ()):
        _draw_charts(inner_block)
