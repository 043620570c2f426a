"""Finds out how the desk has read a kept file. A sheet stays honest when the reader improves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from events.names import name_key
from events.turbo2000.orders import ContactOrder, Order, PressOrder, UnreadableOrder
from ledger.files.faults import RefusalError
from ledger.mail.submission import Submission, Variant
from ledger.turbo2000.audit.gists import gist_of
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.past_sheets import readings_in
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.plays import Play

# Gives the plays that a sheet may have been in.
PlaysOf = Callable[[FilledSheet], Sequence[Play]]


class BestReading(NamedTuple):
    """`missed` has the orders that only today's reader finds in it, and that were not played."""

    incoming: Incoming
    missed: list[Order]


class _Fit(NamedTuple):
    incoming: Incoming
    logged: list[Order]
    unlogged: list[Order]


def best_reading(submission: Submission | RefusalError, plays_of: PlaysOf) -> BestReading:
    """Of the ways in which it can be read, the one that the log fits best."""
    if isinstance(submission, RefusalError):
        return BestReading(next(read_incoming([submission])), [])
    variants = (submission._replace(variant=variant) for variant in get_args(Variant))
    as_it_is, *others = read_incoming(variants)
    others = [other for other in others if other.sheets and _gists(other) != _gists(as_it_is)]
    if not others:
        return BestReading(as_it_is, [])
    today = _fit(as_it_is, plays_of)
    fits = [today, *(_fit(other, plays_of) for other in others)]
    best = min(fits, key=lambda fit: (len(fit.unlogged), -len(fit.logged)))
    found = _gists(best.incoming)
    # Press binds nobody, and a contact that was played with garbled letters is not missed.
    harmless: tuple[type[Order], ...] = (PressOrder, UnreadableOrder)
    if any(isinstance(order, ContactOrder) for order in best.logged):
        harmless += (ContactOrder,)
    missed = [
        order
        for order in today.unlogged
        if gist_of(order) not in found and not isinstance(order, harmless)
    ]
    return BestReading(best.incoming, missed)


def _orders_of(sheet: FilledSheet) -> list[Order]:
    return [order for order in (*sheet.orders, *sheet.entries) if order.text]


def _gists(incoming: Incoming) -> list[str]:
    return [gist_of(order) for sheet in incoming.sheets for order in _orders_of(sheet)]


def _fit(incoming: Incoming, plays_of: PlaysOf) -> _Fit:
    fit = _Fit(incoming, [], [])
    for sheet in incoming.sheets:
        team = name_key(sheet.team)
        plays = plays_of(sheet)
        orders = (order for play in plays for order in play.all(Order))
        gists = {gist_of(order) for order in orders if name_key(order.team) == team}
        interpreted = {reading.typed for play in plays for reading in readings_in(play)}
        for order in _orders_of(sheet):
            is_logged = gist_of(order) in gists or order.text in interpreted
            (fit.logged if is_logged else fit.unlogged).append(order)
    return fit
