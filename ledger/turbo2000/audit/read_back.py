"""Reads each logged order's text again. Reports quote the text, but the rules play the fields."""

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
    """Yields each logged order that is not what its quoted text says, or that is missing."""
    # One line can give several orders, which then follow each other.
    for (_, _, text), group in groupby(play.all(Order), attrgetter("team", "line", "text")):
        logged_orders = list(group)
        if all(map(_cannot_be_read_again, logged_orders)):
            continue
        meant_orders = _orders_in(text)
        if not meant_orders:
            yield Discrepancy(play.events.index(logged_orders[0]), "text", None, logged_orders[0])
            continue
        # The same line can stand twice in a row, and then its orders repeat: hence `cycle`.
        for logged, meant in zip(logged_orders, cycle(meant_orders)):
            if not _agree(logged, meant):
                yield Discrepancy(play.events.index(logged), "text", meant, logged)
        # A remainder means that the log has only the first few of the line's orders.
        if first_missing := len(logged_orders) % len(meant_orders):
            index = play.events.index(logged_orders[-1])
            yield Discrepancy(index, "text", meant_orders[first_missing], None)


def false_completions(before: State, play: Play, replaced: Play | None) -> Iterator[Discrepancy]:
    """Yields the completed lines that the desk would have completed otherwise.

    Completions that the `replaced` edition already had are skipped. An amendment keeps those,
    although they were made for another state.
    """
    old_completions = replaced.all(LineCompleted) if replaced else []
    completions = [line for line in play.all(LineCompleted) if line not in old_completions]
    if not completions:
        return
    spellings = Spellings(before)
    for completion in completions:
        meant = spellings.completed(completion.typed, completion.team)
        if meant != completion.meant:
            yield Discrepancy(play.events.index(completion), "text", meant, completion)


def _cannot_be_read_again(order: Order) -> bool:
    """Tells whether an order is a faulty line whose fault its logged text cannot show.

    Either the log has too little of the text, or the fault depends on another line.
    """
    if type(order) is not UnreadableOrder:
        return False
    if not order.text:
        is_incomplete_entry = order.topic == "entry" and order.reason == _INCOMPLETE
        return order.topic == "unknown" or is_incomplete_entry
    if order.reason == "press_too_long":
        return order.topic == "press"
    if order.reason == "given_twice":
        return order.topic in ("entry", "points")
    is_cut_off = order.reason == "line_too_long" and len(order.text) == MAX_LINE_LENGTH
    return is_cut_off or ADDRESS_MASK in order.text


@lru_cache(maxsize=4096)
def _orders_in(text: str) -> list[Order]:
    """Reads the text of a logged order, and returns the orders that it gives."""
    fields = [_field_of(line) for line in text.split("\n")]
    if fields[0].key == "press":
        return orders_in(field_of(text))
    if all(field.key in ENTRY_KEYS for field in fields):
        return _entry_in(fields)
    if len(fields) == 1 and fields[0].key in (*ORDER_KEYS, "training"):
        return orders_in(fields[0])
    return []


def _entry_in(fields: list[Field]) -> list[Order]:
    """Reads the lines of a car's entry into orders.

    A single line is a faulty one that was logged apart from its entry. Only its own fault is
    returned, and not the complaint that the rest of the entry is missing.
    """
    orders = read_entry(fields, 0)
    return orders[-1:] if len(fields) == 1 else orders


def _agree(logged: Order, meant: Order) -> bool:
    """Tells whether a logged order is the same as the one that its text gives today."""
    if type(logged) is not UnreadableOrder:
        return as_understood(meant) == as_understood(logged)
    if not isinstance(meant, UnreadableOrder) or meant.topic != logged.topic:
        return False
    # Later releases may name a fault's reason better. So the two need only agree on whether the
    # reason is an incomplete entry.
    return (meant.reason == _INCOMPLETE) == (logged.reason == _INCOMPLETE)
