"""How a computer team spends its money."""

from collections import Counter
from random import Random

from events.turbo2000.deals import DealPosted
from events.turbo2000.orders import (
    BidOrder,
    BuildOrder,
    BuyOrder,
    ContactOrder,
    DevelopOrder,
    EntryOrder,
    OfferOrder,
    Order,
    RequestOrder,
    ScrapOrder,
    SellOrder,
)
from events.turbo2000.terms import Kind, Part, split_part, split_round
from ledger.turbo2000.computer_teams.profiles import Profile
from ledger.turbo2000.computer_teams.racing import RACEWORTHY, best_parts, enter_cars
from projections.turbo2000.state import Driver, State, Team
from projections.turbo2000.wording import TurboWording

_RESERVE = 300_000
_BATCH: dict[Kind, int] = {"W": 1, "M": 3, "R": 10}


class Paddock:
    """What every team can read in the gazette, looked up once for all of them."""

    def __init__(self, state: State) -> None:
        self.state, self.say = state, TurboWording(state.lang)
        self.year, self.race = split_round(state.open_round)
        self.races_left = state.rules.rounds_per_year - self.race
        years = (self.year, self.year + 1)
        self.signed = {year: state.drivers_by_team(year) for year in years}
        self.free = {y: sorted(state.free_drivers(y), key=lambda d: -d.rating) for y in years}
        self.deals = [deal for team in state.teams.values() for deal in team.deals]


