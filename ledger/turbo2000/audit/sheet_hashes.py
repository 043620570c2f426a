"""Each team's logged orders must give the hash that its receipt and the gazette print."""

from collections.abc import Iterator

from events.base import Input
from events.names import name_key
from events.turbo2000.orders import (
    Order,
    Reading,
    SheetEntered,
    SheetReceived,
    SheetRedated,
    sheet_hash,
)
from ledger.core.game_checks import Discrepancy
from projections.core.plays import Play


def wrong_hashes(play: Play) -> Iterator[Discrepancy]:
    """A team has one sheet, however its name is spelt, and its orders follow it."""
    sheets: list[tuple[int, SheetReceived, list[Order]]] = []
    senders: set[str] = set()
    for index, event in enumerate(play.all(Input)):
        if type(event) is SheetReceived:
            if name_key(event.team) in senders:
                yield Discrepancy(index, "event", None, event)
            senders.add(name_key(event.team))
            sheets.append((index, event, []))
        elif isinstance(event, Order | Reading | SheetRedated | SheetEntered):
            if not sheets or event.team != sheets[-1][1].team:
                yield Discrepancy(index, "event", "sheet.received", event)
            elif isinstance(event, Order):
                sheets[-1][2].append(event)
    for index, sheet, orders in sheets:
        if (found := sheet_hash(play.round, sheet.team, orders)) != sheet.hash:
            yield Discrepancy(index, "sheet_hash", sheet.hash, found)
