"""What a new submission takes away from the sheets that were waiting."""

from collections import Counter
from collections.abc import Iterable, Sequence

from events.turbo2000.orders import DealOrder, ScrapOrder
from ledger.turbo2000.desk.records import ReplacedLines, SourcedOrder
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_of
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.turbo2000.reports.sheet_text import order_lines


def replaced_lines(
    earlier_orders: Sequence[SourcedOrder],
    earlier_entries: Sequence[SourcedOrder],
    waiting: WaitingSheets,
    drivers: DriverDirectory,
) -> ReplacedLines:
    """Returns those of the earlier orders and entries that no longer stand.

    A line that is sent again still stands.
    """
    replaced = ReplacedLines(orders=_missing_lines(earlier_orders, waiting.orders))
    standing = _by_driver(waiting.entries, drivers)
    for driver, lines in _by_driver(earlier_entries, drivers).items():
        if driver in standing:
            replaced.changed_in_entries += _missing_lines(lines, standing[driver])
        elif drivers.matches(driver):
            replaced.entries += _as_text(lines)
        else:
            # The driver was misspelt, so the entry was void. It counts as changed, and not as lost.
            replaced.changed_in_entries += _missing_lines(lines, waiting.entries)
    return replaced


def doubled_lines(waiting: Sequence[SourcedOrder], added: Sequence[SourcedOrder]) -> list[str]:
    """Returns the lines of an addendum that are waiting already, and would count twice."""
    repeatable = (line for line in added if isinstance(line.order, DealOrder | ScrapOrder))
    waiting_texts = _as_text(waiting)
    return [text for text in _as_text(repeatable) if text in waiting_texts]


def _by_driver(
    entries: Sequence[SourcedOrder], drivers: DriverDirectory
) -> dict[str, list[SourcedOrder]]:
    by_driver: dict[str, list[SourcedOrder]] = {}
    for line in entries:
        by_driver.setdefault(drivers.key_of(driver_of(line)), []).append(line)
    return by_driver


def _as_text(lines: Iterable[SourcedOrder]) -> list[str]:
    """Returns the orders as a receipt writes them."""
    texts = []
    for line in lines:
        texts += order_lines(line.order)
    return texts


def _missing_lines(earlier: Sequence[SourcedOrder], later: Sequence[SourcedOrder]) -> list[str]:
    """Returns the text of each earlier line that the later ones lack, whatever its case.

    If a line stood twice and now stands once, it is returned once.
    """
    unmatched = Counter(map(str.casefold, _as_text(later)))
    lacking = []
    for text in _as_text(earlier):
        unmatched[text.casefold()] -= 1
        if unmatched[text.casefold()] < 0:
            lacking.append(text)
    return lacking
