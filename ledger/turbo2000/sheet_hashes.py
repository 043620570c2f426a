"""Each team's logged orders must give the hash that its receipt and the gazette print."""

from collections.abc import Iterator

from events.base import Outcome
from events.turbo2000.orders import Order, SheetReceived, sheet_hash
from ledger.core.game import Discrepancy
from projections.core.plays import Play


def wrong_hashes(play: Play) -> Iterator[Discrepancy]:
    sheets: dict[str, tuple[int, SheetReceived, list[Order]]] = {}
    for index, event in enumerate(play.events):
        if isinstance(event, Outcome):
            continue
        if isinstance(event, SheetReceived):
            if event.team in sheets:
                yield Discrepancy(index, "event", None, event)
            sheets[event.team] = (index, event, [])
        elif isinstance(event, Order) and event.team in sheets:
            sheets[event.team][2].append(event)
        elif isinstance(event, Order):
            yield Discrepancy(index, "event", "sheet.received", event)
    for index, sheet, orders in sheets.values():
        if (found := sheet_hash(play.round, sheet.team, orders)) != sheet.hash:
            yield Discrepancy(index, "sheet_hash", sheet.hash, found)
