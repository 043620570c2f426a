"""Finds the lines that an amendment may refit (T45): those that counted in the replaced edition."""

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

# By an encoded order, the figures that it was played with. `StoodLine.order` is still 0 here, and
# `lines_stood` fills it in.
_StoodLines = dict[bytes, StoodLine]


def lines_stood(old: Play, inputs: Sequence[Event], *, refit: bool) -> list[Derived]:
    """Returns the event that lists which orders among `inputs` may be refitted, if any may.

    With `refit`, those are the orders that counted in the `old` edition of the round. Orders that
    an earlier amendment has refitted are always listed, so that they stay refitted.
    """
    stood = _lines_that_counted(old) if refit else {}
    stood |= _lines_refitted_before(old)
    if not stood:
        return []
    lines = []
    orders = (event for event in inputs if isinstance(event, Order))
    for number, order in enumerate(orders):
        line = stood.get(encode([order]))
        if line is not None:
            lines.append(replace(line, order=number))
    return [LinesStood(tuple(lines))] if lines else []


def _lines_that_counted(old: Play) -> _StoodLines:
    """Returns the accepted orders that enter a car, scrap parts, or buy a named part."""
    rejected_lines = {event.cause for event in old.all(LineRejected)}
    stood = {}
    for event in old.events:
        if not isinstance(event, EntryAccepted | PartsScrapped | DealAnswered):
            continue
        order = old.origin(event)
        if not isinstance(order, Order) or event.cause in rejected_lines:
            continue
        names_offered_part = isinstance(order, BuyOrder) and order.part
        if isinstance(event, EntryAccepted):
            stood[encode([order])] = StoodLine(0, event.performance, event.points)
        elif isinstance(event, PartsScrapped) or names_offered_part:
            stood[encode([order])] = StoodLine(0, 0, ())
    return stood


def _lines_refitted_before(old: Play) -> _StoodLines:
    """Returns the lines that were refitted, with the figures that they were first written for."""
    refitted_orders = {encode([old.origin(event)]) for event in old.all(LineRefitted)}
    if not refitted_orders:
        return {}
    orders = old.all(Order)
    stood = {}
    for listed in old.all(LinesStood):
        for line in listed.lines:
            logged_order = encode([orders[line.order]])
            if logged_order in refitted_orders:
                stood[logged_order] = line
    return stood
