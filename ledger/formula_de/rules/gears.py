"""FD1, FD2 and FD21: choosing a gear and rolling its die."""

from typing import Literal

from events.formula_de import actions, race
from events.formula_de.terms import Part
from ledger.formula_de.rules.damage import roll_check
from ledger.formula_de.rules.dice import D20, GEAR_DICE, is_top_roll
from ledger.formula_de.rules.turns import (
    Ref,
    begin_turn,
    car_named,
    require_human,
    require_start,
    require_status,
)
from ledger.formula_de.rules.weather import note_roll
from ledger.tabletop.rules import require
from projections.formula_de.state.model import Car, State

_DOWNSHIFT: tuple[Part, ...] = ("gearbox", "brakes", "engine")
_STARTS: dict[int, Literal["stall", "flying"]] = {1: "stall", 20: "flying"}
_FLYING_START = 4
_RULE_OF_PAYMENT: dict[race.Purpose, str] = {
    "shift": "FD2",
    "brake": "FD3",
    "block": "FD3",
    "slipstream": "FD6",
    "redline": "FD15",
}


def pay(referee: Ref, car: Car, part: Part, amount: int, purpose: race.Purpose) -> None:
    """Takes wear points that a driver chooses to pay. He cannot give up his last engine point."""
    rule = _RULE_OF_PAYMENT[purpose]
    has = car.wear[part]
    kept = 1 if part == "engine" else 0
    require(
        has - amount >= kept,
        rule,
        "cannot_pay",
        car=car.name,
        part=part,
        needs=amount + kept,
        has=has,
    )
    referee.record(race.WearPaid(car.name, part, amount, has - amount, purpose, rule=rule))


def skid_of(state: State, car: Car, gear: int) -> int:
    """Returns how many spaces a car skids on in this gear (FD14)."""
    slow = gear <= state.rules.slow_gears
    if not state.race.wet:
        return 0
    if car.tyres == "wet":
        return 0 if slow else 1
    return gear if slow else 3


def drive(referee: Ref, action: actions.Drive) -> None:
    take_turn(referee, car_named(referee.state, action.car, "FD1"), action.gear)


def take_turn(referee: Ref, car: Car, gear: int, start_roll: int | None = None) -> None:
    """Shifts into a gear and rolls its die. A car's first turn begins with the start roll.

    `start_roll` stands when only the gear die is rolled again.
    """
    state = referee.state
    name = car.name
    limit = referee.state.rules.pit_lane_gear
    require_human(car)
    require_status(car, "FD1", "racing")
    begin_turn(referee, car, "gear")
    require(gear in GEAR_DICE, "FD1", "no_such_gear")
    require(car.gear or gear == 1, "FD4" if car.started else "FD1", "first_gear", car=name)
    down = car.gear - gear
    require(-1 <= down <= 1 + len(_DOWNSHIFT), "FD2", "shift", car=name, now=car.gear, gear=gear)
    require(not car.in_pit_lane or gear <= limit, "FD16", "lane_limit", car=name, limit=limit)
    if not car.started:
        roll = start_roll or referee.roll(D20, "start", name, "FD1")
        start = _STARTS.get(roll)
        spaces = _FLYING_START if start == "flying" else 0
        referee.record(race.StartChecked(name, roll, start or "normal", spaces, rule="FD1"))
        if start:
            return
    for part in _DOWNSHIFT[: max(0, down - 1)]:
        pay(referee, car, part, 1, "shift")
    roll = referee.roll(GEAR_DICE[gear], "gear", name, "FD1")
    referee.record(race.GearRolled(name, gear, roll, skid_of(state, car, gear), rule="FD1"))
    note_roll(referee, name, gear, roll)
    if is_top_roll(gear, roll):
        roll_check(referee, car, "engine", 3 if state.race.sky == "rain" else 4)


def drive_npc(referee: Ref, action: actions.DriveNpc) -> None:
    require_start(referee.state)
    on_track = referee.state.race
    npcs = [car for car in (*on_track.to_move, *on_track.running) if car.npc]
    require(npcs, "FD21", "no_npc")
    car = car_named(referee.state, action.car, "FD21") if action.car else npcs[0]
    require(car.npc, "FD21", "is.human", car=car.name)
    require_status(car, "FD21", "racing")
    require(action.distance is None or action.distance > 0, "FD21", "at_least_one")
    begin_turn(referee, car, "npc")
    gear = on_track.track.last_gear
    roll = referee.roll(GEAR_DICE[gear], "gear", car.name, "FD21")
    referee.record(
        race.NpcMoved(car.name, gear, roll, min(roll, action.distance or roll), rule="FD21")
    )
    note_roll(referee, car.name, gear, roll)