class Manager:
    def __init__(self, paddock: Paddock, profile: Profile, rng: Random) -> None:
        self.paddock, self.profile, self.rng = paddock, profile, rng
        self.rules = paddock.state.rules
        self.team = paddock.state.teams.get(
            profile.name, Team(profile.name, self.rules.starting_cash)
        )
        self.drivers = paddock.signed[paddock.year].get(profile.name, [])
        self.at_hand = Counter(self.team.stock)
        margin = self.rules.credit_limit if profile.careless else -_RESERVE
        requested = sum(d.quantity * d.price for d in self.team.deals if d.side == "request")
        self.budget = self.team.cash + margin - requested
        self.promised = {d.goods: d.quantity for d in self.team.deals if d.side == "offer"}
        self.deals: list[Order] = []

    def sheets(self) -> tuple[list[Order], list[Order]]:
        """The order sheet's lines, and the entries."""
        # What is on offer stays out of the race, which would wear it down.
        self.at_hand -= Counter(self.promised)
        entries = enter_cars(self.paddock.state, self.profile, self.at_hand, self.drivers, self.rng)
        raced = [entry for entry in entries if isinstance(entry, EntryOrder)]
        for kind in ("R", "M", "W"):
            if kind != self.profile.makes and self.team.name in self.paddock.state.teams:
                self._shop(kind, raced)
        workshop = self._make(self.profile.makes, raced) if self.profile.makes else []
        if self.profile.careless and raced:
            workshop += self._blunder(raced[0])
        advert = self.paddock.say(f"computer.contact.{self.profile.makes or 'racer'}")
        contact = [ContactOrder(advert)] if self.rng.random() < 0.08 else []
        deals = self.deals[: self.rules.deal_lines]
        return [*self._scrap(), *workshop, *deals, *contact, *self._bids()], entries

    def _round(self, amount: float) -> int:
        return int(amount) // self.rules.money_unit * self.rules.money_unit

    def _scrap(self) -> list[Order]:
        """Wrecks go at once, and whatever is surplus goes before maintenance is due."""
        if self.profile.careless:
            return []
        scrap = Counter(
            {p: n for p, n in self.at_hand.items() if split_part(p).rating < RACEWORTHY}
        )
        for kind in ("W", "M") if not self.paddock.races_left else ():
            scrap.update(map(str, best_parts(self.at_hand, kind)[1:]))
        return [ScrapOrder(part, quantity) for part, quantity in (+scrap).items()]

    def _blunder(self, entry: EntryOrder) -> list[Order]:
        """It offers tyres that it will have used up by then, or builds what it cannot."""
        luck, cost = self.rng.random(), self.rules.cost("R")
        if luck < 0.3:
            self.deals.append(
                OfferOrder(self.team.name, None, 2, self._round(cost / 2), entry.tyres)
            )
        return [BuildOrder("R", cost)] if luck > 0.85 else []

    def _shortfall(self, kind: Kind, raced: list[EntryOrder], level: int) -> int:
        """How many more it needs, where new parts have this rating."""
        ratings = [part.rating for part in best_parts(self.at_hand, kind)]
        if kind == "R":
            return max(0, 3 * self.profile.cars - len(ratings))
        ratings += [split_part(e.chassis if kind == "W" else e.engine).rating - 1 for e in raced]
        good_enough = max(RACEWORTHY + 1, level - (2 if self.profile.careless else 4))
        return max(0, self.profile.cars - sum(rating >= good_enough for rating in ratings))

    def _best_offer_seen(self, kind: Kind) -> DealPosted | None:
        others = (deal for deal in self.paddock.deals if deal.team != self.team.name)
        offers = [d for d in others if d.side == "offer" and d.kind == kind and d.price]
        seen = self.rng.sample(offers, min(len(offers), 3))
        return max(seen, key=lambda deal: deal.rating**2 / deal.price, default=None)

    def _shop(self, kind: Kind, raced: list[EntryOrder]) -> None:
        name, offer = self.team.name, self._best_offer_seen(kind)
        coming = sum(d.quantity for d in self.team.deals if d.side == "request" and d.kind == kind)
        wanted = self._shortfall(kind, raced, offer.rating if offer else 10) - coming
        # Without a car there is no income, so for what keeps it racing a team borrows.
        stranded = len(raced) < 1 or kind == "R"
        funds = self.budget + (
            self.rules.credit_limit if stranded and not self.profile.careless else 0
        )
        if offer and self.rng.random() < 0.85:
            premium = self.rng.choice((1.1, 1.3) if self.profile.careless else (1, 1, 1.05, 1.1))
            price = self._round(offer.price * premium)
            if (quantity := min(wanted, offer.quantity, funds // price)) > 0:
                self.deals.append(BuyOrder(name, offer.team, quantity, price, offer.goods))
                self.budget -= quantity * price
        else:
            price = self._round(self.rules.cost(kind) * 1.35)
            if (quantity := min(wanted, funds // price)) > 0:
                self.deals.append(RequestOrder(name, None, quantity, price, kind, 10))
                self.budget -= quantity * price

    def _make(self, kind: Kind, raced: list[EntryOrder]) -> list[Order]:
        rules, name = self.rules, self.team.name
        if kind not in self.team.development:
            return [DevelopOrder(kind, rules.first_development_cost)]
        cost, level = rules.cost(kind), self.team.development[kind].level
        product = str(Part(name, kind, level))
        # Nobody may want what is offered, so no more than one batch is ever built for stock.
        unbuilt = sum(max(0, n - self.team.stock.get(part, 0)) for part, n in self.promised.items())
        sold = self._answer_request(kind, level, product)
        needed = unbuilt + sold + self._shortfall(kind, raced, level)
        quantity = max(0, min(needed, (self.budget + rules.credit_limit) // cost))
        self.budget -= (quantity - sold) * cost
        orders: list[Order] = [BuildOrder(kind, quantity * cost)] if quantity else []
        self._offer(kind, product)
        rolls = min(self.budget // 6 // rules.development_roll_cost, self.rng.randint(1, 3))
        if rolls > 0:
            orders.append(DevelopOrder(kind, rolls * rules.development_roll_cost))
        return orders

    def _offer(self, kind: Kind, product: str) -> None:
        name, cost = self.team.name, self.rules.cost(kind)
        own = [part for part in best_parts(self.at_hand, kind) if part.maker == name]
        if own and own[0].rating >= split_part(product).rating - 1:
            part, quantity, markup = own[0], own.count(own[0]), self.rng.uniform(1, 1.15)
        elif not self.promised and self.budget + self.rules.credit_limit >= cost * _BATCH[kind]:
            part, quantity, markup = split_part(product), _BATCH[kind], self.rng.uniform(1.15, 1.3)
        else:
            return
        price = self._round(cost * (markup + 0.03 * (part.rating - 10)))
        self.deals.append(OfferOrder(name, None, quantity, price, str(part)))

    def _answer_request(self, kind: Kind, level: int, product: str) -> int:
        def suits(deal: DealPosted) -> bool:
            return deal.side == "request" and deal.kind == kind and deal.rating <= level

        requests = [
            deal for deal in self.paddock.deals if suits(deal) and deal.team != self.team.name
        ]
        if not requests or self.budget + self.rules.credit_limit < 2 * self.rules.cost(kind):
            return 0
        request = self.rng.choice(requests)
        price = self._round(request.price * self.rng.choice((0.9, 0.95, 1)))
        self.deals.append(SellOrder(self.team.name, request.team, request.quantity, price, product))
        return request.quantity

    def _bids(self) -> list[Order]:
        paddock, bids = self.paddock, []
        if paddock.races_left:
            missing = self.profile.cars - len(self.drivers)
            bids += self._bid_for(paddock.free[paddock.year], paddock.year, missing)
        if paddock.races_left < 3:
            year, name = paddock.year + 1, self.team.name
            free = paddock.free[year]
            leading = [d for d in free if d.published_bid and d.published_bid.team == name]
            missing = self.profile.cars - len(paddock.signed[year].get(name, [])) - len(leading)
            bids += self._bid_for([d for d in free if d not in leading], year, missing)
        return bids[: self.rules.contract_lines]

    def _bid_for(self, free: list[Driver], year: int, missing: int) -> list[Order]:
        # The more teams there are, the further down the list a bid must look to stand a chance.
        shortlist = free[: 3 + len(self.paddock.state.teams) * 2 // 3]
        bids: list[Order] = []
        for driver in self.rng.sample(shortlist, max(0, min(missing, len(shortlist)))):
            worth = self.rules.minimum_salary + 4_000 * max(0, driver.rating - 9)
            salary = self._round(worth * (2 if self.profile.careless else self.rng.uniform(1, 1.2)))
            rival = driver.published_bid if year > self.paddock.year else None
            if rival is None or salary > rival.salary:
                bids.append(BidOrder(driver.name, year, salary, driver.rating))
        return bids
