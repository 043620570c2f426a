"""The game master reads a line as it was meant."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from events.errors import PitbookError
from events.turbo2000.orders import (
    LineCompleted,
    LineInterpreted,
    Order,
    Reading,
    UnreadableOrder,
    goes_with_entries,
)
from ledger.turbo2000.desk.records import Sourced, Typed
from ledger.turbo2000.sheets.fields import ENTRY_KEYS, ORDER_KEYS, Cutter, Field, field_of
from ledger.turbo2000.sheets.reading import orders_in, read_entry


def _field(line: int, text: str) -> Field:
    return next(Cutter().cut(line, text))


def find_line(typed: Mapping[str, Sequence[Typed]], line: int, meant: str) -> tuple[str, str, str]:
    """The sheet and the text at a line, and what was meant, with its keyword.

    Where several files or fields share the line number, the most alike is taken.
    """
    found = [(sheet, text) for sheet, own in typed.items() for n, text in own if n == line]
    if not found:
        numbers = sorted({n for own in typed.values() for n, _ in own})
        listed = ", ".join(map(str, numbers)) or "none"
        raise PitbookError(f"No order stands at line {line}. The team's lines are: {listed}.")
    sheet, text = max(
        found, key=lambda f: SequenceMatcher(None, f[1].lower(), meant.lower()).ratio()
    )
    if not _field(line, meant).label:
        meant = f"{_field(line, text).label} {meant}".strip()
    fields = list(Cutter().cut(line, meant))
    if len(fields) != 1 or fields[0].key not in (*ORDER_KEYS, *ENTRY_KEYS, "training"):
        raise PitbookError('Give one whole order with its keyword, like "BAU: W 600.000".')
    return sheet, text, meant


def reread(
    orders: list[Sourced],
    entries: list[Sourced],
    typed: list[Typed],
    sheet: str,
    reading: LineInterpreted | LineCompleted,
) -> tuple[list[Sourced], list[Sourced], list[Typed]]:
    """A team's orders and entries, and that sheet's lines, with one line read otherwise."""
    own = [line for line in (*orders, *entries) if line.sheet == sheet]
    if not own or (reading.line, reading.typed) not in typed:
        return orders, entries, typed
    meant = _field(reading.line, reading.meant)
    replaced = [line for line in own if _is_replaced(line.order, reading, meant, typed)]
    typed = [
        (n, meant.text if (n, text) == (reading.line, reading.typed) else text) for n, text in typed
    ]
    new = _orders_meant(meant, typed, min(*(line.order.line for line in own), typed[0][0]))
    notes = (*dict.fromkeys(note for line in replaced for note in line.interpretations), reading)
    lines = [Sourced(own[0].file, order, sheet, notes) for order in new]
    if meant.key in ORDER_KEYS:
        return _swap(orders, replaced, lines), _swap(entries, replaced, []), typed
    return _swap(orders, replaced, []), _swap(entries, replaced, lines), typed


def _is_replaced(order: Order, reading: Reading, meant: Field, typed: list[Typed]) -> bool:
    """A line of an entry is read again together with the entry's other lines."""
    if order.line == reading.line and order.text in ("", reading.typed):
        return True
    if order.line == reading.line and not goes_with_entries(order):
        # An addendum may have shortened or lengthened it.
        return (order.line, order.text) not in typed and _has_keyword_of(order.text, reading.typed)
    of_entry = goes_with_entries(order) and not order.text.lower().startswith("training")
    return meant.key in ENTRY_KEYS and of_entry


def _has_keyword_of(text: str, other: str) -> bool:
    return field_of(text).key == field_of(other).key


def _orders_meant(meant: Field, typed: list[Typed], first_line: int) -> list[Order]:
    if meant.key not in ENTRY_KEYS:
        return orders_in(meant)
    fields = (_field(*line) for line in typed)
    return read_entry([field for field in fields if field.key in ENTRY_KEYS], first_line)


def _swap(lines: list[Sourced], old: list[Sourced], new: list[Sourced]) -> list[Sourced]:
    """In the place of the old lines, since sheet order decides ties."""
    place = next((n for n, line in enumerate(lines) if line in old), len(lines))
    return [*lines[:place], *new, *(line for line in lines[place:] if line not in old)]


def objection(lines: Sequence[Sourced], reading: LineInterpreted) -> UnreadableOrder | None:
    """Raises if the reading is blank, and returns its fault if it has one."""
    own = [line.order for line in lines if reading in line.interpretations]
    if not own or not _field(reading.line, reading.meant).value:
        raise PitbookError("That gives no order. An interpretation cannot strike a line out.")
    faults = (order for order in own if isinstance(order, UnreadableOrder))
    return next((fault for fault in faults if fault.line == reading.line), None)
