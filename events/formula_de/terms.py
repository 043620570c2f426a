"""The league's words, and its settings."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from events.base import Term

Part = Literal["tyres", "brakes", "gearbox", "body", "engine", "suspension"]
Tyres = Literal["hard", "soft", "wet"]
Sky = Literal["sun", "changeable", "rain"]
Check = Literal["engine", "collision", "suspension"]
Status = Literal["finished", "dnf", "dns"]
RepairDie = Literal["gear1", "gear2", "gear3", "gear4", "gear5", "gear6", "d6", "d8", "d12", "d20"]
Wear = dict[Part, int]

PARTS: tuple[Part, ...] = get_args(Part)
MAX_CARS = 99
MAX_DRIVERS = 500
# What stands for an NPC in a typed result.
NPC = "npc"
# A d20 picks one.
SPONSORS = 20

_Count = Annotated[int, Meta(ge=0, le=999)]
_Positive = Annotated[int, Meta(ge=1, le=99)]
_Gear = Annotated[int, Meta(ge=1, le=6)]


class HouseRules(Term, frozen=True, omit_defaults=False):
    laps: _Positive = 2
    least_cars: _Positive = 5
    stock_car: Annotated[tuple[_Positive, ...], Meta(min_length=6, max_length=6)] = (
        6,
        3,
        3,
        3,
        3,
        2,
    )
    least_per_part: _Positive = 1
    slow_gears: Annotated[int, Meta(ge=0, le=2)] = 2
    pit_lane_gear: _Gear = 4
    pit_die: RepairDie = "gear4"
    wreck_die: RepairDie = "d20"
    repair_price: _Positive = 5
    most_banked: _Count = 4
    wreck_price: _Positive = 20
    reroll_xp: _Count = 5
    redo_xp: _Count = 10
    races: _Positive = 12
    discards: _Count = 2
    first_discard: _Positive = 11
    finisher_xp: _Count = 2
    starter_xp: _Count = 1
    offer_chances: Annotated[tuple[_Count, ...], Meta(min_length=1, max_length=99)] = (16, 8, 4, 2)
    prizes: Annotated[tuple[_Count, ...], Meta(max_length=99)] = (10, 6, 3)
    regulars_prize: _Count = 1
    champions_races: _Positive = 12


class Placing(Term, frozen=True):
    """A driver's result in a race. One without a place did not start."""

    driver: str
    place: int | None = None
    finished: bool = False
    xp_spent: int = 0


def race_label(season: int, race: int) -> str:
    return f"{season}/{race}"
