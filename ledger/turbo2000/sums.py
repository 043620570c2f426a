"""Do a round's money, parts and points add up?

Deciding a round again repeats any bug in the rules. So this is a second set of books, which uses
none of their code: it works out what each fact of the round should cost, move or score, and sets
that against the payments, awards and the state that the round ended in.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from events.base import Event
from events.turbo2000 import deals, drivers, master, race, teams, workshop
from events.turbo2000.money import MoneyPaid, account_holder
from events.turbo2000.terms import KINDS, split_part
from ledger.core.game import Discrepancy
from projections.turbo2000.state import State

# The subject, the team or name, and the reason, part or championship.
Key = tuple[str, str, str]


def discrepancies(before: State, events: Sequence[Event], after: State) -> Iterator[Discrepancy]:
    books = _Books(before, events)
    for index, event in enumerate(events):
        if (book := _ENTRIES.get(type(event))) is not None:
            books.index = index
            book(books, event)
    yield from books.close(after)


def _nth(table: Sequence[int], rank: int) -> int:
    return table[rank - 1] if rank <= len(table) else 0


class _Books:
    def __init__(self, before: State, events: Sequence[Event]) -> None:
        self.before, self.rules, self.events, self.index = before, before.rules, events, 0
        self.opening = not before.open_round
        self.cash = {name: team.cash for name, team in before.teams.items()}
        self.stock = {name: defaultdict(int, team.stock) for name, team in before.teams.items()}
        self.eternal = dict(before.eternal)
        self.points = {name: Counter(table) for name, table in before.points.items()}
        self.entries: dict[str, race.EntryAccepted] = {}
        self.due: dict[Key, int] = defaultdict(int)
        self.booked: dict[Key, int] = defaultdict(int)
        self.places: dict[Key, int] = {}
        self.faults: list[Discrepancy] = []
        for team in before.teams:
            self.owe("money", team, "sponsor_money", self.rules.sponsor_money)
        for driver in before.drivers.values():
            if contract := driver.contracts.get(before.year):
                self.owe("money", contract.team, "salary", -contract.salary)

    def owe(self, subject: str, name: str, detail: str, amount: int) -> None:
        self.due[key := (subject, name, detail)] += amount
        self.places.setdefault(key, self.index)

    def book(self, subject: str, name: str, detail: str, amount: int) -> None:
        self.booked[key := (subject, name, detail)] += amount
        self.places[key] = self.index

    def same(self, what: str, expected: object, found: object) -> None:
        if expected != found:
            self.faults.append(Discrepancy(self.index, what, expected, found))

    def move(self, team: str, part: str, quantity: int) -> None:
        self.stock[team][part] += quantity

    def close(self, after: State) -> Iterator[Discrepancy]:
        for key, index in self.places.items():
            if self.due[key] != self.booked[key] and not self.opening:
                yield Discrepancy(index, " ".join(key), self.due[key], self.booked[key])
        for name in self.cash.keys() | after.teams.keys():
            team = after.teams.get(name)
            held = {part: n for part, n in self.stock.get(name, {}).items() if n}
            self.same(f"money {name}", self.cash.get(name), team.cash if team else 0)
            self.same(f"parts {name}", held, team.stock if team else {})
        self.same("points eternal", self.eternal, after.eternal)
        self.same("points", {name: dict(+own) for name, own in self.points.items()}, after.points)
        yield from self.faults

    def paid(self, event: MoneyPaid) -> None:
        self.same("money", max(1, event.amount), event.amount)
        for account, amount in ((event.payer, -event.amount), (event.payee, event.amount)):
            if team := account_holder(account):
                if event.reason == "account_closed":
                    self.owe("money", team, event.reason, -self.cash[team])
                elif isinstance(order := self.events[event.cause or 0], master.MoneyCorrection):
                    self.owe("money", team, "correction", order.amount)
                self.cash[team] += amount
                self.book("money", team, event.reason, amount)

    def joined(self, event: teams.TeamJoined) -> None:
        self.cash[event.team], self.stock[event.team] = 0, defaultdict(int)
        self.eternal[event.team] = event.eternal
        self.owe("money", event.team, "opening_cash", self.rules.starting_cash)
        self.owe("money", event.team, "sponsor_money", self.rules.sponsor_money)

    def entered(self, event: race.EntryAccepted) -> None:
        self.entries[event.driver] = event
        self.owe("parts", event.team, "tyres used", 1)
        self.same(
            f"points {event.driver}", min(sum(event.points), event.performance), sum(event.points)
        )

    def finished(self, event: race.CarFinished) -> None:
        entry = self.entries[event.driver]
        self.owe(
            "money", entry.team, "place_money", _nth(self.before.race.place_money, event.place)
        )
        self.owe("points", event.driver, "F", _nth(self.rules.driver_points, event.place))
        for kind, part in zip(KINDS, (entry.chassis, entry.engine, entry.tyres), strict=True):
            if (maker := split_part(part).maker) in self.cash:
                self.owe("points", maker, kind, _nth(self.rules.maker_points, event.place))

    def bonus(self, event: race.BonusWon) -> None:
        prizes = [
            bonus.money[event.rank - 1]
            for bonus in self.before.race.bonuses
            if (bonus.kind, bonus.section) == (event.kind, event.section)
            and event.rank <= len(bonus.money)
        ]
        # A race may announce the same bonus twice, and then either prize will do.
        amount = event.prize if event.prize in prizes else min(prizes, default=0)
        self.owe("money", self.entries[event.driver].team, f"bonus_{event.kind.lower()}", amount)

    def scored(self, event: teams.PointsScored) -> None:
        self.book("points", event.name, event.championship, event.points)
        self.points[event.championship][event.name] += event.points
        team = self.entries[event.name].team if event.championship == "F" else event.name
        self.eternal[team] += event.points

    def corrected(self, event: teams.PointsCorrected) -> None:
        table = self.eternal if event.championship == "eternal" else self.points[event.championship]
        table[event.name] += event.points
        self.same(f"points {event.name}", max(0, table[event.name]), table[event.name])

    def carried_over(self, event: teams.PointsCarriedOver) -> None:
        self.points[event.championship][event.name] += event.points

    def ranked(self, event: teams.ChampionshipRanked) -> None:
        self.same(f"points {event.name}", self.points[event.championship][event.name], event.points)
        if event.team:
            prize = _nth(self.rules.championship_money, event.rank)
            self.owe("money", event.team, "championship_money", prize)

    def year_closed(self, _: teams.ChampionshipsClosed) -> None:
        self.points = {name: Counter() for name in self.points}

    def rated(self, event: drivers.DriverRated) -> None:
        if event.reason == "accident" and not event.rating:
            contract = self.before.drivers[event.driver].contracts[self.before.year]
            self.owe("money", contract.team, "salary", contract.salary)

    def trained(self, event: drivers.TrainingWon) -> None:
        self.owe("money", event.team, "training", -event.amount)

    def worn(self, event: workshop.PartWorn) -> None:
        part = split_part(event.part)
        self.move(event.team, event.part, -1)
        self.book("parts", event.team, "tyres used", part.kind == "R" and not event.worn)
        if event.worn:
            rating = min(part.rating - 1, split_part(event.worn).rating)
            self.same(f"parts {event.team}", str(part._replace(rating=rating)), event.worn)
            self.move(event.team, event.worn, 1)

    def granted(self, event: workshop.PartsGranted) -> None:
        self.move(event.team, event.part, event.quantity)

    def removed(self, event: workshop.PartsEvent) -> None:
        self.move(event.team, event.part, -event.quantity)

    def built(self, event: workshop.PartsBuilt) -> None:
        cost = self.rules.cost(split_part(event.part).kind)
        self.move(event.team, event.part, event.quantity)
        self.owe("money", event.team, "building", -event.quantity * cost)

    def maintained(self, event: workshop.MaintenanceCharged) -> None:
        held = sum(n for p, n in self.stock[event.team].items() if split_part(p).kind == event.kind)
        self.owe("money", event.team, "maintenance", -held * self.rules.maintenance(event.kind))

    def development_started(self, event: workshop.DevelopmentStarted) -> None:
        self.owe("money", event.team, "development", -self.rules.first_development_cost)

    def development_advanced(self, event: workshop.DevelopmentAdvanced) -> None:
        self.owe("money", event.team, "development", -self.rules.development_roll_cost)

    def struck(self, event: deals.DealStruck) -> None:
        self.owe("parts", event.seller, f"to {event.buyer}", event.quantity)

    def delivered(self, event: deals.PartsDelivered) -> None:
        self.move(event.seller, event.part, -event.quantity)
        self.move(event.buyer, event.part, event.quantity)
        self._settle(event, "deal", event.quantity * event.price)

    def failed(self, event: deals.DeliveryFailed) -> None:
        penalty = self.rules.penalty(split_part(event.part).kind)
        self._settle(event, "penalty", -event.quantity * penalty)

    def _settle(self, trade: deals.Trade, reason: str, to_seller: int) -> None:
        self.book("parts", trade.seller, f"to {trade.buyer}", trade.quantity)
        self.owe("money", trade.seller, reason, to_seller)
        self.owe("money", trade.buyer, reason, -to_seller)

    def interest(self, event: teams.InterestCharged) -> None:
        unit = self.rules.money_unit
        exact_hundredths = -self.cash[event.team] * self.rules.interest_percent
        units = (exact_hundredths + 100 * unit - 1) // (100 * unit)
        self.owe("money", event.team, "interest", -units * unit)


_ENTRIES: dict[type[Event], Callable[[_Books, Any], None]] = {
    MoneyPaid: _Books.paid,
    teams.TeamJoined: _Books.joined,
    teams.PointsScored: _Books.scored,
    teams.PointsCorrected: _Books.corrected,
    teams.PointsCarriedOver: _Books.carried_over,
    teams.ChampionshipRanked: _Books.ranked,
    teams.ChampionshipsClosed: _Books.year_closed,
    teams.InterestCharged: _Books.interest,
    race.EntryAccepted: _Books.entered,
    race.CarFinished: _Books.finished,
    race.BonusWon: _Books.bonus,
    drivers.DriverRated: _Books.rated,
    drivers.TrainingWon: _Books.trained,
    workshop.PartWorn: _Books.worn,
    workshop.PartsGranted: _Books.granted,
    workshop.PartsTaken: _Books.removed,
    workshop.PartsScrapped: _Books.removed,
    workshop.PartsBuilt: _Books.built,
    workshop.MaintenanceCharged: _Books.maintained,
    workshop.DevelopmentStarted: _Books.development_started,
    workshop.DevelopmentAdvanced: _Books.development_advanced,
    deals.DealStruck: _Books.struck,
    deals.PartsDelivered: _Books.delivered,
    deals.DeliveryFailed: _Books.failed,
}
