"""Checks that a round's money, parts and points add up.

Deciding a round again repeats any bug in the rules. So this is a second set of books, which uses
none of their code: it works out what each fact of the round should cost, move or score, and sets
that against the payments, awards and the state that the round ended in.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from events.base import Event
from events.turbo2000 import deals, drivers, master, race, teams, workshop
from events.turbo2000.money import MoneyPaid, account_holder
from events.turbo2000.terms import KINDS, split_part
from ledger.core.game_checks import Discrepancy
from projections.turbo2000.state import State

# What is counted, for whom, and why: ("money", "Ford", "salary"), or ("points", "Jones", "F").
# It is a bare tuple because one is made for nearly every event.
_Tally = tuple[str, str, str]


def discrepancies(before: State, events: Sequence[Event], after: State) -> Iterator[Discrepancy]:
    """Yields whatever does not add up in a round that led from `before` to `after`."""
    books = _Books(before, events)
    for index, event in enumerate(events):
        enter_in_books = _BOOKKEEPING.get(type(event))
        if enter_in_books is not None:
            books.index = index
            enter_in_books(books, event)
    yield from books.close(after)


def _award_for(rank: int, awards: Sequence[int]) -> int:
    """Returns the money or the points that a rank wins, which is 0 beyond the end of the list."""
    return awards[rank - 1] if rank <= len(awards) else 0


class _Books:
    """Keeps the second set of books for one round.

    Each tally has two sides. A fact, such as a car's finish, says what is due. A payment or an
    award says what was booked. At the end of the round, the two must be equal.
    """

    def __init__(self, before: State, events: Sequence[Event]) -> None:
        self.before = before
        self.rules = before.rules
        self.events = events
        # The index of the event that is being entered.
        self.index = 0

        # What the state should hold, after the events so far.
        self.cash = {name: team.cash for name, team in before.teams.items()}
        self.stock = {name: defaultdict(int, team.stock) for name, team in before.teams.items()}
        self.eternal = dict(before.eternal)
        self.points = {name: Counter(table) for name, table in before.points.items()}
        self.entry_of_driver: dict[str, race.EntryAccepted] = {}

        self.due: dict[_Tally, int] = defaultdict(int)
        self.booked: dict[_Tally, int] = defaultdict(int)
        # The event to blame for a wrong tally: its last booking, or else the first fact.
        self.index_to_blame: dict[_Tally, int] = {}
        self.mismatches: list[Discrepancy] = []

        for team in before.teams:
            self.expect("money", team, "sponsor_money", self.rules.sponsor_money)
        for driver in before.drivers.values():
            if contract := driver.contracts.get(before.year):
                self.expect("money", contract.team, "salary", -contract.salary)

    def expect(self, counted: str, holder: str, reason: str, amount: int) -> None:
        """Adds an amount to what the facts say is due, such as ("money", "Ford", "salary").

        Money that a team must pay is negative.
        """
        tally = (counted, holder, reason)
        self.due[tally] += amount
        self.index_to_blame.setdefault(tally, self.index)

    def book(self, counted: str, holder: str, reason: str, amount: int) -> None:
        """Adds to what was in fact paid, delivered or awarded on a tally."""
        tally = (counted, holder, reason)
        self.booked[tally] += amount
        self.index_to_blame[tally] = self.index

    def compare(self, what: str, expected: object, found: object) -> None:
        """Notes a discrepancy at the current event, unless the two values are equal."""
        if expected != found:
            self.mismatches.append(Discrepancy(self.index, what, expected, found))

    def add_to_stock(self, team: str, part: str, quantity: int) -> None:
        self.stock[team][part] += quantity

    def close(self, after: State) -> Iterator[Discrepancy]:
        """Yields a discrepancy wherever the amount booked is not the amount due.

        Then it yields those noted along the way, and those between the books and `after`.
        """
        # A setup may give a team any cash or points, so nothing is due in the opening round.
        is_opening = not self.before.open_round
        if not is_opening:
            for tally, index in self.index_to_blame.items():
                if self.due[tally] != self.booked[tally]:
                    yield Discrepancy(index, " ".join(tally), self.due[tally], self.booked[tally])
        self._compare_with_state(after)
        yield from self.mismatches

    def _compare_with_state(self, after: State) -> None:
        """Compares the books' cash, stock and points with the state that the round ended in."""
        for name in self.cash.keys() | after.teams.keys():
            # A team that has withdrawn is not in the state, and must have left nothing behind.
            team = after.teams.get(name)
            stock = _without_zeros(self.stock.get(name, {}))
            self.compare(f"money {name}", self.cash.get(name), team.cash if team else 0)
            self.compare(f"parts {name}", stock, team.stock if team else {})
        self.compare("points eternal", self.eternal, after.eternal)
        # A Counter's unary plus keeps only those who have points.
        points = {championship: dict(+table) for championship, table in self.points.items()}
        self.compare("points", points, after.points)

    # Money

    def on_money_paid(self, event: MoneyPaid) -> None:
        """Books a payment for its payer and its payee, where these are teams."""
        # No payment may be less than 1.
        self.compare("money", max(1, event.amount), event.amount)
        for account, amount in ((event.payer, -event.amount), (event.payee, event.amount)):
            team = account_holder(account)
            if not team:
                continue
            # These two payments follow from no fact, so what is due is worked out here.
            if event.reason == "account_closed":
                self.expect("money", team, event.reason, -self.cash[team])
            elif isinstance(cause := self.events[event.cause or 0], master.MoneyCorrection):
                self.expect("money", team, "correction", cause.amount)
            self.cash[team] += amount
            self.book("money", team, event.reason, amount)

    def on_team_joined(self, event: teams.TeamJoined) -> None:
        """Opens a new team's books, and expects its starting cash and its sponsor's money."""
        self.cash[event.team] = 0
        self.stock[event.team] = defaultdict(int)
        self.eternal[event.team] = event.eternal
        self.expect("money", event.team, "opening_cash", self.rules.starting_cash)
        self.expect("money", event.team, "sponsor_money", self.rules.sponsor_money)

    def on_interest_charged(self, event: teams.InterestCharged) -> None:
        """Expects the interest on a team's debt, rounded up to a whole unit of money."""
        unit = self.rules.money_unit
        debt = -self.cash[event.team]
        # Counting in hundredths of a DM keeps this exact.
        interest_in_hundredths = debt * self.rules.interest_percent
        unit_in_hundredths = 100 * unit
        units = (interest_in_hundredths + unit_in_hundredths - 1) // unit_in_hundredths
        self.expect("money", event.team, "interest", -units * unit)

    # The race

    def on_entry_accepted(self, event: race.EntryAccepted) -> None:
        """Expects a car to use up a set of tyres, and to spend no more points than it has."""
        self.entry_of_driver[event.driver] = event
        self.expect("parts", event.team, "tyres used", 1)
        spent = sum(event.points)
        self.compare(f"points {event.driver}", min(spent, event.performance), spent)

    def on_car_finished(self, event: race.CarFinished) -> None:
        """Expects place money for the team, and points for the driver and the parts' makers."""
        entry = self.entry_of_driver[event.driver]
        place_money = _award_for(event.place, self.before.race.place_money)
        self.expect("money", entry.team, "place_money", place_money)
        self.expect("points", event.driver, "F", _award_for(event.place, self.rules.driver_points))
        for kind, part in zip(KINDS, (entry.chassis, entry.engine, entry.tyres), strict=True):
            maker = split_part(part).maker
            maker_is_a_team = maker in self.cash
            if maker_is_a_team:
                self.expect("points", maker, kind, _award_for(event.place, self.rules.maker_points))

    def on_bonus_won(self, event: race.BonusWon) -> None:
        """Expects the prize that the race has announced for this bonus and rank."""
        prizes = []
        for bonus in self.before.race.bonuses:
            is_this_bonus = bonus.kind == event.kind and bonus.section == event.section
            if is_this_bonus and event.rank <= len(bonus.money):
                prizes.append(bonus.money[event.rank - 1])
        # A race may announce the same bonus twice, and then either prize will do.
        amount = event.prize if event.prize in prizes else min(prizes, default=0)
        team = self.entry_of_driver[event.driver].team
        self.expect("money", team, f"bonus_{event.kind.lower()}", amount)

    def on_driver_rated(self, event: drivers.DriverRated) -> None:
        """Expects no salary for a driver whose rating an accident has brought down to 0.

        Every salary is entered as due when the books are opened, so this cancels his.
        """
        if event.reason == "accident" and not event.rating:
            contract = self.before.drivers[event.driver].contracts[self.before.year]
            self.expect("money", contract.team, "salary", contract.salary)

    def on_training_won(self, event: drivers.TrainingWon) -> None:
        self.expect("money", event.team, "training", -event.amount)

    # Championships

    def on_points_scored(self, event: teams.PointsScored) -> None:
        """Books points in their championship, and in the eternal table for the scorer's team."""
        self.book("points", event.name, event.championship, event.points)
        self.points[event.championship][event.name] += event.points
        scorer_is_a_driver = event.championship == "F"
        team = self.entry_of_driver[event.name].team if scorer_is_a_driver else event.name
        self.eternal[team] += event.points

    def on_points_corrected(self, event: teams.PointsCorrected) -> None:
        """Applies the game master's correction, which may not leave a score below 0."""
        table = self.eternal if event.championship == "eternal" else self.points[event.championship]
        table[event.name] += event.points
        self.compare(f"points {event.name}", max(0, table[event.name]), table[event.name])

    def on_points_carried_over(self, event: teams.PointsCarriedOver) -> None:
        self.points[event.championship][event.name] += event.points

    def on_championship_ranked(self, event: teams.ChampionshipRanked) -> None:
        """Checks a final score, and expects the prize for its rank."""
        points = self.points[event.championship][event.name]
        self.compare(f"points {event.name}", points, event.points)
        if event.team:
            prize = _award_for(event.rank, self.rules.championship_money)
            self.expect("money", event.team, "championship_money", prize)

    def on_championships_closed(self, _: teams.ChampionshipsClosed) -> None:
        self.points = {championship: Counter() for championship in self.points}

    # The workshop

    def on_part_worn(self, event: workshop.PartWorn) -> None:
        """Takes a part out of stock, and puts in what is left of it, if anything."""
        part = split_part(event.part)
        self.add_to_stock(event.team, event.part, -1)
        is_used_up_tyres = part.kind == "R" and not event.worn
        self.book("parts", event.team, "tyres used", 1 if is_used_up_tyres else 0)
        if event.worn:
            # What is left must be the same part, with a lower rating.
            rating = min(part.rating - 1, split_part(event.worn).rating)
            self.compare(f"parts {event.team}", str(part._replace(rating=rating)), event.worn)
            self.add_to_stock(event.team, event.worn, 1)

    def on_parts_granted(self, event: workshop.PartsGranted) -> None:
        self.add_to_stock(event.team, event.part, event.quantity)

    def on_parts_removed(self, event: workshop.PartsEvent) -> None:
        self.add_to_stock(event.team, event.part, -event.quantity)

    def on_parts_built(self, event: workshop.PartsBuilt) -> None:
        cost = self.rules.cost(split_part(event.part).kind)
        self.add_to_stock(event.team, event.part, event.quantity)
        self.expect("money", event.team, "building", -event.quantity * cost)

    def on_maintenance_charged(self, event: workshop.MaintenanceCharged) -> None:
        """Expects maintenance for every part of that kind in the team's stock."""
        stock = self.stock[event.team]
        parts_held = sum(stock[part] for part in stock if split_part(part).kind == event.kind)
        cost = parts_held * self.rules.maintenance(event.kind)
        self.expect("money", event.team, "maintenance", -cost)

    def on_development_started(self, event: workshop.DevelopmentStarted) -> None:
        self.expect("money", event.team, "development", -self.rules.first_development_cost)

    def on_development_advanced(self, event: workshop.DevelopmentAdvanced) -> None:
        self.expect("money", event.team, "development", -self.rules.development_roll_cost)

    # Deals

    def on_deal_struck(self, event: deals.DealStruck) -> None:
        """Expects every part of a deal to be either delivered or paid for with a penalty."""
        self.expect("parts", event.seller, f"to {event.buyer}", event.quantity)

    def on_parts_delivered(self, event: deals.PartsDelivered) -> None:
        self.add_to_stock(event.seller, event.part, -event.quantity)
        self.add_to_stock(event.buyer, event.part, event.quantity)
        self._settle(event, "deal", to_seller=event.quantity * event.price)

    def on_delivery_failed(self, event: deals.DeliveryFailed) -> None:
        penalty = self.rules.penalty(split_part(event.part).kind)
        self._settle(event, "penalty", to_seller=-event.quantity * penalty)

    def _settle(self, trade: deals.Trade, reason: str, to_seller: int) -> None:
        """Books a deal's parts as no longer owed, and expects `to_seller` to be paid for them.

        The buyer pays the seller. A negative sum is a penalty, which the seller pays.
        """
        self.book("parts", trade.seller, f"to {trade.buyer}", trade.quantity)
        self.expect("money", trade.seller, reason, to_seller)
        self.expect("money", trade.buyer, reason, -to_seller)


