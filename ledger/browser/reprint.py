"""A gazette as the audit page shows it: as its text, but with a picture for its board."""

from typing import Any

from projections.render.document import Board, Page, nested
from projections.render.picture import Picture, svg_of, svg_of_sign
from projections.render.plain import lines_of


def reprint_of(text: str, page: Page) -> dict[str, Any]:
    """Returns a gazette's `text`, and the `parts` to show, each a piece of it or a picture.

    `page` is the same gazette as blocks.
    """
    parts: list[str | dict[str, Any]] = []
    rest = text
    for block in nested(page.blocks):
        if isinstance(block, Board):
            characters = "\n".join(lines_of(block.as_text))
            before, _, rest = rest.partition(f"{characters}\n")
            parts += [before, _picture_as_data(block.picture)]
    return {"text": text, "parts": [*parts, rest]}


def _picture_as_data(picture: Picture) -> dict[str, Any]:
    key = [
        {"sign": svg_of_sign(entry) if entry.shape else "", "words": entry.words}
        for entry in picture.key
    ]
    return {
        "svg": svg_of(picture),
        "width": picture.bounds.width,
        "description": picture.description,
        "key": key,
    }
