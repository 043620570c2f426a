"""Who starts in a practice race, and how it goes for a player's own cars."""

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

# It records nothing of the game, so that every race starts from the same state.
_FORGETFUL = Fold(State)


class Outing(NamedTuple):
    """One car's race. `wear` is the loss of each rating, and `wear_cost` its value in DM."""

    qualified: bool
    retired: bool
    place: int | None
    money: int
    wear: dict[Championship, int]
    wear_cost: int
    destroyed_parts: int


class PracticeTrack:
    def __init__(self, state: State, replacements: Replacements) -> None:
        self._state, self._replacements = state, replacements

    def _referee(self, state: State, entries: Sequence[EntryAccepted], run: int) -> Referee:
        dice = Dice(b"practice %d" % run)
        return Referee(RoundInPlay(_FORGETFUL, state, entries, dice, self._replacements))

    def latest_entries(self, but: Container[str]) -> list[EntryAccepted]:
        """Those of all teams but these, refitted by T45. Void ones are left out."""
        referee = self._referee(self._state, (), 0)
        drivers = self._state.drivers_by_team(self._state.year)
        for team in self._state.teams.values():
            reseated = replace(team, latest_entries=_reseated(team, drivers[team.name]))
            for order in entered_again(self._state, reseated) if team.name not in but else ():
                referee.admit(Line(0, team, order))
        return [car.entry for car in accept_entries(referee, ())]

    def outings(
        self, own: Sequence[EntryAccepted], rivals: Sequence[EntryAccepted], runs: int
    ) -> Iterator[list[Outing]]:
        """Dice go by the run and the driver's name, so two plans meet the same luck."""
        state, entries = self._state, [*own, *rivals]
        drivers = {entry.driver: state.drivers[entry.driver] for entry in entries}
        teams = {entry.team: state.teams[entry.team] for entry in entries}
        state = replace(state, drivers=drivers, teams=teams)
        for run in range(runs):
            yield _race(self._referee(state, entries, run), entries, len(own))


def _reseated(team: Team, drivers: Sequence[Driver]) -> list[EntryAccepted]:
    """A driver who has left gives his seat to the best without one, or a new year has no field."""
    signed, seated = {own.name for own in drivers}, {own.driver for own in team.latest_entries}
    by_rating = sorted(drivers, key=lambda driver: -driver.rating)
    spare = (driver.name for driver in by_rating if driver.name not in seated)
    return [
        entry if entry.driver in signed else replace(entry, driver=next(spare, entry.driver))
        for entry in team.latest_entries
    ]


def _race(referee: Referee, entries: Sequence[EntryAccepted], own: int) -> list[Outing]:
    cars = [fresh_car(entry, index) for index, entry in enumerate(entries)]
    ratings = {car: dict(car.ratings) for car in cars[:own]}
    result = run_race(referee, cars)
    pay_prizes(referee, result)
    grid = {placing.car for placing in result.grid}
    places = {placing.car: place for place, placing in enumerate(result.finishers, 1)}
    money: Counter[str] = Counter()
    retired = set()
    for event in referee.in_play.events:
        if type(event) is MoneyPaid:
            money[event.subject] += event.amount
        elif type(event) is CarRetired:
            retired.add(event.driver)
    return [
        Outing(
            car in grid,
            car.driver in retired,
            places.get(car),
            money[car.driver],
            {kind: rating - car.ratings[kind] for kind, rating in before.items()},
            wear_cost(before, car.ratings, referee.rules),
            destroyed_parts=[car.ratings["W"], car.ratings["M"]].count(0),
        )
        for car, before in ratings.items()
    ]
