"""Puts the stepper on a page.

What a page shows after each round is made here, as blocks, and set as HTML like any other block.
The script only swaps that HTML in, so it works out no figure and words no sentence.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from projections.render.document import Block, SiteFile, Span, Widget, present
from projections.render.hashed_files import joined_file

_SCRIPT = Path(__file__).with_name("stepper.js")
_STYLESHEET = Path(__file__).with_name("stepper.css")
# HTML is cut before each row, cell, value, paragraph and mark of a change. Most of these pieces
# recur in other rounds.
_START_OF_PIECE = re.compile(r'(?=<(?:tr|td|dt|dd|li>|p |span class="(?:up|down|change)"))')


class Step(NamedTuple):
    """What a page shows after one round."""

    # The round as an address names it: "2/3" for `#round=2/3`.
    label: str
    # The round's name, with the link to its gazette.
    title: Span
    # This stands beside the title, like the name of the race.
    subtitle: str
    # A screen reader says this when the reader arrives at the step.
    summary: str
    blocks: list[Block]


def replaceable(*blocks: Block | None) -> Widget | None:
    """Marks blocks that the steps replace, or returns None if there are none.

    A browser without JavaScript shows them. Otherwise the stepper takes the place of the first
    such blocks on the page, which must lie in a section with a title.
    """
    content = present(*blocks)
    return Widget("stepper/replaceable.html", {"blocks": content}) if content else None


def stepper(heading: str, steps: Sequence[Step]) -> Widget | None:
    """Returns the stepper, as a page's last block, or None if there are not two steps to show.

    `heading` replaces the title of the section that the stepper moves into.
    """
    if len(steps) < 2:
        return None
    script, stylesheet = stepper_files()
    data = {
        "script": script.path,
        "stylesheet": stylesheet.path,
        "last_step": len(steps) - 1,
        "as_json": partial(_as_json, heading, steps),
    }
    return Widget("stepper/stepper.html", data)


@cache
def stepper_files() -> tuple[SiteFile, SiteFile]:
    """Returns the script and the stylesheet that a site with steppers needs."""
    return joined_file("stepper", [_SCRIPT]), joined_file("stepper", [_STYLESHEET])


def _as_json(
    heading: str, steps: Sequence[Step], set_blocks: Callable[[list[Block], int], str]
) -> Markup:
    """Returns the script's data, in which each piece of HTML is stored only once.

    `set_blocks` is the page's own macro, which takes blocks and the level of their headings.
    """
    numbers_by_piece: dict[str, int] = {}
    packed_steps = []
    for step in steps:
        pieces = _START_OF_PIECE.split(str(set_blocks(step.blocks, 3)))
        numbers = [numbers_by_piece.setdefault(piece, len(numbers_by_piece)) for piece in pieces]
        packed_steps.append(
            {
                "label": step.label,
                "title": step.title.text,
                "gazette": step.title.href,
                "subtitle": step.subtitle,
                "summary": step.summary,
                "pieces": numbers,
            }
        )
    data = {"heading": heading, "steps": packed_steps, "pieces": list(numbers_by_piece)}
    # Without a "<", nothing in the data can end its script element.
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))