def _without_zeros(stock: Mapping[str, int]) -> dict[str, int]:
    return {part: quantity for part, quantity in stock.items() if quantity != 0}


_BOOKKEEPING: dict[type[Event], Callable[[_Books, Any], None]] = {
    MoneyPaid: _Books.on_money_paid,
    teams.TeamJoined: _Books.on_team_joined,
    teams.InterestCharged: _Books.on_interest_charged,
    race.EntryAccepted: _Books.on_entry_accepted,
    race.CarFinished: _Books.on_car_finished,
    race.BonusWon: _Books.on_bonus_won,
    drivers.DriverRated: _Books.on_driver_rated,
    drivers.TrainingWon: _Books.on_training_won,
    teams.PointsScored: _Books.on_points_scored,
    teams.PointsCorrected: _Books.on_points_corrected,
    teams.PointsCarriedOver: _Books.on_points_carried_over,
    teams.ChampionshipRanked: _Books.on_championship_ranked,
    teams.ChampionshipsClosed: _Books.on_championships_closed,
    workshop.PartWorn: _Books.on_part_worn,
    workshop.PartsGranted: _Books.on_parts_granted,
    workshop.PartsTaken: _Books.on_parts_removed,
    workshop.PartsScrapped: _Books.on_parts_removed,
    workshop.PartsBuilt: _Books.on_parts_built,
    workshop.MaintenanceCharged: _Books.on_maintenance_charged,
    workshop.DevelopmentStarted: _Books.on_development_started,
    workshop.DevelopmentAdvanced: _Books.on_development_advanced,
    deals.DealStruck: _Books.on_deal_struck,
    deals.PartsDelivered: _Books.on_parts_delivered,
    deals.DeliveryFailed: _Books.on_delivery_failed,
}
