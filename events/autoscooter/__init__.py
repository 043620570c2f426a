"""The events of Autoscooter. Cars are numbered 1 to 8."""

import sys
from typing import Annotated, Literal, get_args

from msgspec import Meta

from events.base import Outcome, Term, events_in
from events.tabletop import Action, Detail, TableLaid

# Clockwise, so that AS7's number of a heading is its index.
Heading = Literal["ne", "e", "se", "sw", "w", "nw"]
HEADINGS: tuple[Heading, ...] = get_args(Heading)
Collision = Literal["head-on", "stationary", "rear", "side", "barrier"]
Fault = Literal["missing", "illegal"]
# In the place of a player's name.
BOX = ""


class HouseRules(Term, frozen=True, omit_defaults=False):
    cars_of_two: Annotated[int, Meta(ge=3, le=4)] = 4


class Place(Action, frozen=True, tag="act.place"):
    car: int
    hex: str
    heading: Heading


class Start(Action, frozen=True, tag="act.start"):
    players: tuple[str, ...]


class Order(Action, frozen=True, tag="act.order"):
    car: int
    number: int
    manoeuvre: str


class Go(Action, frozen=True, tag="act.go"):
    pass


class RulesSet(Detail, frozen=True, tag="rules.set"):
    rules: HouseRules


class StartSet(Outcome, frozen=True, tag="start.set"):
    car: int
    hex: str
    heading: Heading


class PlayerSeated(Outcome, frozen=True, tag="player.seated"):
    player: str
    cars: tuple[int, ...]
    chips: int


class NumberReused(Outcome, frozen=True, tag="number.reused"):
    player: str
    car: int


class RoundBegan(Outcome, frozen=True, tag="ride.round_began"):
    number: int


class OrderShown(Outcome, frozen=True, tag="order.shown"):
    """A car's order is revealed. `manoeuvre` is what the car does, and is empty if it stands."""

    player: str
    car: int
    number: int
    manoeuvre: str
    speed: int
    fault: Fault | None = None


class CarMoved(Outcome, frozen=True, tag="car.moved"):
    player: str
    car: int
    hex: str
    heading: Heading


class Collided(Outcome, frozen=True, tag="car.collided"):
    player: str
    car: int
    collision: Collision
    speed: int
    other: int | None = None
    owner: str = ""
    other_speed: int = 0


class ChipsPaid(Outcome, frozen=True, tag="chips.paid"):
    payer: str
    payee: str
    due: int
    paid: int


class CarStopped(Outcome, frozen=True, tag="car.stopped"):
    player: str
    car: int


class CarTurned(Outcome, frozen=True, tag="car.turned"):
    player: str
    car: int
    heading: Heading


EVENTS = events_in(sys.modules[__name__])
NAME_FIELDS = ("player", "players", "owner", "payer", "payee")
OPENING_EVENTS = (TableLaid, RulesSet, StartSet)
