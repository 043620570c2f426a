"""Orders that the rules accept, and that the player will regret. All is read off a preview."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from events.base import Event
from events.turbo2000.deals import DealAnswered, DealPosted, DeliveryFailed
from events.turbo2000.race import CarRetired, ChassisWorn, EntryAccepted
from events.turbo2000.teams import CreditLimitExceeded
from events.turbo2000.terms import split_part
from events.turbo2000.workshop import PartsBuilt, PartsScrapped
from projections.turbo2000.reports.sheet_text import posted_text
from projections.turbo2000.state import State, Team


class Blunder(NamedTuple):
    """`event` is None where it isn't about a line of this round's sheets."""

    event: Event | None
    rule: str
    reason: str
    args: dict[str, int | str]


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
        return self._raced[part] > 0 and self._at_home[part] < quantity


def blunders(team: Team, events: Sequence[Event], after: State) -> Iterator[Blunder]:
    """`team` is as it was listed."""
    stock = _Stock(team, events)
    yield from _in_sheets(team, events, stock)
    yield from _in_open_deals(team, after, stock)


def _in_sheets(team: Team, events: Sequence[Event], stock: _Stock) -> Iterator[Blunder]:
    for event in events:
        match event:
            case EntryAccepted() if unspent := event.performance - sum(event.points):
                yield Blunder(
                    event, "T9", "points_unspent", {"driver": event.driver, "points": unspent}
                )
            case CarRetired(cause=int(cause)) if isinstance(events[cause], ChassisWorn):
                yield Blunder(event, "T14", "start_destroys_chassis", {"driver": event.driver})
            case CarRetired():
                yield Blunder(event, "T12", "certain_crash", {"driver": event.driver})
            case DealPosted(side="offer") if stock.is_raced(event.goods, event.quantity):
                yield Blunder(event, "T16", "dealt_part_is_raced", {"part": event.goods})
            case DealAnswered(side="request") if stock.is_raced(event.part, event.quantity):
                yield Blunder(event, "T16", "dealt_part_is_raced", {"part": event.part})
            case DeliveryFailed() if event.seller == team.name:
                args: dict[str, int | str] = {"part": event.part, "quantity": event.quantity}
                yield Blunder(
                    event, "T34", "cannot_deliver", args | {"penalty": event.unit_penalty}
                )
            case CreditLimitExceeded() if event.team == team.name:
                yield Blunder(None, "T24", "ends_beyond_limit", {"limit": event.limit})


def _in_open_deals(team: Team, after: State, stock: _Stock) -> Iterator[Blunder]:
    for deal in team.deals:
        line: dict[str, int | str] = {"text": posted_text(deal)}
        if deal.side == "request":
            yield Blunder(None, "T30", "open_request", line | {"cost": deal.quantity * deal.price})
        elif stock.is_raced(deal.goods, deal.quantity):
            yield Blunder(None, "T16", "offered_part_is_raced", line)
        elif _good_enough(deal, after.teams[team.name]) < deal.quantity:
            yield Blunder(
                None, "T34", "open_offer", line | {"penalty": after.rules.penalty(deal.kind)}
            )


def _good_enough(deal: DealPosted, team: Team) -> int:
    held = ((split_part(name), quantity) for name, quantity in team.stock.items())
    return sum(n for part, n in held if part.kind == deal.kind and part.rating >= deal.rating)
