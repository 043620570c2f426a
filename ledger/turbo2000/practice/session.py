"""`pitbook practice`: one plan, or two on the same dice, against the rest of the field."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from events.errors import PitbookError
from events.turbo2000.orders import EntryOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.terms import Kind
from ledger.core.progress import Progress
from ledger.turbo2000.practice.estimates import Estimate, Figures, Measure, Sample, mean
from ledger.turbo2000.practice.races import Outing, PracticeTrack
from ledger.turbo2000.practice.wear import point_prices
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State

MAX_RUNS = 100_000


class Rival(Struct):
    team: str
    driver: str
    performance: int
    made_up: bool
    sheet: str


class Prospects(Struct):
    """All but `cars` is for the cars together, in one race. `balance` is money less wear."""

    cars: list[Figures]
    money: Estimate
    wear_cost: Estimate
    balance: Estimate
    destroyed_parts: Estimate
    injuries: Estimate


class Practice(Struct):
    """`difference` is the second plan less the first, for the drivers who are in both.

    `point_prices` has what the loss of one rating point is taken to cost.
    """

    round: str
    race: str
    runs: int
    rivals: list[Rival]
    plans: list[Prospects]
    difference: Prospects | None
    point_prices: dict[Kind, int]


class _Raced(NamedTuple):
    by_driver: dict[str, Sequence[Outing]]
    races: list[list[Outing]]

    def totals(self, measure: Measure) -> list[float]:
        """Adds a figure up over the cars, for each race."""
        return [sum(measure(outing) for outing in race) for race in self.races]


def practise(
    track: PracticeTrack,
    state: State,
    plans: Sequence[Sequence[EntryAccepted]],
    made_up: Sequence[EntryAccepted],
    runs: int,
    say: Wording,
    progress: Progress,
) -> Practice:
    if not 2 <= runs <= MAX_RUNS:
        raise PitbookError(say("practice.runs", limit=MAX_RUNS))
    own = {entry.team for plan in plans for entry in plan}
    if len({frozenset(entry.team for entry in plan) for plan in plans}) > 1:
        raise PitbookError(say("practice.two_teams", teams=sorted(own))).remedied_by("rival")
    if both := [entry.team for entry in made_up if entry.team in own]:
        raise PitbookError(say("practice.own_rival", team=both[0]))
    rivals = [*made_up, *track.latest_entries(but=own | {entry.team for entry in made_up})]
    raced: list[_Raced] = []
    for plan in plans:
        races = []
        for race in track.outings(plan, rivals, runs):
            races.append(race)
            progress.report("racing", len(raced) * runs + len(races), len(plans) * runs)
        by_driver = zip((entry.driver for entry in plan), zip(*races, strict=True), strict=True)
        raced.append(_Raced(dict(by_driver), races))
    places = min(state.race.grid, len(rivals) + max(map(len, plans)))
    return Practice(
        state.open_round,
        state.race.name,
        runs,
        [Rival(e.team, e.driver, e.performance, e in made_up, _sheet(e, state)) for e in rivals],
        [_prospects(own, places) for own in raced],
        _difference(raced[0], raced[1], places) if len(raced) > 1 else None,
        point_prices(state.rules),
    )


def _sheet(entry: EntryAccepted, state: State) -> str:
    parts = (entry.chassis, entry.engine, entry.tyres)
    order = EntryOrder(*parts, entry.driver, entry.boost, entry.daring, entry.points)
    heading = ["RENNMELDEBLATT", f"RENNSTALL: {entry.team}", f"RENNEN: {state.open_round}"]
    return "\n".join([*heading, *order_lines(order), ""])


def _prospects(raced: _Raced, places: int) -> Prospects:
    cars = [Sample(own).figures(driver, places) for driver, own in raced.by_driver.items()]
    return _with_totals(cars, raced.totals)


def _difference(first: _Raced, second: _Raced, places: int) -> Prospects:
    cars = [
        Sample(own, first.by_driver[driver]).figures(driver, places)
        for driver, own in second.by_driver.items()
        if driver in first.by_driver
    ]

    def gains(measure: Measure) -> list[float]:
        pairs = zip(first.totals(measure), second.totals(measure), strict=True)
        return [in_second - in_first for in_first, in_second in pairs]

    return _with_totals(cars, gains)


def _with_totals(cars: list[Figures], by_race: Callable[[Measure], list[float]]) -> Prospects:
    return Prospects(
        cars,
        money=mean(by_race(lambda outing: outing.money)),
        wear_cost=mean(by_race(lambda outing: outing.wear_cost)),
        balance=mean(by_race(lambda outing: outing.money - outing.wear_cost)),
        destroyed_parts=mean(by_race(lambda outing: outing.destroyed_parts)),
        injuries=mean(by_race(lambda outing: outing.wear["F"])),
    )
