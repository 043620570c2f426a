"""Orders that wait in private/. They are filed by round, so they lapse when that is played."""

from collections.abc import Sequence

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


def keep(private: Private, open_round: str, orders: Sequence[Action]) -> None:
    stored = [_Waiting(open_round, encode([order]).decode()) for order in orders]
    if stored != private.read(_FILE, _Waiting):
        private.write(_FILE, stored)
