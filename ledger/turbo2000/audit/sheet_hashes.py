"""Each team's logged orders must give the hash that its receipt and the gazette print."""

from collections.abc import Iterator
from typing import NamedTuple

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


class _LoggedSheet(NamedTuple):
    event_index: int
    received: SheetReceived
    orders: list[Order]


def wrong_hashes(play: Play) -> Iterator[Discrepancy]:
    """Checks the hash of each team's orders.

    It also checks that a team has only one sheet, however its name is spelt, and that the team's
    orders stand right after that sheet.
    """
    sheets: list[_LoggedSheet] = []
    team_keys: set[str] = set()
    for index, event in enumerate(play.all(Input)):
        if type(event) is SheetReceived:
            if name_key(event.team) in team_keys:
                yield Discrepancy(index, "event", None, event)
            team_keys.add(name_key(event.team))
            sheets.append(_LoggedSheet(index, event, orders=[]))
        elif isinstance(event, Order | Reading | SheetRedated | SheetEntered):
            if not sheets or event.team != sheets[-1].received.team:
                yield Discrepancy(index, "event", "sheet.received", event)
            elif isinstance(event, Order):
                sheets[-1].orders.append(event)
    for index, received, orders in sheets:
        hash_of_orders = sheet_hash(play.round, received.team, orders)
        if hash_of_orders != received.hash:
            yield Discrepancy(index, "sheet_hash", received.hash, hash_of_orders)
