"""AS1: where the cars start, and who drives them."""

from collections.abc import Mapping

from events import autoscooter as did
from events.autoscooter.board import CARS
from events.names import name_key, registered
from events.tabletop import MatchOpened
from ledger.tabletop.rules import Referee, require, require_distinct, require_no_match
from projections.autoscooter.state import State

# The published start is unknown. This one is ours, and is the same when turned half round.
OUR_START: dict[int, tuple[str, did.Heading]] = {
    1: ("A1", "se"),
    2: ("G5", "nw"),
    3: ("A5", "sw"),
    4: ("G1", "ne"),
    5: ("D1", "e"),
    6: ("D6", "w"),
    7: ("A3", "se"),
    8: ("G3", "nw"),
}
_CHIPS = {2: 20, 3: 20, 4: 20, 5: 15, 6: 12, 7: 10, 8: 10}


def require_apart(hexes: Mapping[int, str]) -> None:
    for car, its_hex in hexes.items():
        first = next(other for other, taken in hexes.items() if taken == its_hex)
        require(first == car, "AS1", "hex_taken", hex=its_hex, cars=[first, car])


def place(referee: Referee[State], action: did.Place) -> None:
    """Sets where a car starts. Until then cars may share a hex, so that two can be swapped."""
    require_no_match(referee.state, "AS1")
    require(action.car in CARS, "AS1", "no_such_car")
    referee.record(did.StartSet(action.car, action.hex, action.heading, rule="AS1"))


def start(referee: Referee[State], action: did.Start) -> None:
    state = referee.state
    count = len(action.players)
    require_no_match(state, "AS1")
    require(count in _CHIPS, "AS1", "players", given=count)
    require_distinct([name_key(name) for name in action.players], "AS1")
    require_apart({car: position.hex for car, position in state.starts.items()})
    each = state.rules.cars_of_two if count == 2 else 2 if count <= 4 else 1
    referee.record(MatchOpened(state.next_match, rule="AS1"))
    for seat, typed in enumerate(action.players):
        name = registered(typed, state.players) or typed
        cars = tuple(CARS[seat::count][:each])
        referee.record(did.PlayerSeated(name, cars, _CHIPS[count], rule="AS1"))
