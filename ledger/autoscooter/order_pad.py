"""What a player needs to give his orders: each car's numbers, and where its manoeuvres lead."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from events.autoscooter import HEADINGS, Order
from events.autoscooter.board import HEXES, ROUNDS, numbers_left
from events.tabletop import Action
from ledger.autoscooter.rules.driving import (
    FAULTY,
    LONGHAND,
    MANOEUVRES,
    course_of,
    is_within_reach,
)
from ledger.tabletop.seat_views import SeatViews
from projections.autoscooter.picture import angle_of, middle_of, picture_of, player_colour
from projections.autoscooter.replay import manoeuvre_in_words
from projections.autoscooter.state import Car, State
from projections.core.wording import Wording
from projections.render.picture import svg_of
from projections.tools.pages import script_words


class OrderPads(SeatViews[State]):
    def players(self, state: State) -> dict[str, dict[str, Any]]:
        return {
            player: {
                "colour": player_colour(state, player),
                "cars": [number for number, car in state.driven.items() if car.owner == player],
                "chips": chips,
            }
            for player, chips in state.chips.items()
        }

    def table(self, state: State, say: Wording) -> dict[str, Any]:
        """Returns the board and the round. Between matches, it adds where the cars will start."""
        table = {"rounds_played": state.round, "rounds": ROUNDS, "board": _board(state, say)}
        if not state.playing:
            table["starts"] = _board(replace(state, cars={}, crashes=[]), say)
        return table

    def pad(
        self, state: State, orders: Mapping[str, Action | None], say: Wording
    ) -> dict[str, Any]:
        cars = [_car(state, int(key), order, say) for key, order in orders.items()]
        return {"cars": cars, "faulty": FAULTY, "words": script_words(say, "pad.live")}


def _board(state: State, say: Wording) -> dict[str, Any]:
    """Returns the board's picture, with the places of its hexes and the angles of the headings."""
    picture = picture_of(state, say)
    headings = {
        heading: {"angle": angle_of(heading), "words": say(f"picture.heading.{heading}")}
        for heading in HEADINGS
    }
    return {
        "svg": svg_of(picture),
        "description": picture.description,
        "hexes": {name: list(middle_of(name)) for name in HEXES},
        "headings": headings,
    }


def _car(state: State, number: int, order: Action | None, say: Wording) -> dict[str, Any]:
    car = state.cars[number]
    waiting = None
    if isinstance(order, Order):
        manoeuvre = LONGHAND.get(order.manoeuvre, order.manoeuvre)
        waiting = {"number": order.number, "manoeuvre": manoeuvre}
    return {
        "car": number,
        "player": car.owner,
        "hex": car.hex,
        "heading": car.heading,
        "speed": car.speed,
        "numbers": numbers_left(number, car.used),
        "used_numbers": sorted(car.used),
        "manoeuvres": [_manoeuvre(state, car, name, say) for name in MANOEUVRES],
        "order": waiting,
    }


def _manoeuvre(state: State, car: Car, name: str, say: Wording) -> dict[str, Any]:
    """Returns where a manoeuvre leads. Only barriers stop it, since other cars may drive away."""
    turns = MANOEUVRES[name]
    barriers = [other.hex for other in state.cars.values() if not other.owner]
    course = course_of(car, turns, barriers)
    return {
        "name": name,
        "words": manoeuvre_in_words(name, say),
        "speed": len(turns),
        "is_legal": is_within_reach(turns, car.speed),
        "path": course.path,
        "hex": course.hex,
        "heading": course.heading,
        "hits_barrier": course.is_blocked,
    }
