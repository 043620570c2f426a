"""Keeps secret orders in private/. They are filed by round, so they lapse when that is played."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from events.codec import Codec, encode
from events.tabletop import Action
from ledger.store.private import SECRET_ORDERS, Private


class _StoredOrder(Struct):
    round: str
    # The action, as a line of the log.
    order: str


def read_orders(private: Private, codec: Codec, open_round: str) -> list[Action]:
    """Returns the orders that wait for the open round."""
    stored_orders = private.read(SECRET_ORDERS, _StoredOrder)
    lines = "".join(stored.order for stored in stored_orders if stored.round == open_round)
    return [event for event in codec.decode(lines.encode()) if isinstance(event, Action)]


def write_orders(private: Private, orders_by_round: Mapping[str, Sequence[Action]]) -> None:
    """Replaces all waiting orders by these. It leaves the file alone if nothing changes."""
    stored_orders = []
    for label, orders in orders_by_round.items():
        for order in orders:
            stored_orders.append(_StoredOrder(label, encode([order]).decode()))
    if stored_orders != private.read(SECRET_ORDERS, _StoredOrder):
        private.write(SECRET_ORDERS, stored_orders)
