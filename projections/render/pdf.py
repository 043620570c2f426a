"""Sets pages as PDF. Typst gets a page as data, never as markup, so players' text stays text."""

from pathlib import Path
from typing import Any

import msgspec

from projections.render import picture
from projections.render.chart_drawing import svg_of
from projections.render.charts import Chart
from projections.render.document import Page, Words

_TEMPLATE = Path(__file__).with_name("templates") / "paper.typ"
_PRINT_COLOURS = {
    picture.INK: "#1b1a17",
    picture.FAINT: "#68645a",
    picture.RULE: "#d9d4c7",
    picture.PAPER: "#ffffff",
    picture.CARD: "#f5f2ea",
    picture.ACCENT: "#c1121f",
}


class TypesettingError(Exception):
    """Typst cannot set a page."""


def pdf_of(page: Page, say: Words) -> bytes:
    """Returns the page as a PDF file. Raises `ImportError` without the optional package typst."""
    import typst

    page_data = msgspec.to_builtins(page)
    _draw_images(page_data)
    inputs = {"page": msgspec.json.encode(page_data).decode(), "lang": say.lang}
    try:
        return typst.compile(_TEMPLATE, sys_inputs=inputs, format="pdf", timestamp=0)
    except typst.TypstError as error:
        raise TypesettingError(str(error)) from error


def _draw_images(block: dict[str, Any]) -> None:
    """Replaces every chart and picture in the data of a page or a block by its drawing as SVG."""
    if "chart" in block:
        block["chart"] = svg_of(msgspec.convert(block["chart"], Chart), "print")
    if "picture" in block:
        block["picture"] = _printed(msgspec.convert(block["picture"], picture.Picture))
    for inner_block in block.get("blocks", ()):
        _draw_images(inner_block)


def _printed(drawn: picture.Picture) -> dict[str, Any]:
    """Returns what paper.typ needs of a picture."""
    key = []
    for entry in drawn.key:
        sign = _as_file(picture.svg_of_sign(entry)) if entry.shape else None
        key.append({"sign": sign, "words": entry.words})
    return {
        # The pieces' keys hold players' names, in which XML may not allow every character.
        "svg": _as_file(picture.svg_of(drawn, with_keys=False)),
        "width": drawn.bounds.width,
        "height": drawn.bounds.height,
        "description": drawn.description,
        "key": key,
    }


def _as_file(element: str) -> str:
    """Turns a page's `svg` element into a file, with the colours and the font of print."""
    for name, colour in _PRINT_COLOURS.items():
        element = element.replace(name, colour)
    attributes = "xmlns='http://www.w3.org/2000/svg' font-family='Libertinus Serif'"
    return element.replace("<svg", f"<svg {attributes}", 1)
