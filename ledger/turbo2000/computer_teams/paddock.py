"""What the computer teams know about the game."""

from collections.abc import Iterable

from events.turbo2000.deals import DealPosted, Side
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.terms import Kind, split_round
from projections.turbo2000.state import Driver, State
from projections.turbo2000.wording import TurboWording


class Paddock:
    """Holds what every team can read in the gazette. It is looked up once for all of them."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.say = TurboWording(state.lang)
        self.year, race_number = split_round(state.open_round)
        # The races of this year that follow the open one.
        self.races_left = state.rules.rounds_per_year - race_number
        years = (self.year, self.year + 1)
        self._drivers_by_team = {year: state.drivers_by_team(year) for year in years}
        self._free_drivers = {year: best_first(state.free_drivers(year)) for year in years}
        self._deals: list[DealPosted] = []
        for team in state.teams.values():
            self._deals += team.deals

    def drivers_of(self, team: str, year: int) -> list[Driver]:
        """Returns the drivers that a team has signed for this year or the next."""
        return self._drivers_by_team[year].get(team, [])

    def free_drivers(self, year: int) -> list[Driver]:
        """Returns the drivers without a contract for this year or the next, best first."""
        return self._free_drivers[year]

    def posted_deals(self, side: Side, kind: Kind, except_team: str) -> list[DealPosted]:
        """Returns the other teams' offers, or their requests, for one kind of part."""
        return [
            deal
            for deal in self._deals
            if deal.side == side and deal.kind == kind and deal.team != except_team
        ]


def best_first(drivers: Iterable[Driver]) -> list[Driver]:
    return sorted(drivers, key=lambda driver: -driver.rating)


def round_down(amount: float, rules: HouseRules) -> int:
    """Rounds an amount of money down to a multiple of the smallest unit that the rules allow."""
    return int(amount) // rules.money_unit * rules.money_unit
