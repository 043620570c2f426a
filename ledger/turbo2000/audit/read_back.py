"""Reports quote an order's text, and the rules play its fields. So the two must agree."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, groupby
from operator import attrgetter

from events.turbo2000.orders import LineCompleted, Order, UnreadableOrder, as_understood
from ledger.core.game_checks import Discrepancy
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.fields import ENTRY_KEYS, MAX_LINE_LENGTH, ORDER_KEYS, Field, field_of
from ledger.turbo2000.sheets.reading import ADDRESS_MASK, orders_in, read_entry
from projections.core.plays import Play
from projections.turbo2000.state import State

_INCOMPLETE = "entry_incomplete"
# Teams send the same lines again and again.
_field_of = lru_cache(maxsize=4096)(field_of)


def misquoted_orders(play: Play) -> Iterator[Discrepancy]:
    for (_, _, text), group in groupby(play.all(Order), attrgetter("team", "line", "text")):
        logged = list(group)
        if all(map(_cannot_be_read_again, logged)):
            continue
        meant = _orders_in(text)
        # The same line can stand twice in a row.
        for order, due in zip(logged, cycle(meant or [None])):
            if not _agree(order, due):
                yield Discrepancy(play.events.index(order), "text", due, order)
        if meant and (rest := len(logged) % len(meant)):
            yield Discrepancy(play.events.index(logged[-1]), "text", meant[rest], None)


def false_completions(before: State, play: Play, replaced: Play | None) -> Iterator[Discrepancy]:
    """An amendment keeps those of the edition before, which were made for another state."""
    kept = replaced.all(LineCompleted) if replaced else []
    if new := [own for own in play.all(LineCompleted) if own not in kept]:
        spellings = Spellings(before)
        for own in new:
            if (meant := spellings.completed(own.typed, own.team)) != own.meant:
                yield Discrepancy(play.events.index(own), "text", meant, own)


def _cannot_be_read_again(order: Order) -> bool:
    """The log has too little of such a line, or its fault lies in another one."""
    if type(order) is not UnreadableOrder:
        return False
    if not order.text:
        return order.topic == "unknown" or (order.topic, order.reason) == ("entry", _INCOMPLETE)
    if order.reason == "press_too_long":
        return order.topic == "press"
    if order.reason == "given_twice":
        return order.topic in ("entry", "points")
    cut = order.reason == "line_too_long" and len(order.text) == MAX_LINE_LENGTH
    return cut or ADDRESS_MASK in order.text


@lru_cache(maxsize=4096)
def _orders_in(text: str) -> list[Order]:
    fields = [_field_of(line) for line in text.split("\n")]
    if fields[0].key == "press":
        return orders_in(field_of(text))
    if all(field.key in ENTRY_KEYS for field in fields):
        return _entry_in(fields)
    if len(fields) == 1 and fields[0].key in (*ORDER_KEYS, "training"):
        return orders_in(fields[0])
    return []


def _entry_in(fields: list[Field]) -> list[Order]:
    """A faulty line is logged apart from its entry, so it is not followed by the entry's lack."""
    orders = read_entry(fields, 0)
    return orders[-1:] if len(fields) == 1 else orders


def _agree(logged: Order, meant: Order | None) -> bool:
    if type(logged) is UnreadableOrder:
        return isinstance(meant, UnreadableOrder) and _sort_of(meant) == _sort_of(logged)
    return meant is not None and as_understood(meant) == as_understood(logged)


def _sort_of(fault: UnreadableOrder) -> tuple[str, bool]:
    """Later releases may name its cause better, so that is not compared."""
    return fault.topic, fault.reason == _INCOMPLETE
