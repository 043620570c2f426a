"""What a new submission takes away from the sheets that were waiting."""

from collections import Counter
from collections.abc import Iterable, Sequence

from events.turbo2000.orders import DealOrder, ScrapOrder
from ledger.turbo2000.desk.records import Replaced, Sourced
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_of
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.turbo2000.reports.sheet_text import order_lines


def replaced_lines(
    orders: Sequence[Sourced],
    entries: Sequence[Sourced],
    now: WaitingSheets,
    drivers: DriverDirectory,
) -> Replaced:
    """Which of these orders and entries no longer stand. A line that is sent again still does."""
    replaced = Replaced(orders=_lacking(orders, now.orders))
    standing = _by_driver(now.entries, drivers)
    for driver, lines in _by_driver(entries, drivers).items():
        if driver in standing:
            replaced.changed_in_entries += _lacking(lines, standing[driver])
        elif drivers.matches(driver):
            replaced.entries += _written(lines)
        else:
            # The driver was misspelt, so the entry was void.
            replaced.changed_in_entries += _lacking(lines, now.entries)
    return replaced


def doubled_lines(waiting: Sequence[Sourced], added: Sequence[Sourced]) -> list[str]:
    """The lines of an addendum that are waiting already, and would be carried out twice."""
    adding_up = (line for line in added if isinstance(line.order, DealOrder | ScrapOrder))
    waiting_texts = _written(waiting)
    return [text for text in _written(adding_up) if text in waiting_texts]


def _by_driver(entries: Sequence[Sourced], drivers: DriverDirectory) -> dict[str, list[Sourced]]:
    found: dict[str, list[Sourced]] = {}
    for line in entries:
        found.setdefault(drivers.key_of(driver_of(line)), []).append(line)
    return found


def _written(lines: Iterable[Sourced]) -> list[str]:
    return [text for line in lines for text in order_lines(line.order)]


def _lacking(earlier: Sequence[Sourced], later: Sequence[Sourced]) -> list[str]:
    left = Counter(map(str.casefold, _written(later)))
    lacking = []
    for text in _written(earlier):
        left[text.casefold()] -= 1
        if left[text.casefold()] < 0:
            lacking.append(text)
    return lacking
