"""Who starts in a practice race, and how it goes for the player's cars."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from events.turbo2000.money import MoneyPaid
from events.turbo2000.race import CarRetired, EntryAccepted
from events.turbo2000.terms import Championship
from ledger.core.dice import Dice
from ledger.core.round_in_play import RoundInPlay
from ledger.core.steps import Replacements
from ledger.turbo2000.practice.wear import wear_cost
from ledger.turbo2000.rules.entries import accept_entries, fresh_car
from ledger.turbo2000.rules.prizes import pay_prizes
from ledger.turbo2000.rules.race import run_race
from ledger.turbo2000.rules.referee import Line, Referee
from ledger.turbo2000.rules.standing_orders import entered_again
from projections.core.fold import Fold
from projections.turbo2000.state import Driver, State, Team

# This fold has no recorders for the game's events, so every race starts from the same state.
_FOLD_WITHOUT_EFFECT = Fold(State)


class CarResult(NamedTuple):
    """How one race went for one car."""

    qualified: bool
    retired: bool
    # None if the car did not finish.
    place: int | None
    money: int
    # The points that each rating lost.
    wear: dict[Championship, int]
    # What that wear is worth in DM.
    wear_cost: int
    destroyed_parts: int

    @property
    def balance(self) -> int:
        return self.money - self.wear_cost


class PracticeTrack:
    """Runs the open round's race as often as wanted, and leaves the state as it is."""

    def __init__(self, state: State, replacements: Replacements) -> None:
        self.state = state
        self._replacements = replacements

    def latest_entries(self, except_teams: Container[str]) -> list[EntryAccepted]:
        """Returns the latest race entries of all teams but `except_teams`, to serve as rivals.

        Each is fitted by T45 to the parts that its team has today, or left out if that fails.
        """
        referee = self._referee(self.state, entries=(), run=0)
        drivers = self.state.drivers_by_team(self.state.year)
        for team in self.state.teams.values():
            if team.name in except_teams:
                continue
            entries = _entries_with_current_drivers(team, drivers[team.name])
            for order in entered_again(self.state, replace(team, latest_entries=entries)):
                referee.admit(Line(index=0, team=team, order=order))
        return [car.entry for car in accept_entries(referee, trainees=())]

    def races(
        self, plan: Sequence[EntryAccepted], rivals: Sequence[EntryAccepted], runs: int
    ) -> Iterator[list[CarResult]]:
        """Runs the race `runs` times, and yields the results of the plan's cars in each.

        A plan is the entries that the player wants to try. The dice depend on the number of the run
        and the driver's name, so two plans have the same luck.
        """
        entries = [*plan, *rivals]
        drivers = {entry.driver: self.state.drivers[entry.driver] for entry in entries}
        teams = {entry.team: self.state.teams[entry.team] for entry in entries}
        state = replace(self.state, drivers=drivers, teams=teams)
        for run in range(runs):
            yield _run_one_race(self._referee(state, entries, run), entries, len(plan))

    def _referee(self, state: State, entries: Sequence[EntryAccepted], run: int) -> Referee:
        """Returns a referee whose dice are seeded by `run`, and whose events change no state."""
        dice = Dice(b"practice %d" % run)
        return Referee(RoundInPlay(_FOLD_WITHOUT_EFFECT, state, entries, dice, self._replacements))


def _entries_with_current_drivers(team: Team, drivers: Sequence[Driver]) -> list[EntryAccepted]:
    """Returns a team's latest entries, with its best spare drivers in place of those who left.

    Without this, the first race of a year would have hardly any rivals.
    """
    signed = {driver.name for driver in drivers}
    seated = {entry.driver for entry in team.latest_entries}
    best_first = sorted(drivers, key=lambda driver: -driver.rating)
    spare_drivers = [driver.name for driver in best_first if driver.name not in seated]
    entries = []
    for entry in team.latest_entries:
        if entry.driver not in signed and spare_drivers:
            entries.append(replace(entry, driver=spare_drivers.pop(0)))
        else:
            entries.append(entry)
    return entries


def _run_one_race(
    referee: Referee, entries: Sequence[EntryAccepted], cars_in_plan: int
) -> list[CarResult]:
    """Runs a race, and returns the results of the plan's cars, which come first in `entries`."""
    cars = [fresh_car(entry, index) for index, entry in enumerate(entries)]
    ratings_at_start = {car: dict(car.ratings) for car in cars[:cars_in_plan]}
    race = run_race(referee, cars)
    pay_prizes(referee, race)
    grid = {placing.car for placing in race.grid}
    places = {placing.car: place for place, placing in enumerate(race.finishers, start=1)}
    money_by_driver: Counter[str] = Counter()
    retired_drivers = set()
    for event in referee.in_play.events:
        if type(event) is MoneyPaid:
            money_by_driver[event.subject] += event.amount
        elif type(event) is CarRetired:
            retired_drivers.add(event.driver)
    return [
        CarResult(
            qualified=car in grid,
            retired=car.driver in retired_drivers,
            place=places.get(car),
            money=money_by_driver[car.driver],
            wear={kind: rating - car.ratings[kind] for kind, rating in before.items()},
            wear_cost=wear_cost(before, car.ratings, referee.rules),
            # A chassis (W) or an engine (M) is destroyed when its rating is down to 0.
            destroyed_parts=[car.ratings["W"], car.ratings["M"]].count(0),
        )
        for car, before in ratings_at_start.items()
    ]
