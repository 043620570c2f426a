"""The cards of one moment as plain HTML. They look like those that `cards.js` draws."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template

from projections.core.wording import Wording
from projections.replay.cards import CARDS, Card, CardLabels


def html_of_cards(
    cards: Mapping[str, Card], colours: Mapping[str, str], labels: CardLabels, say: Wording
) -> str:
    """Returns the cards with the style that they need. Those with a place come first."""
    placed = [name for name in cards if cards[name].place]
    placed.sort(key=lambda name: cards[name].place or 0)
    in_order = {name: cards[name] for name in [*placed, *cards]}
    return _template().render(
        cards=in_order, colours=colours, labels=labels, say=say, style=_style()
    )


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))


@cache
def _style() -> str:
    return CARDS.stylesheet.read_text(encoding="utf-8")
