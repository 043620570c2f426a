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
from ledger.turbo2000.desk.records import Sourced
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.fields import field_of
from ledger.turbo2000.sheets.orders import without_kinds
from ledger.turbo2000.sheets.reading import orders_in


def subject_of(order: Order, drivers: DriverDirectory) -> Hashable | None:
    """A later order with the same subject replaces it. One without a subject is never replaced."""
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
    waiting: Sequence[Sourced], added: Sequence[Sourced], drivers: DriverDirectory
) -> list[Sourced]:
    """The waiting orders less those that the addendum replaces, and then its own."""
    subjects = {subject_of(line.order, drivers) for line in added} - {None}
    lines: list[Sourced] = []
    shortened: set[tuple[str, int, str]] = set()
    for line in waiting:
        order = line.order
        rest = _without_replaced_amounts(line, subjects)
        if rest is None:
            is_faulty = isinstance(order, UnreadableOrder)
            subject = getattr(order, "topic", None) if is_faulty else subject_of(order, drivers)
            if subject not in subjects:
                lines.append(line)
        elif (line.sheet, order.line, order.text) not in shortened:
            shortened.add((line.sheet, order.line, order.text))
            lines += rest
    return _with_one_press([*lines, *added])


def added_up_again(orders: Sequence[Sourced], drivers: DriverDirectory) -> list[Sourced]:
    """After a line was read otherwise, it may replace an earlier one, or be replaced itself."""
    lines: list[Sourced] = []
    for _, of_sheet in groupby(orders, lambda line: line.sheet):
        lines = with_addendum(lines, list(of_sheet), drivers)
    return lines


def _without_replaced_amounts(line: Sourced, subjects: set[Hashable]) -> list[Sourced] | None:
    """All that is left of a line with an amount for each kind. None if it stays as it is.

    Its text is shortened too, since the audit reads every logged line again.
    """
    item = field_of(line.order.text)
    kinds = [kind for kind in KINDS if (item.key, kind) in subjects]
    if not kinds or (rest := without_kinds(item.value, kinds)) == item.value:
        return None
    item.line = line.order.line
    item.raw = rest
    return [replace(line, order=order) for order in orders_in(item)]


def _with_one_press(lines: Iterable[Sourced]) -> list[Sourced]:
    """More press is a further paragraph (T47). If it does not fit, T4 rejects it alone."""
    joined: list[Sourced] = []
    place = None
    for line in lines:
        if not isinstance(line.order, PressOrder):
            joined.append(line)
        elif place is None:
            place = len(joined)
            joined.append(line)
        else:
            first = joined[place]
            item = field_of(first.order.text)
            item.line = first.order.line
            item.raw = f"{item.value}\n{line.order.message}"
            if len(item.raw) > MAX_PRESS_LENGTH:
                joined.append(line)
            else:
                joined[place] = replace(first, order=orders_in(item)[0])
    return joined
