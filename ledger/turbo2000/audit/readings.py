"""Finds out how the desk read a kept file at the time, which may differ from today's reading."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from events.names import name_key
from events.turbo2000.orders import ContactOrder, Order, PressOrder, UnreadableOrder
from ledger.files.faults import RefusalError
from ledger.mail.submission import Submission, Variant
from ledger.turbo2000.audit.gists import gist_of, gists_of, orders_on
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.past_sheets import readings_in
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.plays import Play

# Gives the plays that a sheet may have been in.
PlaysOf = Callable[[FilledSheet], Sequence[Play]]


class BestReading(NamedTuple):
    """A file as the desk has read it. `missed` has the orders that only today's reader finds."""

    incoming: Incoming
    missed: list[Order]


class _Fit(NamedTuple):
    """One way to read a file, with its orders divided by whether the log has them."""

    incoming: Incoming
    logged: list[Order]
    unlogged: list[Order]


def best_reading(submission: Submission | RefusalError, plays_of: PlaysOf) -> BestReading:
    """Reads a file in each way that a release has had, and returns the best fit to the log."""
    if isinstance(submission, RefusalError):
        return BestReading(next(read_incoming([submission])), [])
    variants = (submission._replace(variant=variant) for variant in get_args(Variant))
    todays_reading, *other_readings = read_incoming(variants)
    differing_readings = [
        reading
        for reading in other_readings
        if reading.sheets and _gists_in(reading) != _gists_in(todays_reading)
    ]
    if not differing_readings:
        return BestReading(todays_reading, [])
    todays_fit = _fit(todays_reading, plays_of)
    fits = [todays_fit, *(_fit(reading, plays_of) for reading in differing_readings)]
    best_fit = min(fits, key=lambda fit: (len(fit.unlogged), -len(fit.logged)))
    return BestReading(best_fit.incoming, _missed_orders(todays_fit, best_fit))


def _missed_orders(todays_fit: _Fit, best_fit: _Fit) -> list[Order]:
    """Returns the orders that today's reader finds, but that the best reading and the log lack."""
    # Press and faulty lines have no effect on the game. And if the log has a contact order, today's
    # reader finds that same one, only with its garbled letters mended.
    harmless_types: tuple[type[Order], ...] = (PressOrder, UnreadableOrder)
    if any(isinstance(order, ContactOrder) for order in best_fit.logged):
        harmless_types += (ContactOrder,)
    best_gists = _gists_in(best_fit.incoming)
    return [
        order
        for order in todays_fit.unlogged
        if gist_of(order) not in best_gists and not isinstance(order, harmless_types)
    ]


def _gists_in(incoming: Incoming) -> list[str]:
    return gists_of(orders_on(incoming.sheets))


def _fit(incoming: Incoming, plays_of: PlaysOf) -> _Fit:
    """Divides a file's orders into those that the log has and those that it lacks.

    A line that the game master has interpreted counts as logged.
    """
    fit = _Fit(incoming, logged=[], unlogged=[])
    for sheet in incoming.sheets:
        team_key = name_key(sheet.team)
        logged_gists: set[str] = set()
        interpreted_lines: set[str] = set()
        for play in plays_of(sheet):
            orders = (order for order in play.all(Order) if name_key(order.team) == team_key)
            logged_gists.update(gists_of(orders))
            interpreted_lines.update(reading.typed for reading in readings_in(play))
        for order in orders_on([sheet]):
            if gist_of(order) in logged_gists or order.text in interpreted_lines:
                fit.logged.append(order)
            else:
                fit.unlogged.append(order)
    return fit
