"""Orders that the rules accept, and that the player will regret. All is read off a preview."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from events.base import Event
from events.turbo2000.deals import DealAnswered, DealPosted, DeliveryFailed
from events.turbo2000.drivers import BidPlaced
from events.turbo2000.race import CarRetired, ChassisWorn, EntryAccepted
from events.turbo2000.remarks import Arguments
from events.turbo2000.teams import CreditLimitExceeded
from events.turbo2000.terms import split_part
from events.turbo2000.workshop import PartsBuilt, PartsScrapped
from projections.turbo2000.reports.sheet_text import posted_text
from projections.turbo2000.state import State, Team


class Blunder(NamedTuple):
    """Something that the receipt warns of."""

    # It is None if the blunder is not about a line of this round's sheets.
    event: Event | None
    rule: str
    # A key of the `warning` wording.
    reason: str
    args: Arguments


class _Stock:
    """What a team's cars race with, and what stays at home."""

    def __init__(self, team: Team, events: Sequence[Event]) -> None:
        self._raced: Counter[str] = Counter()
        self._at_home = Counter(team.stock)
        for event in events:
            if isinstance(event, EntryAccepted):
                self._raced.update((event.chassis, event.engine, event.tyres))
            elif isinstance(event, PartsBuilt):
                self._at_home[event.part] += event.quantity
            elif isinstance(event, PartsScrapped):
                self._at_home[event.part] -= event.quantity
        self._at_home.subtract(self._raced)

    def is_raced(self, part: str, quantity: int) -> bool:
        """Tells whether the team races with this part, and has fewer than `quantity` to spare."""
        return self._raced[part] > 0 and self._at_home[part] < quantity


def blunders(
    team_name: str, before: State, events: Sequence[Event], after: State, cash_left: int
) -> Iterator[Blunder]:
    """Yields the orders of one team that the rules accept, but that the player will regret.

    `events` and `after` come from a preview of the round. `cash_left` is the team's cash after the
    round, without prizes and sales.
    """
    # A newcomer is not listed yet, and has neither cars nor open deals.
    team = before.teams.get(team_name) or Team(team_name)
    stock = _Stock(team, events)
    funds = max(0, cash_left + after.credit_limit(after.teams[team_name]))
    yield from _blunders_in_sheets(team, events, stock)
    yield from _blunders_in_prices(events)
    yield from _blunders_in_bids(events, before, funds)
    yield from _blunders_in_open_deals(team, after, stock)


def _blunders_in_sheets(team: Team, events: Sequence[Event], stock: _Stock) -> Iterator[Blunder]:
    """Finds wasted points, cars that cannot finish, deals that may fail, and too much debt.

    `events` come from a preview with the luckiest dice, so a car that retires there always will.
    """
    for event in events:
        match event:
            case EntryAccepted() if event.performance != sum(event.points):
                unspent = event.performance - sum(event.points)
                facts: Arguments = {"driver": event.driver, "points": unspent}
                yield Blunder(event, "T9", "points_unspent", facts)
            case CarRetired(cause=int(cause)) if isinstance(events[cause], ChassisWorn):
                yield Blunder(event, "T14", "start_destroys_chassis", {"driver": event.driver})
            case CarRetired():
                yield Blunder(event, "T12", "certain_crash", {"driver": event.driver})
            case DealPosted(side="offer") if stock.is_raced(event.goods, event.quantity):
                yield Blunder(event, "T16", "dealt_part_is_raced", {"part": event.goods})
            case DealAnswered(side="request") if stock.is_raced(event.part, event.quantity):
                yield Blunder(event, "T16", "dealt_part_is_raced", {"part": event.part})
            case DeliveryFailed() if event.seller == team.name:
                facts = {
                    "part": event.part,
                    "quantity": event.quantity,
                    "penalty": event.unit_penalty,
                }
                yield Blunder(event, "T34", "cannot_deliver", facts)
            case CreditLimitExceeded() if event.team == team.name:
                yield Blunder(None, "T24", "ends_beyond_limit", {"limit": event.limit})


def _blunders_in_prices(events: Sequence[Event]) -> Iterator[Blunder]:
    """Finds deals at a price of nothing."""
    for event in events:
        if isinstance(event, DealPosted) and event.price == 0:
            part = event.goods
            is_selling = event.side == "offer"
        elif isinstance(event, DealAnswered) and event.price == 0:
            part = event.part
            is_selling = event.side == "request"
        else:
            continue
        reason = "selling_for_nothing" if is_selling else "buying_for_nothing"
        yield Blunder(event, "T29", reason, {"part": part})


def _blunders_in_bids(events: Sequence[Event], before: State, funds: int) -> Iterator[Blunder]:
    """Finds bids that must lose, and salaries that the team could not pay for one round."""
    # Of two bids for the same driver and year, only the higher can be paid.
    salaries: dict[tuple[str, int], int] = {}
    for bid in events:
        if not isinstance(bid, BidPlaced):
            continue
        published = before.drivers[bid.driver].published_bid
        if published and published.year == bid.contract_year and bid.salary <= published.salary:
            facts: Arguments = {"driver": bid.driver, "published": published.salary}
            yield Blunder(bid, "T38", "bid_too_low", facts)
        elif bid.salary > funds:
            facts = {"salary": bid.salary, "funds": funds}
            yield Blunder(bid, "T24", "salary_beyond_credit", facts)
        else:
            contract = (bid.driver, bid.contract_year)
            salaries[contract] = max(bid.salary, salaries.get(contract, 0))
            if sum(salaries.values()) > funds:
                facts = {"salary": sum(salaries.values()), "funds": funds}
                yield Blunder(bid, "T24", "salaries_beyond_credit", facts)


def _blunders_in_open_deals(team: Team, after: State, stock: _Stock) -> Iterator[Blunder]:
    """Finds the risks in the deals that the team has posted earlier, and that others may accept.

    A request may cost money. An offer may be for a part that races, or that the team lacks.
    """
    for deal in team.deals:
        text = posted_text(deal)
        if deal.side == "request":
            cost = deal.quantity * deal.price
            yield Blunder(None, "T30", "open_request", {"text": text, "cost": cost})
        elif stock.is_raced(deal.goods, deal.quantity):
            yield Blunder(None, "T16", "offered_part_is_raced", {"text": text})
        elif _count_good_enough(deal, after.teams[team.name]) < deal.quantity:
            penalty = after.rules.penalty(deal.kind)
            yield Blunder(None, "T34", "open_offer", {"text": text, "penalty": penalty})


def _count_good_enough(deal: DealPosted, team: Team) -> int:
    """Counts the team's parts that are of the deal's kind, and of at least its rating."""
    count = 0
    for name, quantity in team.stock.items():
        part = split_part(name)
        if part.kind == deal.kind and part.rating >= deal.rating:
            count += quantity
    return count
