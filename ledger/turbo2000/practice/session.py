"""A practice: one plan, or two on the same dice, raced many times against the rest of the field.

A plan is the entries that a player thinks of sending.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from events.turbo2000.orders import EntryOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.terms import Kind
from ledger.core.progress import Progress
from ledger.turbo2000.practice.estimates import Estimate, Figures, Measure, Sample, mean
from ledger.turbo2000.practice.races import CarResult, PracticeTrack
from ledger.turbo2000.practice.wear import point_prices
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State

MAX_RUNS = 100_000


class PracticeRequest(NamedTuple):
    """What a player wants to try. A made-up rival takes the place of its team's latest entries."""

    plans: Sequence[Sequence[EntryAccepted]]
    made_up_rivals: Sequence[EntryAccepted]
    runs: int


class Rival(Struct):
    """A car that the plans raced against. `sheet` is its entry sheet as text."""

    team: str
    driver: str
    performance: int
    made_up: bool
    sheet: str


class Prospects(Struct):
    """What a plan can expect of one race: for each of its cars, and then for all together."""

    cars: list[Figures]
    money: Estimate
    wear_cost: Estimate
    # The money less the cost of wear.
    balance: Estimate
    destroyed_parts: Estimate
    injuries: Estimate


class Practice(Struct):
    """All that a practice has found."""

    round: str
    race: str
    runs: int
    rivals: list[Rival]
    plans: list[Prospects]
    # The second plan less the first, or None with one plan. Its cars are those that are in both.
    difference: Prospects | None
    # What the loss of one rating point is taken to cost.
    point_prices: dict[Kind, int]


class _PlanResults(NamedTuple):
    """How a plan has fared. Each race has a result for each driver, in the order of `drivers`."""

    drivers: list[str]
    races: list[list[CarResult]]

    def of_driver(self, driver: str) -> list[CarResult]:
        position = self.drivers.index(driver)
        return [race[position] for race in self.races]

    def totals(self, measure: Measure) -> list[float]:
        """Adds a figure up over the cars, for each race."""
        return [sum(measure(result) for result in race) for race in self.races]


def run_practice(
    track: PracticeTrack, request: PracticeRequest, say: Wording, progress: Progress
) -> Practice:
    """Races each plan against the same rivals, and estimates what it can expect."""
    _check_request(request, say)
    state = track.state
    teams_with_sheets = _teams_in(*request.plans, request.made_up_rivals)
    rivals = [*request.made_up_rivals, *track.latest_entries(except_teams=teams_with_sheets)]
    results = _race_plans(track, request, rivals, progress)
    most_starters = len(rivals) + max(len(plan) for plan in request.plans)
    last_place = min(state.race.grid, most_starters)
    return Practice(
        round=state.open_round,
        race=state.race.name,
        runs=request.runs,
        rivals=[_rival(entry, state, made_up=entry in request.made_up_rivals) for entry in rivals],
        plans=[_prospects(plan_results, last_place) for plan_results in results],
        difference=_difference(results[0], results[1], last_place) if len(results) > 1 else None,
        point_prices=point_prices(state.rules),
    )


def _check_request(request: PracticeRequest, say: Wording) -> None:
    """Refuses too few or too many runs, plans of different teams, and a team as its own rival."""
    if not 2 <= request.runs <= MAX_RUNS:
        raise say.refusal("practice.runs", limit=MAX_RUNS)
    teams = _teams_in(*request.plans)
    if any(_teams_in(plan) != teams for plan in request.plans):
        raise say.refusal("practice.two_teams", teams=sorted(teams)).remedied_by("rival")
    for rival in request.made_up_rivals:
        if rival.team in teams:
            raise say.refusal("practice.own_rival", team=rival.team)


def _teams_in(*lists_of_entries: Sequence[EntryAccepted]) -> set[str]:
    return {entry.team for entry in chain(*lists_of_entries)}


def _race_plans(
    track: PracticeTrack, request: PracticeRequest, rivals: list[EntryAccepted], progress: Progress
) -> list[_PlanResults]:
    """Runs all the races of each plan, and reports the progress after each race."""
    races_in_all = len(request.plans) * request.runs
    races_done = 0
    results = []
    for plan in request.plans:
        races = []
        for race in track.races(plan, rivals, request.runs):
            races.append(race)
            races_done += 1
            progress.report("racing", races_done, races_in_all)
        results.append(_PlanResults([entry.driver for entry in plan], races))
    return results


def _rival(entry: EntryAccepted, state: State, made_up: bool) -> Rival:
    """Describes a rival's car, with an entry sheet that a player can copy and change."""
    parts = (entry.chassis, entry.engine, entry.tyres)
    order = EntryOrder(*parts, entry.driver, entry.boost, entry.daring, entry.points)
    heading = ["RENNMELDEBLATT", f"RENNSTALL: {entry.team}", f"RENNEN: {state.open_round}"]
    sheet = "\n".join([*heading, *order_lines(order), ""])
    return Rival(entry.team, entry.driver, entry.performance, made_up, sheet)


def _prospects(results: _PlanResults, last_place: int) -> Prospects:
    """Estimates what one plan can expect."""
    cars = [
        Sample(results.of_driver(driver)).figures(driver, last_place) for driver in results.drivers
    ]
    return _with_team_totals(cars, results.totals)


def _difference(first: _PlanResults, second: _PlanResults, last_place: int) -> Prospects:
    """Estimates what the second plan gains over the first."""
    cars = []
    for driver in second.drivers:
        if driver in first.drivers:
            sample = Sample(second.of_driver(driver), baseline=first.of_driver(driver))
            cars.append(sample.figures(driver, last_place))

    def gains(measure: Measure) -> list[float]:
        pairs = zip(first.totals(measure), second.totals(measure), strict=True)
        return [in_second - in_first for in_first, in_second in pairs]

    return _with_team_totals(cars, gains)


def _with_team_totals(cars: list[Figures], per_race: Callable[[Measure], list[float]]) -> Prospects:
    """Returns the cars' figures together with those of the whole team.

    `per_race` takes a measure, such as prize money, and returns the team's value in each race.
    """
    return Prospects(
        cars,
        money=mean(per_race(lambda result: result.money)),
        wear_cost=mean(per_race(lambda result: result.wear_cost)),
        balance=mean(per_race(lambda result: result.balance)),
        destroyed_parts=mean(per_race(lambda result: result.destroyed_parts)),
        # F is the driver, so the points that F has lost are injuries.
        injuries=mean(per_race(lambda result: result.wear["F"])),
    )
