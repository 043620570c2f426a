"""Orders that wait in private/. They are filed by round, so they lapse when that is played."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from events.codec import Codec, encode
from events.tabletop import Action
from ledger.store.private import Private

_FILE = "secret-orders.json"


class _Waiting(Struct):
    round: str
    order: str


def waiting(private: Private, codec: Codec, open_round: str) -> list[Action]:
    stored = private.read(_FILE, _Waiting)
    lines = "".join(own.order for own in stored if own.round == open_round)
    return [e for e in codec.decode(lines.encode()) if isinstance(e, Action)]


def keep(private: Private, by_round: Mapping[str, Sequence[Action]]) -> None:
    stored = [
        _Waiting(label, encode([order]).decode())
        for label, orders in by_round.items()
        for order in orders
    ]
    if stored != private.read(_FILE, _Waiting):
        private.write(_FILE, stored)
