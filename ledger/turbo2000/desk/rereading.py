"""Reading one line of a sheet again, as it was meant."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from events.turbo2000.orders import (
    LineCompleted,
    LineInterpreted,
    Order,
    Reading,
    UnreadableOrder,
    goes_with_entries,
)
from ledger.turbo2000.desk.records import SourcedOrder, TypedLine
from ledger.turbo2000.sheets.fields import ENTRY_KEYS, ORDER_KEYS, Cutter, Field, field_of
from ledger.turbo2000.sheets.reading import orders_in, read_entry
from projections.core.wording.errors import error_for


class TeamLines(NamedTuple):
    """A team's orders and entries, and the typed lines of the one sheet that is read again."""

    orders: list[SourcedOrder]
    entries: list[SourcedOrder]
    typed: list[TypedLine]


class FoundLine(NamedTuple):
    """A line as it was typed, and the sheet that it stands on."""

    sheet: str
    text: str


def _first_field(line: int, text: str) -> Field:
    return next(Cutter().cut(line, text))


def find_line(typed: Mapping[str, Sequence[TypedLine]], line: int, meant: str) -> FoundLine:
    """Finds the line with that number among the typed lines of a team's sheets.

    Where several files or fields share the number, it picks the one that is most like `meant`.
    """
    candidates = []
    numbers = set()
    for sheet, typed_lines in typed.items():
        for number, text in typed_lines:
            numbers.add(number)
            if number == line:
                candidates.append(FoundLine(sheet, text))
    if not candidates:
        key = "desk.no_such_line" if numbers else "desk.no_lines"
        raise error_for(key, line=line, lines=sorted(numbers))

    def likeness(candidate: FoundLine) -> float:
        return SequenceMatcher(None, candidate.text.lower(), meant.lower()).ratio()

    return max(candidates, key=likeness)


def as_whole_order(meant: str, typed: str, line: int) -> str:
    """Returns the corrected line `meant`, with the keyword of the `typed` line if it has none.

    It raises unless the result is exactly one order.
    """
    if not _first_field(line, meant).label:
        meant = f"{_first_field(line, typed).label} {meant}".strip()
    fields = list(Cutter().cut(line, meant))
    if len(fields) != 1 or fields[0].key not in (*ORDER_KEYS, *ENTRY_KEYS, "training"):
        raise error_for("desk.not_one_order")
    return meant


def reread(lines: TeamLines, sheet: str, reading: LineInterpreted | LineCompleted) -> TeamLines:
    """Returns a team's lines after one typed line on `sheet` is replaced by what was meant.

    `reading` has that line's number, and its typed and its meant text. Nothing changes if the line
    no longer stands.
    """
    on_sheet = [line for line in (*lines.orders, *lines.entries) if line.sheet == sheet]
    misread = (reading.line, reading.typed)
    if not on_sheet or misread not in lines.typed:
        return lines
    meant = _first_field(reading.line, reading.meant)
    typed = [(reading.line, meant.text) if line == misread else line for line in lines.typed]
    old_orders = [
        line for line in on_sheet if _is_replaced(line.order, reading, meant, lines.typed)
    ]
    first_typed_number, _ = typed[0]
    first_line_of_sheet = min(first_typed_number, *(line.order.line for line in on_sheet))
    readings = (*_readings_of(old_orders), reading)
    new_orders = [
        SourcedOrder(on_sheet[0].file, order, sheet, readings)
        for order in _orders_meant(meant, typed, first_line_of_sheet)
    ]
    # The new keyword may move the line from the entries to the order sheet, or the other way.
    if meant.key in ORDER_KEYS:
        return TeamLines(
            _swapped(lines.orders, old_orders, new_orders),
            _swapped(lines.entries, old_orders, []),
            typed,
        )
    return TeamLines(
        _swapped(lines.orders, old_orders, []),
        _swapped(lines.entries, old_orders, new_orders),
        typed,
    )


def _readings_of(lines: list[SourcedOrder]) -> list[LineInterpreted | LineCompleted]:
    """Returns the readings that these lines have had so far, each of them once."""
    readings: list[LineInterpreted | LineCompleted] = []
    for line in lines:
        readings += line.interpretations
    return list(dict.fromkeys(readings))


def _is_replaced(order: Order, reading: Reading, meant: Field, typed: list[TypedLine]) -> bool:
    """Tells whether an order must go when a line of its sheet is read again as `meant`.

    It must if it came from that line, or if that line and the order are parts of an entry.
    """
    is_at_that_line = order.line == reading.line
    if is_at_that_line and order.text in ("", reading.typed):
        return True
    if is_at_that_line and not goes_with_entries(order):
        was_changed_by_addendum = (order.line, order.text) not in typed
        has_same_keyword = field_of(order.text).key == field_of(reading.typed).key
        return was_changed_by_addendum and has_same_keyword
    # A line of an entry is read again together with the entry's other lines.
    is_part_of_entry = goes_with_entries(order) and not order.text.lower().startswith("training")
    return meant.key in ENTRY_KEYS and is_part_of_entry


def _orders_meant(meant: Field, typed: list[TypedLine], first_line: int) -> list[Order]:
    """Returns the orders in a corrected line, `meant`.

    A line of an entry cannot be read alone, so the whole entry is read from the sheet's `typed`
    lines.
    """
    if meant.key not in ENTRY_KEYS:
        return orders_in(meant)
    fields = (_first_field(number, text) for number, text in typed)
    return read_entry([field for field in fields if field.key in ENTRY_KEYS], first_line)


def _swapped(
    lines: list[SourcedOrder], old: list[SourcedOrder], new: list[SourcedOrder]
) -> list[SourcedOrder]:
    """Returns `lines` without the `old` ones, and with the `new` where the first old one stood.

    The place matters, since the order of lines decides ties. If no old line is there, the new ones
    come last.
    """
    for index, line in enumerate(lines):
        if line in old:
            following = [later for later in lines[index:] if later not in old]
            return [*lines[:index], *new, *following]
    return [*lines, *new]


def fault_in(reading: LineInterpreted, lines: Sequence[SourcedOrder]) -> UnreadableOrder | None:
    """Returns the unreadable order that the game master's corrected line has given, or None.

    `lines` are the team's lines after that correction. It raises if the corrected line is blank.
    """
    orders = [line.order for line in lines if reading in line.interpretations]
    if not orders or not _first_field(reading.line, reading.meant).value:
        raise error_for("desk.no_order")
    for order in orders:
        if isinstance(order, UnreadableOrder) and order.line == reading.line:
            return order
    return None
