"""What the game master says. A piece's `x` and `y` are those of its south-west square."""

from collections.abc import Iterable
from typing import Literal

from events.base import Event
from events.tabletop import Action
from events.wide_turns.terms import Heading, Mark, Side, Size


class AddVehicle(Action, frozen=True, tag="act.vehicle"):
    name: str
    width: int
    length: int
    x: int
    y: int
    heading: Heading
    hp: int
    hardness: int
    cmb: int
    skill: int
    speed: int
    acceleration: int
    full: int | None = None
    cmd: int | None = None
    ram: bool = False
    improved: bool = False
    alchemical: bool = False
    magic: bool = False


class AddCreature(Action, frozen=True, tag="act.creature"):
    name: str
    size: Size
    x: int
    y: int
    cmd: int
    hp: int | None = None
    impaired: bool = False


class AddObject(Action, frozen=True, tag="act.object"):
    name: str
    size: Size
    x: int
    y: int
    hp: int
    hardness: int
    cmd: int = 0
    across: int | None = None
    up: int | None = None
    immobile: bool = False


class AddRider(Action, frozen=True, tag="act.rider"):
    name: str
    vehicle: str
    reflex: int


class Put(Action, frozen=True, tag="act.put"):
    piece: str
    x: int
    y: int
    heading: Heading | None = None


class SetSpeed(Action, frozen=True, tag="act.speed"):
    vehicle: str
    feet: int


class SetHp(Action, frozen=True, tag="act.hp"):
    piece: str
    points: int


class SetMark(Action, frozen=True, tag="act.mark"):
    piece: str
    mark: Mark
    off: bool = False


class Remove(Action, frozen=True, tag="act.remove"):
    piece: str


class Start(Action, frozen=True, tag="act.start"):
    combat: bool = False


class SetCombat(Action, frozen=True, tag="act.combat"):
    switch: Literal["on", "off"]


class End(Action, frozen=True, tag="act.end"):
    pass


class Look(Action, frozen=True, tag="act.area"):
    vehicle: str
    side: Side


class Turn(Action, frozen=True, tag="act.turn"):
    vehicle: str
    side: Side
    noswift: bool = False


class Overrun(Action, frozen=True, tag="act.overrun"):
    target: str


class StepAside(Action, frozen=True, tag="act.aside"):
    target: str


class BullRush(Action, frozen=True, tag="act.rush"):
    target: str
    hurt: bool = False


class Ram(Action, frozen=True, tag="act.ram"):
    target: str


class Rest(Action, frozen=True, tag="act.rest"):
    """A vehicle comes to rest at this square.

    `feet` has the distance to an obstacle: one for all riders, or one for each.
    """

    x: int
    y: int
    heading: Heading | None = None
    feet: tuple[int, ...] = ()


def is_preview(round_events: Iterable[Event]) -> bool:
    """Tells whether a round only looks at a turn."""
    return any(type(event) is Look for event in round_events)
