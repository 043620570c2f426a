"""A stage with a card for each car, for games whose board the log does not know.

A game says what is on its cards, and `cards.js` draws them.
"""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from projections.replay.page import Stage

CARDS = Stage(Path(__file__).with_name("cards.js"), Path(__file__).with_name("cards.css"))
# The key of the one thing in a frame that is no card. A card's key is its actor's index.
HEADLINE = "headline"

Look = Literal["", "waiting", "wrecked", "retired", "finished"]


class Card(Struct):
    """How one car stands.

    Its `look` is only seen, so its `note` must say the same in words.
    """

    look: Look = ""
    place: int | None = None
    # What wears out: the points that are left, and those of a whole one.
    gauges: dict[str, tuple[int, int]] = {}
    figures: dict[str, int | str | None] = {}
    # Small print, such as its weapons and its crew.
    lines: list[str] = []
    note: str = ""


class CardLabels(NamedTuple):
    """What a game's gauges and figures are called, by their keys, in the order on a card."""

    gauges: dict[str, str]
    figures: dict[str, str]


def fields_of(card: Card, labels: CardLabels) -> dict[str, Any]:
    """Returns a card as a thing of a frame, with a field for each label.

    So a step that changes one gauge has to store only that gauge.
    """
    fields = {"look": card.look, "place": card.place, "lines": card.lines, "note": card.note}
    gauges = {key: card.gauges.get(key) for key in labels.gauges}
    figures = {key: card.figures.get(key) for key in labels.figures}
    return fields | gauges | figures
