"""An order in the form in which a kept sheet and the log are compared."""

from collections import Counter
from collections.abc import Iterable

from events.codec import encode
from events.turbo2000.orders import Order, as_understood
from ledger.files.text import mended
from ledger.turbo2000.sheets.reading import FilledSheet


def gist_of(order: Order) -> str:
    """Returns what an order means, as a text that is the same however the order was typed."""
    # A log can hold garbled letters, which are mended in the sheet that is compared with it.
    return mended(encode([as_understood(order)]).decode()).casefold()


def gists_of(orders: Iterable[Order]) -> list[str]:
    return [gist_of(order) for order in orders]


def orders_on(sheets: Iterable[FilledSheet]) -> list[Order]:
    """Returns the sheets' orders and entries, without the lines that were not understood at all."""
    orders: list[Order] = []
    for sheet in sheets:
        orders += [order for order in (*sheet.orders, *sheet.entries) if order.text]
    return orders


def not_among(orders: Iterable[Order], others: Iterable[Order]) -> list[Order]:
    """Returns the orders that `others` lacks. An order that stands twice needs two matches."""
    unmatched = Counter(gists_of(others))
    lacking = []
    for order in orders:
        gist = gist_of(order)
        if unmatched[gist] > 0:
            unmatched[gist] -= 1
        else:
            lacking.append(order)
    return lacking
