"""FD11 to FD13, FD18 and FD19: checks, elimination, and getting a wreck going again."""

from events.formula_de import race
from events.formula_de.terms import Check, Part, Wear
from ledger.formula_de.rules.dice import D20, die_named, gear_of
from ledger.formula_de.rules.turns import Ref, begin_turn
from ledger.tabletop.rules import at_least
from projections.formula_de.state.model import Car

_ROADWORTHY: Wear = {"tyres": 0, "body": 1, "engine": 1, "suspension": 1}
_CHECKS: dict[Check, tuple[str, Part, race.Ruin]] = {
    "engine": ("FD11", "engine", "engine"),
    "collision": ("FD12", "body", "body"),
    "suspension": ("FD13", "suspension", "suspension"),
}


def roll_check(referee: Ref, car: Car, check: Check, limit: int, other: str = "") -> None:
    rule, part, ruin = _CHECKS[check]
    roll = referee.roll(D20, check, car.name, rule, at_least(limit + 1))
    damaged = roll <= limit
    left = car.wear[part] - 1 if damaged else car.wear[part]
    referee.record(
        race.CheckRolled(car.name, check, roll, limit, part, damaged, left, other, rule=rule)
    )
    assess(referee, car, ruin)


def assess(referee: Ref, car: Car, by: race.Ruin) -> None:
    """Brings a car's debt into line with what it lacks to be roadworthy."""
    halted = car.halted or by in ("stops", "blocked")
    missing = sum(max(0, least - car.wear[part]) for part, least in _ROADWORTHY.items())
    if halted:
        missing += 1
    debt = car.debt + (missing - car.missing) * referee.state.rules.wreck_price
    if missing == car.missing:
        return
    if not car.missing:
        referee.record(race.CarEliminated(car.name, by, missing, debt, rule="FD18"))
    elif missing:
        referee.record(race.DebtChanged(car.name, missing, debt, halted, rule="FD19"))
    else:
        referee.record(race.CarReprieved(car.name, rule="FD20"))


def work_on_wreck(referee: Ref, car: Car) -> None:
    begin_turn(referee, car, "wreck")
    die = referee.state.rules.wreck_die
    roll = referee.roll(die_named(die), "repair", car.name, "FD19")
    debt = max(0, car.debt - roll)
    wasted = max(0, roll - car.debt)
    referee.record(race.WreckWorkedOn(car.name, roll, debt, wasted, gear_of(die), rule="FD19"))
    if not debt:
        wear = {part: max(left, _ROADWORTHY.get(part, 0)) for part, left in car.wear.items()}
        referee.record(race.CarRecovered(car.name, wear, rule="FD19"))
