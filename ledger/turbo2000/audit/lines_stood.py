"""T45 asks which lines stood in the edition that an amendment replaces."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.base import Event
from events.codec import encode
from events.common import Derived
from events.turbo2000.deals import DealAnswered
from events.turbo2000.orders import BuyOrder, Order
from events.turbo2000.race import EntryAccepted
from events.turbo2000.refit import LineRefitted, LinesStood, StoodLine
from events.turbo2000.remarks import LineRejected
from events.turbo2000.workshop import PartsScrapped
from projections.core.plays import Play


def lines_stood(old: Play, inputs: Sequence[Event], *, refit: bool) -> list[Derived]:
    """Without `refit`, only those that an earlier amendment has refitted: that is not undone."""
    stood = (_as_played(old) if refit else {}) | _refitted_before(old)
    if not stood:
        return []
    orders = enumerate(encode([event]) for event in inputs if isinstance(event, Order))
    lines = tuple(replace(stood[order], order=n) for n, order in orders if order in stood)
    return [LinesStood(lines)] if lines else []


def _as_played(old: Play) -> dict[bytes, StoodLine]:
    rejected = {event.cause for event in old.all(LineRejected)}
    stood = {}
    for event in old.events:
        if isinstance(event, EntryAccepted | PartsScrapped | DealAnswered):
            order = old.origin(event)
            if not isinstance(order, Order):
                continue
            names_offer = isinstance(order, BuyOrder) and order.part
            if event.cause not in rejected and (names_offer or type(event) is not DealAnswered):
                figures = (
                    (event.performance, event.points) if type(event) is EntryAccepted else (0, ())
                )
                stood[encode([order])] = StoodLine(0, *figures)
    return stood


def _refitted_before(old: Play) -> dict[bytes, StoodLine]:
    """With the figures that they were written for."""
    refitted = {encode([old.origin(event)]) for event in old.all(LineRefitted)}
    orders = old.all(Order) if refitted else []
    allowed = (line for given in old.all(LinesStood) for line in given.lines if refitted)
    return {key: line for line in allowed if (key := encode([orders[line.order]])) in refitted}
