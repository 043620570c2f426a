"""T48: what an addendum does to the order sheet that is waiting."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from events.turbo2000.orders import (
    MAX_PRESS_LENGTH,
    BidOrder,
    BuildOrder,
    ContactOrder,
    DevelopOrder,
    Order,
    PressOrder,
    StandingOrder,
    UnreadableOrder,
)
from events.turbo2000.terms import KINDS
from ledger.turbo2000.desk.records import SourcedOrder
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.fields import field_of
from ledger.turbo2000.sheets.orders import without_kinds
from ledger.turbo2000.sheets.reading import orders_in


def subject_of(order: Order, drivers: DriverDirectory) -> Hashable | None:
    """Returns a key for what an order is about, such as ("build", "M") for building engines.

    An order in an addendum replaces a waiting order with the same key. The key is None for an order
    that is never replaced.
    """
    match order:
        case BuildOrder():
            return "build", order.kind
        case DevelopOrder():
            return "develop", order.kind
        case BidOrder():
            return "bid", drivers.key_of(order.driver), order.year
        case ContactOrder():
            return "contact"
        case StandingOrder():
            return "standing"
    return None


def with_addendum(
    waiting: Sequence[SourcedOrder], added: Sequence[SourcedOrder], drivers: DriverDirectory
) -> list[SourcedOrder]:
    """Returns the waiting orders that an addendum leaves standing, followed by the addendum's."""
    new_subjects = {subject_of(line.order, drivers) for line in added} - {None}
    standing: list[SourcedOrder] = []
    # A typed line such as "BAU: W 600.000 M 200.000" has given one order for each amount. What
    # remains of that line must be added only once.
    shortened_lines: set[tuple[str, int, str]] = set()
    for line in waiting:
        remainder = _without_replaced_amounts(line, new_subjects)
        typed_line = (line.sheet, line.order.line, line.order.text)
        if remainder is None:
            if _subject_or_topic(line.order, drivers) not in new_subjects:
                standing.append(line)
        elif typed_line not in shortened_lines:
            shortened_lines.add(typed_line)
            standing += remainder
    return _with_one_press([*standing, *added])


def _subject_or_topic(order: Order, drivers: DriverDirectory) -> Hashable | None:
    """Returns what an order is about, as `subject_of` does, even if it was not understood.

    Such a line still has a topic, such as "contact".
    """
    if isinstance(order, UnreadableOrder):
        return getattr(order, "topic", None)
    return subject_of(order, drivers)


def added_up_again(orders: Sequence[SourcedOrder], drivers: DriverDirectory) -> list[SourcedOrder]:
    """Applies each sheet anew as an addendum to those before it, and returns what stands.

    This is needed after a line was corrected. The line may then be about something else, and so
    replace an earlier line or be replaced by a later one.
    """
    lines: list[SourcedOrder] = []
    for _, orders_of_sheet in groupby(orders, lambda line: line.sheet):
        lines = with_addendum(lines, list(orders_of_sheet), drivers)
    return lines


def _without_replaced_amounts(
    line: SourcedOrder, replaced_subjects: set[Hashable]
) -> list[SourcedOrder] | None:
    """Returns the orders that remain of a typed line once an addendum replaces some amounts.

    A line such as "BAU: W 600.000 M 200.000" has an amount for each kind of part. The result is
    None if the line loses no amount. The remaining orders get a shortened text, since the audit
    reads each order's text again.
    """
    field = field_of(line.order.text)
    replaced_kinds = [kind for kind in KINDS if (field.key, kind) in replaced_subjects]
    if not replaced_kinds:
        return None
    remaining_amounts = without_kinds(field.value, replaced_kinds)
    if remaining_amounts == field.value:
        return None
    field.line = line.order.line
    field.raw = remaining_amounts
    return [replace(line, order=order) for order in orders_in(field)]


def _with_one_press(lines: Iterable[SourcedOrder]) -> list[SourcedOrder]:
    """Returns the lines with every later press text added to the first, as paragraphs (T47).

    A text that would make the press too long stays a line of its own, so that T4 rejects only that
    text.
    """
    joined: list[SourcedOrder] = []
    press_index = None
    for line in lines:
        if not isinstance(line.order, PressOrder):
            joined.append(line)
        elif press_index is None:
            press_index = len(joined)
            joined.append(line)
        else:
            first_press = joined[press_index]
            field = field_of(first_press.order.text)
            field.line = first_press.order.line
            field.raw = f"{field.value}\n{line.order.message}"
            if len(field.raw) > MAX_PRESS_LENGTH:
                joined.append(line)
            else:
                joined[press_index] = replace(first_press, order=orders_in(field)[0])
    return joined
