"""T16, T17 and T40: drivers come, are paid, and go."""

from typing import Literal

from events.names import name_key
from events.turbo2000.drivers import (
    BidLapsed,
    ContractEnded,
    DriverArrived,
    DriverLeft,
    DriverRated,
)
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import D10, DRIVERS, Grounds, Referee
from projections.turbo2000.state import Driver

# A new driver's name is one roll on each of these.
_SYLLABLES = (
    ("B", "C", "D", "F", "H", "L", "M", "R", "T", "V"),
    ("ald", "arn", "ast", "ell", "erv", "ind", "olt", "orn", "ov", "und"),
    ("ani", "ard", "ay", "ek", "ero", "esco", "ez", "ier", "ing", "sen"),
)
_TRIES_BEFORE_DOUBLE_NAME = 5

RatingReason = Literal["accident", "points", "no_points", "training", "correction"]
_RULE_OF_RATING: dict[RatingReason, str] = {
    "accident": "T16",
    "points": "T22",
    "no_points": "T22",
    "training": "T43",
    "correction": "T41",
}


@Step
def pay_salaries(referee: Referee) -> None:
    """T17: charges each team the salaries of this year's drivers."""
    for driver in referee.state.drivers.values():
        if contract := driver.contracts.get(referee.round.year):
            referee.charge(
                contract.team,
                DRIVERS,
                contract.salary,
                "salary",
                Grounds("T17", subject=driver.name),
            )


def change_rating(
    referee: Referee, driver: Driver, rating: int, reason: RatingReason, cause: int | None = None
) -> None:
    """Gives a driver a new rating. T16: at 0 or less, he leaves the game."""
    points = referee.state.points["F"][driver.name] if reason == "points" else None
    rule = _RULE_OF_RATING[reason]
    rated = referee.record(
        DriverRated(
            driver.name, driver.rating, max(0, rating), reason, points, rule=rule, cause=cause
        )
    )
    if rating <= 0:
        dismiss(referee, driver, "worn_out", "T16", rated)


def dismiss(
    referee: Referee, driver: Driver, reason: Literal["worn_out", "removed"], rule: str, cause: int
) -> None:
    """T16: a driver leaves the game. His contracts and the bid for him lapse."""
    for contract in list(driver.contracts.values()):
        terms = (driver.name, contract.team, contract.year, contract.salary)
        referee.record(ContractEnded(*terms, "driver_left", rule=rule, cause=cause))
    if bid := driver.published_bid:
        referee.record(
            BidLapsed(driver.name, bid.team, bid.year, bid.salary, rule=rule, cause=cause)
        )
    referee.record(DriverLeft(driver.name, reason, rule=rule, cause=cause))


@Step
def bring_in_new_drivers(referee: Referee) -> None:
    """T40: rolls up new drivers, until enough are free for the next round."""
    state = referee.state
    rules = referee.rules
    missing = rules.free_drivers - len(state.free_drivers(referee.next_round.year))
    if missing <= 0:
        return
    # A new name must not hide an old one that sheets give by its surname (T44).
    taken = {*state.driver_names, *(key.rpartition(" ")[2] for key in state.driver_names)}
    lowest = rules.new_driver_min_rating
    highest = rules.new_driver_max_rating
    for k in range(1, missing + 1):
        stream = f"driver/new/{k}"
        rating = lowest + _roll_below(referee, stream, highest - lowest + 1)
        name = _invent_name(referee, stream, taken)
        taken.add(name_key(name))
        referee.record(DriverArrived(name, rating, rule="T40", cause=referee.in_play.latest))


def _roll_below(referee: Referee, stream: str, choices: int) -> int:
    """Rolls a number below `choices`, each equally likely, with as many d10 as that takes."""
    dice = len(str(choices - 1))
    share: int = D10**dice // choices
    while True:
        number = int("".join(str(referee.roll(stream, "T40", None)) for _ in range(dice)))
        if number // share < choices:
            return number // share


def _invent_name(referee: Referee, stream: str, taken: set[str]) -> str:
    prefix = ""
    while True:
        for _ in range(_TRIES_BEFORE_DOUBLE_NAME):
            name = prefix + "".join(part[referee.roll(stream, "T40", None)] for part in _SYLLABLES)
            if name_key(name) not in taken:
                return name
        prefix = f"{name}-"
