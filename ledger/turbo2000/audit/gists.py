"""An order in the form in which a kept sheet and the log are compared."""

from events.codec import encode
from events.turbo2000.orders import Order, as_understood
from ledger.files.text import mended


def gist_of(order: Order) -> str:
    # A log can hold garbled letters, which are mended in the sheet that is held against it.
    return mended(encode([as_understood(order)]).decode()).casefold()
