"""How a computer team spends its money."""

from collections import Counter
from random import Random
from typing import NamedTuple

from events.turbo2000.deals import DealPosted
from events.turbo2000.orders import (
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
from events.turbo2000.terms import Kind, Part, split_part
from ledger.turbo2000.computer_teams.bidding import Bidder
from ledger.turbo2000.computer_teams.paddock import Paddock, round_down
from ledger.turbo2000.computer_teams.profiles import Profile
from ledger.turbo2000.computer_teams.racing import RACEWORTHY, best_parts, enter_cars
from projections.turbo2000.state import Team

# The cash that a careful team tries to keep.
_RESERVE = 300_000
# How many parts a maker offers before it has built them.
_BATCH: dict[Kind, int] = {"W": 1, "M": 3, "R": 10}
_SPARE_TYRES_PER_CAR = 3
# The rating of a maker's first parts, by the standard rules.
_STANDARD_RATING = 10
_OFFERS_COMPARED = 3

_CHANCE_TO_ADVERTISE = 0.08
_CHANCE_TO_ANSWER_OFFER = 0.85
_CHANCE_TO_OFFER_USED_TYRES = 0.3
_CHANCE_TO_BUILD_IN_VAIN = 0.15


class Move(NamedTuple):
    """What a team hands in: the lines of its order sheet, and an entry sheet for each driver."""

    orders: list[Order]
    entries: list[Order]


class Manager:
    """Decides one team's move for one round.

    Each decision draws on `rng`, so their order settles which campaign a seed plays.
    """

    def __init__(self, paddock: Paddock, profile: Profile, rng: Random) -> None:
        self._paddock = paddock
        self._profile = profile
        self._rng = rng
        self._rules = paddock.state.rules
        self._has_joined = profile.name in paddock.state.teams
        if self._has_joined:
            self._team = paddock.state.teams[profile.name]
        else:
            self._team = Team(profile.name, self._rules.starting_cash)
        self._open_requests = [deal for deal in self._team.deals if deal.side == "request"]
        self._on_offer = {
            deal.goods: deal.quantity for deal in self._team.deals if deal.side == "offer"
        }
        # What is on offer stays out of the race, which would wear it down.
        self._spare_parts = Counter(self._team.stock) - Counter(self._on_offer)
        self._budget = self._opening_budget()
        self._cars: list[EntryOrder] = []
        self._workshop_orders: list[Order] = []
        self._deal_orders: list[Order] = []

    def _opening_budget(self) -> int:
        """Returns what the team is willing to spend in this round.

        A careful team keeps a reserve. A careless one counts its credit as cash.
        """
        cost_of_requests = sum(deal.quantity * deal.price for deal in self._open_requests)
        free_cash = self._team.cash - cost_of_requests
        if self._profile.careless:
            return free_cash + self._rules.credit_limit
        return free_cash - _RESERVE

    @property
    def _budget_with_credit(self) -> int:
        return self._budget + self._rules.credit_limit

    def decide(self) -> Move:
        """Enters the cars, and then buys, builds and bids for the rounds to come."""
        paddock = self._paddock
        profile = self._profile
        drivers = paddock.drivers_of(profile.name, paddock.year)
        entries = enter_cars(paddock.state, profile, self._spare_parts, drivers, self._rng)
        self._cars = [entry for entry in entries if isinstance(entry, EntryOrder)]
        for kind in ("R", "M", "W"):
            if self._has_joined and kind != profile.makes:
                self._shop_for(kind)
        if profile.makes:
            self._run_workshop(profile.makes)
        if profile.careless and self._cars:
            self._maybe_blunder()
        orders = [
            *self._scrap_orders(),
            *self._workshop_orders,
            *self._deal_orders[: self._rules.deal_lines],
            *self._adverts(),
            *Bidder(paddock, profile, self._rng).bids(),
        ]
        return Move(orders, entries)

    def _scrap_orders(self) -> list[Order]:
        """Returns orders to scrap the spare parts that are too worn to race.

        At the end of a year, when maintenance is due, the team also scraps every spare chassis and
        engine but the best of each. A careless team scraps nothing.
        """
        if self._profile.careless:
            return []
        to_scrap: Counter[str] = Counter()
        for part, quantity in self._spare_parts.items():
            if split_part(part).rating < RACEWORTHY:
                to_scrap[part] = quantity
        if self._paddock.races_left == 0:
            for kind in ("W", "M"):
                all_but_the_best = best_parts(self._spare_parts, kind)[1:]
                to_scrap.update(str(part) for part in all_but_the_best)
        return [ScrapOrder(part, quantity) for part, quantity in to_scrap.items() if quantity > 0]

    def _adverts(self) -> list[Order]:
        """Returns one contact advert in a few random rounds, and otherwise an empty list."""
        if self._rng.random() >= _CHANCE_TO_ADVERTISE:
            return []
        topic = self._profile.makes or "racer"
        return [ContactOrder(self._paddock.say(f"computer.contact.{topic}"))]

    def _maybe_blunder(self) -> None:
        """Now and then adds a mistake to the orders, as a careless player would.

        It offers the tyres that its car will use up in this race, or orders tyres to be built
        whether or not the team can make them.
        """
        luck = self._rng.random()
        cost = self._rules.cost("R")
        if luck < _CHANCE_TO_OFFER_USED_TYRES:
            price = round_down(cost / 2, self._rules)
            tyres = self._cars[0].tyres
            self._deal_orders.append(OfferOrder(self._team.name, None, 2, price, tyres))
        elif luck > 1 - _CHANCE_TO_BUILD_IN_VAIN:
            self._workshop_orders.append(BuildOrder("R", cost))

    def _shortfall(self, kind: Kind, new_rating: int) -> int:
        """Returns how many more parts of a kind the team will need after this race.

        For tyres (R), it wants a few spare sets for each car. For a chassis (W) or an engine (M),
        it wants one for each car that is not far below `new_rating`, the rating of a new part.
        """
        ratings = [part.rating for part in best_parts(self._spare_parts, kind)]
        if kind == "R":
            return max(0, _SPARE_TYRES_PER_CAR * self._profile.cars - len(ratings))
        for car in self._cars:
            racing_part = car.chassis if kind == "W" else car.engine
            # The race is likely to cost it a point.
            ratings.append(split_part(racing_part).rating - 1)
        tolerance = 2 if self._profile.careless else 4
        lowest_acceptable = max(RACEWORTHY + 1, new_rating - tolerance)
        acceptable = [rating for rating in ratings if rating >= lowest_acceptable]
        return max(0, self._profile.cars - len(acceptable))

    # Buying

    def _shop_for(self, kind: Kind) -> None:
        """Orders the parts that the team lacks: mostly from an offer, or else by a request."""
        offer = self._pick_offer(kind)
        new_rating = offer.rating if offer else _STANDARD_RATING
        requested = sum(deal.quantity for deal in self._open_requests if deal.kind == kind)
        wanted = self._shortfall(kind, new_rating) - requested
        if offer and self._rng.random() < _CHANCE_TO_ANSWER_OFFER:
            self._answer_offer(offer, wanted)
        else:
            self._post_request(kind, wanted)

    def _pick_offer(self, kind: Kind) -> DealPosted | None:
        """Returns the best value for money among a few random offers, or None if there is none."""
        posted = self._paddock.posted_deals("offer", kind, except_team=self._team.name)
        offers = [offer for offer in posted if offer.price > 0]
        compared = self._rng.sample(offers, min(len(offers), _OFFERS_COMPARED))
        return max(compared, key=lambda offer: offer.rating**2 / offer.price, default=None)

    def _funds_for(self, kind: Kind) -> int:
        """Returns what the team will spend on a kind of part."""
        # Without a car there is no income, so a careful team borrows for what keeps it racing.
        is_vital = kind == "R" or not self._cars
        if is_vital and not self._profile.careless:
            return self._budget_with_credit
        return self._budget

    def _answer_offer(self, offer: DealPosted, wanted: int) -> None:
        """Orders up to `wanted` parts from an offer, at its price or more, as far as funds go."""
        markups = (1.1, 1.3) if self._profile.careless else (1, 1, 1.05, 1.1)
        price = round_down(offer.price * self._rng.choice(markups), self._rules)
        quantity = min(wanted, offer.quantity, self._funds_for(offer.kind) // price)
        if quantity > 0:
            order = BuyOrder(self._team.name, offer.team, quantity, price, offer.goods)
            self._deal_orders.append(order)
            self._budget -= quantity * price

    def _post_request(self, kind: Kind, wanted: int) -> None:
        """Asks all teams for standard parts, at a price that leaves their maker a good profit."""
        price = round_down(self._rules.cost(kind) * 1.35, self._rules)
        quantity = min(wanted, self._funds_for(kind) // price)
        if quantity > 0:
            order = RequestOrder(self._team.name, None, quantity, price, kind, _STANDARD_RATING)
            self._deal_orders.append(order)
            self._budget -= quantity * price

    # Making and selling

    def _run_workshop(self, kind: Kind) -> None:
        """Sells, builds and develops the kind of part that the team makes.

        A team that has not yet developed that kind only orders its first development.
        """
        if kind not in self._team.development:
            self._workshop_orders.append(DevelopOrder(kind, self._rules.first_development_cost))
            return
        product = Part(self._team.name, kind, self._team.development[kind].level)
        sold = self._answer_request(product)
        self._build(product, sold)
        self._post_offer(product)
        self._develop(kind)

    def _answer_request(self, product: Part) -> int:
        """Offers the product for a random request that it meets. Returns the number of parts."""
        posted = self._paddock.posted_deals("request", product.kind, except_team=self._team.name)
        requests = [request for request in posted if request.rating <= product.rating]
        can_afford_to_build = self._budget_with_credit >= 2 * self._rules.cost(product.kind)
        if not requests or not can_afford_to_build:
            return 0
        request = self._rng.choice(requests)
        price = round_down(request.price * self._rng.choice((0.9, 0.95, 1)), self._rules)
        order = SellOrder(self._team.name, request.team, request.quantity, price, str(product))
        self._deal_orders.append(order)
        return request.quantity

    def _build(self, product: Part, sold: int) -> None:
        """Builds the parts that are on offer, were just `sold`, or are needed for its own cars."""
        offered_but_unbuilt = sum(
            max(0, quantity - self._team.stock.get(part, 0))
            for part, quantity in self._on_offer.items()
        )
        needed = offered_but_unbuilt + sold + self._shortfall(product.kind, product.rating)
        cost = self._rules.cost(product.kind)
        quantity = max(0, min(needed, self._budget_with_credit // cost))
        # The parts that were sold pay for themselves, so they are not charged to the budget.
        self._budget -= (quantity - sold) * cost
        if quantity > 0:
            self._workshop_orders.append(BuildOrder(product.kind, quantity * cost))

    def _post_offer(self, product: Part) -> None:
        """Offers the best spare parts if they are nearly new, or else a batch yet to be built."""
        cost = self._rules.cost(product.kind)
        batch = _BATCH[product.kind]
        spares = best_parts(self._spare_parts, product.kind)
        home_made = [part for part in spares if part.maker == self._team.name]
        if home_made and home_made[0].rating >= product.rating - 1:
            part = home_made[0]
            quantity = home_made.count(part)
            markup = self._rng.uniform(1, 1.15)
        # Nobody may want what is offered, so no more than one batch is ever built for stock.
        elif not self._on_offer and self._budget_with_credit >= cost * batch:
            part = product
            quantity = batch
            markup = self._rng.uniform(1.15, 1.3)
        else:
            return
        markup_for_rating = 0.03 * (part.rating - _STANDARD_RATING)
        price = round_down(cost * (markup + markup_for_rating), self._rules)
        self._deal_orders.append(OfferOrder(self._team.name, None, quantity, price, str(part)))

    def _develop(self, kind: Kind) -> None:
        """Pays for up to three development rolls, with no more than a sixth of the budget."""
        roll_cost = self._rules.development_roll_cost
        rolls = min(self._budget // 6 // roll_cost, self._rng.randint(1, 3))
        if rolls > 0:
            self._workshop_orders.append(DevelopOrder(kind, rolls * roll_cost))
