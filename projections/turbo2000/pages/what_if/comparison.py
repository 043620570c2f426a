"""A round as it was, beside the same round with another entry."""

from collections import Counter
from typing import Any, NamedTuple, Self

from msgspec import Struct

from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.race import CarFinished, CarNotQualified, CarRetired, EntryAccepted
from events.turbo2000.teams import PointsScored
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.state import State


class Pair(Struct):
    """A figure as it really was, and as it would have been."""

    name: str
    real: int
    what_if: int


class Result(Struct):
    """How a car's race ended. `status` says why it has no place."""

    driver: str
    team: str
    place: int | None = None
    status: str = ""


class TeamGain(Struct):
    """How many more points, and how much more money, a team would have had."""

    team: str
    points: int
    money: int


class RoundOutcome(NamedTuple):
    """What a round has brought each team, and more about the one whose entry is tried."""

    team: str
    results: list[Result]
    # These two are by team. The points are the round's, and the cash is that after it.
    points: Counter[str]
    cash: dict[str, int]
    # By reason.
    payments: Counter[str]
    after: State

    @classmethod
    def of(cls, play: Play, after: State, team: str) -> Self:
        points: Counter[str] = Counter()
        for award in play.all(PointsScored):
            points[award.team] += award.points
        cash = {name: listed.cash for name, listed in after.teams.items()}
        return cls(team, _results(play), points, cash, _payments(play, team), after)


def _results(play: Play) -> list[Result]:
    """Lists the finishers, then those who retired, the latest first, then the non-qualifiers."""
    teams = {entry.driver: entry.team for entry in play.all(EntryAccepted)}
    results = [Result(car.driver, teams[car.driver], car.place) for car in play.all(CarFinished)]
    for retired in reversed(play.all(CarRetired)):
        results.append(Result(retired.driver, teams[retired.driver], status="retired"))
    for slow in play.all(CarNotQualified):
        results.append(Result(slow.driver, teams[slow.driver], status="not_qualified"))
    return results


def _payments(play: Play, team: str) -> Counter[str]:
    """Returns, by reason, what a team has received less what it has paid."""
    account = team_account(team)
    totals: Counter[str] = Counter()
    for payment in play.all(MoneyPaid):
        if payment.payee == account:
            totals[payment.reason] += payment.amount
        if payment.payer == account:
            totals[payment.reason] -= payment.amount
    return totals


def compared_rounds(real: RoundOutcome, what_if: RoundOutcome, say: Wording) -> dict[str, Any]:
    """Returns both results, the team's own points, money and wear, and what the others gain."""
    team = real.team
    payments = [
        Pair(_payment_title(reason, say), real.payments[reason], what_if.payments[reason])
        for reason in dict.fromkeys([*real.payments, *what_if.payments])
    ]
    cash = Pair(say("what_if.row.cash"), real.cash.get(team, 0), what_if.cash.get(team, 0))
    return {
        "results": {"real": real.results, "what_if": what_if.results},
        "points": Pair(say("what_if.row.points"), real.points[team], what_if.points[team]),
        "payments": [pair for pair in payments if pair.real != pair.what_if],
        "cash": cash,
        "parts_and_drivers": parts_and_drivers(real.after, what_if.after, team, say),
        "others": _gains_of_others(real, what_if),
    }


def _payment_title(reason: str, say: Wording) -> str:
    words = say(f"term.payment.{reason}")
    return words[:1].upper() + words[1:]


def parts_and_drivers(real: State, what_if: State, team: str, say: Wording) -> list[Pair]:
    """Returns how the team's stock, and the ratings of its drivers, differ between two states."""
    real_stock = _stock(real, team)
    what_if_stock = _stock(what_if, team)
    pairs = [
        Pair(say("what_if.row.stock", part=part), real_stock[part], what_if_stock[part])
        for part in sorted(real_stock.keys() | what_if_stock.keys())
        if real_stock[part] != what_if_stock[part]
    ]
    for driver in sorted(_drivers(real, team) | _drivers(what_if, team)):
        ratings = (_rating(real, driver), _rating(what_if, driver))
        if ratings[0] != ratings[1]:
            pairs.append(Pair(say("what_if.row.rating", driver=driver), *ratings))
    return pairs


def _stock(state: State, team: str) -> Counter[str]:
    return Counter(state.teams[team].stock if team in state.teams else {})


def _drivers(state: State, team: str) -> set[str]:
    return {name for name, driver in state.drivers.items() if driver.team_in(state.year) == team}


def _rating(state: State, driver: str) -> int:
    """Returns a driver's rating, or 0 if he has left the game."""
    return state.drivers[driver].rating if driver in state.drivers else 0


def _gains_of_others(real: RoundOutcome, what_if: RoundOutcome) -> list[TeamGain]:
    """Returns each other team that gains or loses, from the greatest gain to the greatest loss."""
    gains = []
    for team in dict.fromkeys([*real.cash, *real.points, *what_if.points]):
        points = what_if.points[team] - real.points[team]
        money = what_if.cash.get(team, 0) - real.cash.get(team, 0)
        if team != real.team and (points or money):
            gains.append(TeamGain(team, points, money))
    return sorted(gains, key=lambda gain: (-gain.points, -gain.money))
