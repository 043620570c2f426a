"""T11 and T12: what the dice do to a car."""

from typing import Literal

from events.turbo2000.house_rules import HouseRules, Mishap
from events.turbo2000.race import EngineWorn, RiskChecked
from events.turbo2000.terms import QUALIFYING, Championship
from ledger.turbo2000.rules.entries import Car
from ledger.turbo2000.rules.referee import Referee

# What each mishap takes off a rating; None takes all of it.
_DAMAGE: dict[Mishap, dict[Championship, int | None]] = {
    "Box": {},
    "M": {"M": 1},
    "Dreher": {},
    "Reifenschaden": {"R": None},
    "W": {"W": 1},
    "MMM": {"M": 3},
    "Motorschaden": {"M": None},
    "WWW": {"W": 3},
    "Wagenschaden": {"W": None},
    "Totalschaden": {"W": None, "M": None},
    "Unfall": {"W": None, "M": None, "F": 1},
}


def damaged_ratings(mishap: Mishap, ratings: dict[Championship, int]) -> dict[Championship, int]:
    """Returns the ratings that a mishap changes, as they stand afterwards."""
    return {
        kind: 0 if loss is None else max(0, ratings[kind] - loss)
        for kind, loss in _DAMAGE[mishap].items()
    }


def points_after(rules: HouseRules, mishap: Mishap, points: int) -> int:
    if mishap == "Box":
        return points - points * rules.box_loss_percent // 100
    return 0 if mishap == "Dreher" else points


def wear_engine(referee: Referee, car: Car, stage: Literal["qualifying", "start"]) -> None:
    """T11: rolls until a die reaches the boost. Each die below it takes 1 off the engine."""
    boost = car.entry.boost
    stream = f"{stage}/engine/{car.driver}"
    loss = 0
    while referee.roll(stream, "T11", car.index) < boost:
        loss += 1
    rating = max(0, car.ratings["M"] - loss)
    last_die = referee.in_play.latest
    worn = referee.record(
        EngineWorn(car.driver, stage, boost, loss, rating, rule="T11", cause=last_die)
    )
    change_ratings(car, {"M": rating}, worn)


def check_risk(referee: Referee, car: Car, section: int) -> int:
    """T12: rolls for a mishap, and applies it to the car.

    It leaves the stage's points in `car.points`, and returns the index of the check's event.
    """
    table = referee.rules.risk_table
    risk = car.entry.risk + referee.race.added_risk_in(section)
    stage = "qualifying" if section == QUALIFYING else f"section/{section}"
    stream = f"{stage}/risk/{car.driver}"
    count = 0
    while count < len(table) and referee.roll(stream, "T12", car.index) < risk:
        count += 1
    mishap = table[count - 1] if count else None
    planned = car.entry.points[section]
    car.points = points_after(referee.rules, mishap, planned) if mishap else planned
    ratings = damaged_ratings(mishap, car.ratings) if mishap else {}
    outcome = (count, car.points, mishap, ratings, planned - car.points)
    check = referee.record(
        RiskChecked(car.driver, section, risk, *outcome, rule="T12", cause=referee.in_play.latest)
    )
    if ratings:
        change_ratings(car, ratings, check)
    return check


def broken_parts(car: Car) -> tuple[Championship, ...]:
    return tuple(kind for kind, rating in car.ratings.items() if rating <= 0)


def change_ratings(car: Car, ratings: dict[Championship, int], event: int) -> None:
    # A retirement is put down to the first event that broke something.
    if min(car.ratings.values()) > 0:
        car.latest = event
    car.ratings.update(ratings)
