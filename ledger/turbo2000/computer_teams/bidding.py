"""How a computer team bids for drivers."""

from random import Random

from events.turbo2000.orders import BidOrder
from ledger.turbo2000.computer_teams.paddock import Paddock, round_down
from ledger.turbo2000.computer_teams.profiles import Profile
from projections.turbo2000.state import Driver

# A team bids for next year in this many rounds at the end of a year.
_ROUNDS_OF_BIDDING_AHEAD = 3
# A driver of up to this rating is worth the minimum salary, and each further point adds to it.
_ORDINARY_RATING = 9
_SALARY_PER_POINT = 4_000


class Bidder:
    """Writes one team's bids for one round."""

    def __init__(self, paddock: Paddock, profile: Profile, rng: Random) -> None:
        self._paddock = paddock
        self._rules = paddock.state.rules
        self._profile = profile
        self._rng = rng

    def bids(self) -> list[BidOrder]:
        """Returns bids for the team's empty seats of this year and, near its end, of the next."""
        bids = []
        if self._paddock.races_left > 0:
            bids += self._bids_for_this_year()
        if self._paddock.races_left < _ROUNDS_OF_BIDDING_AHEAD:
            bids += self._bids_for_next_year()
        return bids[: self._rules.contract_lines]

    def _bids_for_this_year(self) -> list[BidOrder]:
        year = self._paddock.year
        drivers = self._pick(self._paddock.free_drivers(year), self._empty_seats(year))
        return [self._bid_for(driver, year) for driver in drivers]

    def _bids_for_next_year(self) -> list[BidOrder]:
        """Returns bids for next year's empty seats, but only bids that beat the published one.

        A seat counts as filled while the team has the highest published bid for a driver.
        """
        year = self._paddock.year + 1
        empty_seats = self._empty_seats(year)
        candidates = []
        for driver in self._paddock.free_drivers(year):
            if driver.published_bid and driver.published_bid.team == self._profile.name:
                empty_seats -= 1
            else:
                candidates.append(driver)
        bids = []
        for driver in self._pick(candidates, empty_seats):
            bid = self._bid_for(driver, year)
            if driver.published_bid is None or bid.salary > driver.published_bid.salary:
                bids.append(bid)
        return bids

    def _empty_seats(self, year: int) -> int:
        return self._profile.cars - len(self._paddock.drivers_of(self._profile.name, year))

    def _pick(self, candidates: list[Driver], empty_seats: int) -> list[Driver]:
        """Picks a driver for each empty seat, at random among the first (and best) candidates."""
        if empty_seats <= 0:
            return []
        # The more teams there are, the longer the shortlist, so that not all bid for the same
        # drivers.
        shortlist = candidates[: 3 + len(self._paddock.state.teams) * 2 // 3]
        return self._rng.sample(shortlist, min(empty_seats, len(shortlist)))

    def _bid_for(self, driver: Driver, year: int) -> BidOrder:
        """Returns a bid of a little more than the driver is worth. A careless team bids double."""
        extra_points = max(0, driver.rating - _ORDINARY_RATING)
        worth = self._rules.minimum_salary + _SALARY_PER_POINT * extra_points
        markup = 2 if self._profile.careless else self._rng.uniform(1, 1.2)
        return BidOrder(driver.name, year, round_down(worth * markup, self._rules), driver.rating)
