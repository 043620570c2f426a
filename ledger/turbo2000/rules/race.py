"""T13 to T16: qualifying, the start, the sections, and what is left of the cars."""

from dataclasses import dataclass, field
from typing import NamedTuple

from events.turbo2000.race import (
    CarFinished,
    CarHeldUp,
    CarNotQualified,
    CarOvertook,
    CarQualified,
    CarRetired,
    ChassisWorn,
    SectionCompleted,
)
from events.turbo2000.terms import KINDS, QUALIFYING, Kind, Part, split_part
from events.turbo2000.workshop import PartWorn
from ledger.core.steps import Step
from ledger.turbo2000.rules.drivers import change_rating
from ledger.turbo2000.rules.entries import Car
from ledger.turbo2000.rules.hazards import broken_parts, change_ratings, check_risk, wear_engine
from ledger.turbo2000.rules.referee import Claim, Referee


class Placing(NamedTuple):
    """A car in some order, with the event that put it there and the distance that it gained."""

    car: Car
    event: int
    gain: int = 0


@dataclass
class Result:
    grid: list[Placing]
    sections: dict[int, list[Placing]] = field(default_factory=dict)
    finishers: list[Placing] = field(default_factory=list)


@Step
def run_race(referee: Referee, cars: list[Car]) -> Result:
    result = Result(_qualify(referee, cars))
    running = result.grid
    for placing in running:
        _start(referee, placing)
    for section in range(1, referee.race.sections + 1):
        running = result.sections[section] = _run_section(referee, running, section)
    for place, (car, event, _) in enumerate(running, 1):
        finish = CarFinished(car.driver, place, car.distance, rule="T16", cause=event)
        result.finishers.append(Placing(car, referee.record(finish)))
    return result


def _qualify(referee: Referee, cars: list[Car]) -> list[Placing]:
    """T13: runs the qualifying, and returns the grid."""
    running = []
    for car in cars:
        wear_engine(referee, car, "qualifying")
        check = check_risk(referee, car, QUALIFYING)
        if not _retires(referee, car, QUALIFYING, "T13"):
            running.append(Placing(car, check))
    order = referee.by_lot(
        running,
        "lot/grid",
        "T13",
        lambda placing: Claim(placing.car.points, placing.car.driver, placing.event),
    )
    grid = []
    size = referee.race.grid
    for position, (car, check, _) in enumerate(order, 1):
        facts = (car.driver, position, car.points)
        if position <= size:
            grid.append(Placing(car, referee.record(CarQualified(*facts, rule="T13", cause=check))))
        else:
            referee.record(CarNotQualified(*facts, size, rule="T13", cause=check))
    return grid


def _start(referee: Referee, placing: Placing) -> None:
    """T14: wears a car's chassis and engine at the start."""
    car = placing.car
    loss = referee.rules.start_wear
    rating = max(0, car.ratings["W"] - loss)
    worn = referee.record(ChassisWorn(car.driver, loss, rating, rule="T14", cause=placing.event))
    change_ratings(car, {"W": rating}, worn)
    wear_engine(referee, car, "start")


def _retires(referee: Referee, car: Car, section: int, rule: str) -> bool:
    if broken := broken_parts(car):
        car.latest = referee.record(
            CarRetired(car.driver, section, broken, rule=rule, cause=car.latest)
        )
    return bool(broken)


def _run_section(referee: Referee, running: list[Placing], section: int) -> list[Placing]:
    """T15: checks each car's risk, moves the cars, and returns their order after the section."""
    checks: dict[Car, int] = {}
    for car, _, _ in running:
        check = check_risk(referee, car, section)
        if not _retires(referee, car, section, "T15"):
            checks[car] = check
    before = {car: car.distance for car in checks}
    # Cars move front to back, so each has only cars ahead of it that have moved already.
    moved: list[Car] = []
    for car, check in checks.items():
        moved.insert(len(moved) - _move(referee, car, moved, section, check), car)
    order = []
    for position, car in enumerate(moved, 1):
        gain = car.distance - before[car]
        completed = SectionCompleted(
            car.driver, section, position, car.distance, gain, rule="T15", cause=checks[car]
        )
        order.append(Placing(car, referee.record(completed), gain))
    return order


def _move(referee: Referee, car: Car, ahead: list[Car], section: int, check: int) -> int:
    """Spends a car's points, and returns how many cars it passed."""
    costs = referee.race.overtaking_in(section)
    points = car.points
    passed = 0
    for rival in reversed(ahead):
        gap = rival.distance - car.distance
        if points < gap:
            break
        points -= gap
        car.distance = rival.distance
        cost = costs[passed] if passed < len(costs) else None
        meeting = (car.driver, section, rival.driver, gap, car.distance)
        if cost is None or points < cost:
            referee.record(CarHeldUp(*meeting, points, cost, rule="T15", cause=check))
            return passed
        points -= cost
        passed += 1
        referee.record(CarOvertook(*meeting, cost, points, rule="T15", cause=check))
    car.distance += points
    return passed


def surviving_part(car: Car, kind: Kind) -> str | None:
    """T16: returns what the race has left of one of a car's parts, or None if it is used up."""
    if kind == "R" or car.ratings[kind] <= 0:
        return None
    return str(Part(split_part(car.part(kind)).maker, kind, car.ratings[kind]))


@Step
def settle_wear(referee: Referee, cars: list[Car]) -> None:
    """T16: books what the race has done to each car's parts and driver."""
    for car in cars:
        for kind in KINDS:
            part = car.part(kind)
            worn = surviving_part(car, kind)
            if worn != part:
                referee.record(PartWorn(car.entry.team, part, worn, rule="T16", cause=car.index))
        if car.ratings["F"] != car.entry.driver_rating:
            driver = referee.state.drivers[car.driver]
            change_rating(referee, driver, car.ratings["F"], "accident", car.latest)
