"""Pages as PDF. The page goes to Typst as data, never as markup, so players' text stays text."""

from pathlib import Path
from typing import Any

import msgspec

from events.errors import PitbookError
from projections.render.chart_drawing import svg_of
from projections.render.charts import Chart
from projections.render.document import Page, Words

_TEMPLATE = Path(__file__).with_name("templates") / "paper.typ"


def pdf_of(page: Page, say: Words) -> bytes:
    try:
        import typst
    except ImportError as error:
        raise PitbookError(
            "A PDF needs the package typst, which is an extra. Add it with `pipx inject pitbook "
            'typst`, or install Pitbook again as ".[pdf]". Or print the HTML gazette.'
        ) from error
    data = msgspec.json.encode(_with_drawings(msgspec.to_builtins(page))).decode()
    inputs = {"page": data, "lang": say.lang}
    try:
        return typst.compile(_TEMPLATE, sys_inputs=inputs, format="pdf", timestamp=0)
    except typst.TypstError as error:
        raise PitbookError(f"Typst cannot set this gazette: {error}") from error


def _with_drawings(block: dict[str, Any]) -> dict[str, Any]:
    if "chart" in block:
        block["chart"] = svg_of(msgspec.convert(block["chart"], Chart), "print")
    for inner in block.get("blocks", ()):
        _with_drawings(inner)
    return block
