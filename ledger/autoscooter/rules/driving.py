"""AS2 to AS5, AS8 and AS11: secret orders, and a round in which they are carried out."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from events import autoscooter as did
from events.autoscooter.board import ROUNDS, neighbour, numbers_left, turned
from ledger.autoscooter.rules.collisions import collide
from ledger.tabletop.rules import Referee, require
from projections.autoscooter.state import Car, State

_TURNS = {"l": -1, "s": 0, "r": 1}
# By name, the sixths of a circle that a car turns clockwise after each step.
MANOEUVRES: dict[str, tuple[int, ...]] = {
    **{"1": (0,), "1l": (-1,), "1ll": (-2,), "1r": (1,), "1rr": (2,)},
    **{f"2{a}{b}".replace("ss", ""): (_TURNS[a], _TURNS[b]) for a, b in product("slr", repeat=2)},
    "3": (0, 0, 0),
}
# The straight ones, spelt out.
LONGHAND = {"1s": "1", "2ss": "2"}
# For an order on paper that names none of them.
FAULTY = "faulty"


def take_order(referee: Referee[State], order: did.Order) -> None:
    state = referee.state
    require(state.playing, "AS2", "no_match")
    require(order.car in state.driven, "AS1", "not_driven", cars=list(state.driven))
    car = state.cars[order.car]
    left = numbers_left(order.car, car.used)
    require(order.number in left + car.used, "AS2", "other_column", car=order.car, numbers=left)
    if order.number in car.used:
        referee.record(did.NumberReused(car.owner, order.car, rule="AS4"))


def go(referee: Referee[State], _: did.Go) -> None:
    state = referee.state
    orders = {order.car: order for order in referee.given(did.Order)}
    require(state.playing, "AS2", "no_match")
    referee.record(did.RoundBegan(state.round + 1, rule="AS2"))
    numbers = {}
    for car in state.driven:
        left = numbers_left(car, state.cars[car].used)
        order = orders.get(car)
        numbers[order.number if order and order.number in left else left[-1]] = car
    for number, car in sorted(numbers.items()):
        _drive(referee, car, number, orders.get(car))
    if state.round == ROUNDS:
        referee.close_match(state.chips, "AS11")


def _drive(
    referee: Referee[State], number: int, order_number: int, order: did.Order | None
) -> None:
    car = referee.state.cars[number]
    name = LONGHAND.get(order.manoeuvre, order.manoeuvre) if order else FAULTY
    turns = MANOEUVRES.get(name, ())
    fault: did.Fault | None = None
    if not is_within_reach(turns, car.speed):
        fault = "illegal" if order else "missing"
        name = str(car.speed or "")
        turns = (0,) * car.speed
    rule = "AS4" if fault else "AS3"
    referee.record(
        did.OrderShown(car.owner, number, order_number, name, len(turns), fault, rule=rule)
    )
    _follow(referee, number, turns)


def is_within_reach(turns: Sequence[int], speed: int) -> bool:
    """Tells whether a car at this speed may drive a manoeuvre with these turns (AS3)."""
    return bool(turns) and abs(len(turns) - speed) <= 1


class Course(NamedTuple):
    """Where a manoeuvre takes a car: the hexes that it enters, and how it stands at the end."""

    path: list[str]
    hex: str
    heading: did.Heading
    is_blocked: bool


def course_of(car: Car, turns: Sequence[int], obstacles: Collection[str]) -> Course:
    """Returns a car's way, hex by hex, until it is done or something is in the way (AS3)."""
    place = car.hex
    heading = car.heading
    path: list[str] = []
    for turn in turns:
        if (ahead := neighbour(place, heading)) is None or ahead in obstacles:
            if not path:
                heading = turned(heading, turn)
            return Course(path, place, heading, is_blocked=True)
        place = ahead
        heading = turned(heading, turn)
        path.append(place)
    return Course(path, place, heading, is_blocked=False)


def _follow(referee: Referee[State], number: int, turns: Sequence[int]) -> None:
    """Moves a car along its course, and settles the collision in which that may end."""
    car = referee.state.cars[number]
    others = {other_car.hex: n for n, other_car in referee.state.cars.items() if n != number}
    course = course_of(car, turns, others)
    if course.path:
        referee.record(did.CarMoved(car.owner, number, course.hex, course.heading, rule="AS3"))
    if course.is_blocked:
        collide(referee, number, others.get(neighbour(car.hex, car.heading) or ""))
        # A car that could not move at all turns only after its collision.
        if course.heading != car.heading:
            referee.record(did.CarTurned(car.owner, number, course.heading, rule="AS3"))
