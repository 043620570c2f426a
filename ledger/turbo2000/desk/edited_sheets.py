"""A played sheet as a text to edit, and what an amendment plays in its place."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import msgspec

from events.turbo2000.orders import EntryOrder, Order, SheetEntered, UnreadableOrder, as_understood
from ledger.turbo2000.desk.records import SourcedOrder
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_of
from ledger.turbo2000.sheets.fields import field_of


def sheet_text(sheets: WaitingSheets, label: str) -> str:
    """Returns a team's played sheets as it could have typed them.

    It has only what the log has, so no password, name or address. See also `is_whole`.
    """
    heading = [f"RENNSTALL: {sheets.team}", f"RENNEN: {label}"]
    lines = []
    if sheets.order_sheet or not sheets.entries:
        lines += ["ZUGABGABEBLATT", *heading, *_typed_texts(sheets.orders), ""]
    for entry_sheet in _entry_sheets(sheets.entries):
        lines += ["RENNMELDEBLATT", *heading, *_typed_texts(entry_sheet), ""]
    return "\n".join(lines)


def _entry_sheets(entries: list[SourcedOrder]) -> list[list[SourcedOrder]]:
    """Splits a team's entries into sheets. Each car begins one, even if its entry is faulty."""
    sheets: list[list[SourcedOrder]] = []
    for line in entries:
        if not sheets or _begins_another_car(line.order, sheets[-1]):
            sheets.append([])
        sheets[-1].append(line)
    return sheets


def _begins_another_car(order: Order, sheet: list[SourcedOrder]) -> bool:
    if not _is_void_entry(order):
        return isinstance(order, EntryOrder)
    # The faulty lines of one car follow each other, and all name the same driver.
    previous = sheet[-1]
    return not _is_void_entry(previous.order) or driver_of(previous) != getattr(order, "driver", "")


def _is_void_entry(order: Order) -> bool:
    return isinstance(order, UnreadableOrder) and order.topic == "entry"


def is_whole(sheets: WaitingSheets) -> bool:
    """Tells whether the log has the text of all these sheets' orders.

    It lacks a line that was no order at all. Of a void entry, it has only the faulty lines.
    """
    return all(line.order.text and not _is_void_entry(line.order) for line in sheets.lines)


def _typed_texts(lines: list[SourcedOrder]) -> Iterator[str]:
    """Yields the text of each typed line once, though one line can give several orders."""
    for (_, text), _ in groupby(lines, lambda line: (line.order.line, line.order.text)):
        if field_of(text).key == "press":
            first_paragraph, *paragraphs = text.split("\n")
            yield first_paragraph
            yield from (f"PRESSE: {paragraph}" for paragraph in paragraphs)
        elif text:
            yield text


def as_edited(played: WaitingSheets, edited: WaitingSheets) -> WaitingSheets:
    """Returns the sheets with the edited lines in place of all the played ones.

    What the text cannot say stays as it was: that the sheet came late, that it was signed, and who
    has written or interpreted the lines that remain.
    """
    has_order_sheet = bool(edited.order_sheet)
    return replace(
        edited,
        orders=_with_played_lines(edited.orders, played.orders),
        entries=_with_played_lines(edited.entries, played.entries),
        signed=has_order_sheet and (played.signed or edited.signed),
        late=played.late,
        redated=played.redated,
        with_addendum=has_order_sheet and (played.with_addendum or edited.with_addendum),
        entered=list(_still_entered(played, edited)),
    )


def _with_played_lines(
    edited: list[SourcedOrder], played: list[SourcedOrder]
) -> list[SourcedOrder]:
    """Returns the edited lines. Each that was not touched is the played one, with its number."""
    unmatched = list(played)
    lines = []
    for line in edited:
        twin = next((old for old in unmatched if _are_alike(old, line)), None)
        if twin is None:
            lines.append(line)
        else:
            unmatched.remove(twin)
            lines.append(twin)
    return lines


def _are_alike(one: SourcedOrder, other: SourcedOrder) -> bool:
    has_same_text = one.order.text == other.order.text
    return has_same_text and as_understood(one.order) == as_understood(other.order)


def _still_entered(played: WaitingSheets, edited: WaitingSheets) -> Iterator[SheetEntered]:
    """Yields what the game master had written for the team (T50), as far as it is still there."""
    for act in played.entered:
        drivers = tuple(name for name in act.drivers if name in edited.drivers)
        has_order_sheet = act.order_sheet and bool(edited.order_sheet)
        if has_order_sheet or drivers:
            yield msgspec.structs.replace(act, order_sheet=has_order_sheet, drivers=drivers)
