"""Reads a text as filled-in sheets: who sends them, for which round, and with what orders."""

import dataclasses
import re
from typing import cast

from msgspec.structs import replace

from events.turbo2000.orders import (
    MAX_PRESS_LENGTH,
    ContactOrder,
    Order,
    PressOrder,
    Topic,
    UnreadableOrder,
)
from events.turbo2000.remarks import Arguments
from events.turbo2000.terms import Round
from ledger.files.faults import RefusalError, UnreadableError
from ledger.turbo2000.sheets.entries import EntryForm
from ledger.turbo2000.sheets.fields import (
    COMPONENT_KEYS,
    ENTRY_KEYS,
    ENTRY_SHEET,
    MAX_LINE_LENGTH,
    ORDER_SHEET,
    PERSONAL_KEYS,
    SENDER_KEYS,
    STRAY,
    Field,
)
from ledger.turbo2000.sheets.finding import Sheet, find_sheets
from ledger.turbo2000.sheets.manner import FILE, Manner
from ledger.turbo2000.sheets.orders import read_orders
from ledger.turbo2000.sheets.passed_over import BEGINNING_LENGTH, PassedOver, words_of
from ledger.turbo2000.sheets.strays import looks_like_order, meant_keyword

_ROUND = re.compile(
    r"(?P<year>[1-9][0-9]{0,3}) ?[/\u2044-] ?(?P<race>[1-9][0-9]{0,2})"
    r"(?:[ ,]+\(?[^\W\d][^0-9]*)?"  # Words may follow, as in "2/3 (Monza)".
)
# Word turns 1/2 into one character.
_FRACTIONS = str.maketrans({
    "½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅕": "1/5",
    "⅖": "2/5", "⅗": "3/5", "⅘": "4/5", "⅙": "1/6", "⅚": "5/6",
})  # fmt: skip
_MAIL_ADDRESS = re.compile(r"(?<!\S)\S+@\S+")
ADDRESS_MASK = "..."
# The last of these stands for a character that could not be decoded.
_NOT_IN_TEAM_NAME = re.compile("[/:@\ufffd]")
_MAX_NAME_LENGTH = 40
_MAX_PERSONAL_LENGTH = 500
_MAX_BAD_ROUND_LENGTH = 40
_MAX_PUBLISHED_ROUND_LENGTH = 10


@dataclasses.dataclass
class FilledSheet:
    """An order sheet or an entry sheet, as it was understood."""

    source: str
    line: int
    order_sheet: bool
    team: str = ""
    round: Round | None = None
    # The line and the text of a RENNEN that names no round.
    bad_round: tuple[int, str] | None = None
    untitled: bool = False
    # T48: it is an order sheet that adds to the waiting one.
    is_addendum: bool = False
    # By key: the player's name, address and passwords, as far as it gives them.
    personal: dict[str, str] = dataclasses.field(default_factory=dict)
    orders: list[Order] = dataclasses.field(default_factory=list)
    # What stands or falls with an entry: itself, its faults, or a training bid.
    entries: list[Order] = dataclasses.field(default_factory=list)
    # The number and text of each line that gave an order or a fault.
    typed: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    # The number and text of each line of prose within it.
    remarks: list[tuple[int, str]] = dataclasses.field(default_factory=list)

    @property
    def replaces_order_sheet(self) -> bool:
        return self.order_sheet and not self.is_addendum

    @property
    def written_for(self) -> str:
        """Returns the round that the sheet names, as text that may be published, or "" for none.

        If its RENNEN line is no valid round, only the figures in it are returned, or else "?".
        """
        if self.bad_round:
            _, typed = self.bad_round
            figures = re.sub(r"[^0-9/.]+", " ", typed).strip()
            return figures[:_MAX_PUBLISHED_ROUND_LENGTH] if figures else "?"
        return str(self.round) if self.round else ""


def read_sheets(
    text: str, source: str, manner: Manner = FILE
) -> tuple[list[FilledSheet], list[PassedOver]]:
    """Returns the sheets in a text, and the lines that are no part of one.

    A faulty line becomes an `UnreadableOrder`. Only a fault that spoils a whole sheet, such as a
    missing team, raises `RefusalError`.
    """
    sheets, passed_over = find_sheets(text, source, manner)
    has_order_sheet = any(sheet.heading == ORDER_SHEET for sheet in sheets)
    filled_sheets: list[FilledSheet] = []
    previous: FilledSheet | None = None
    latest_order_sheets: dict[tuple[str, Round | None], FilledSheet] = {}
    for sheet in sheets:
        if sheet.is_addendum and all(field.key == STRAY for field in sheet.fields):
            # The word NACHTRAG has no orders below it, so it only begins a postscript.
            passed_over += [_as_postscript(field) for field in sheet.fields]
            continue
        is_newcomers_sheet = not has_order_sheet and _introduces_newcomer(sheet, manner)
        filled = FilledSheet(
            source,
            sheet.line,
            order_sheet=sheet.heading == ORDER_SHEET or is_newcomers_sheet,
            untitled=sheet.untitled,
            is_addendum=sheet.is_addendum,
        )
        _read_sender(filled, sheet, previous)
        previous = filled
        team_and_round = (filled.team.casefold(), filled.round)
        if filled.order_sheet:
            latest_order_sheets[team_and_round] = filled
        _read_body(filled, sheet, latest_order_sheets.get(team_and_round))
        # A form's unused entry sheet is nothing, but an empty order sheet says "no orders".
        if filled.order_sheet or filled.entries:
            if not filled.team:
                raise RefusalError(source, "no_team", sheet.line)
            filled_sheets.append(filled)
    return filled_sheets, passed_over


def _as_postscript(field: Field) -> PassedOver:
    words = words_of(field)
    return PassedOver(field.line, "prose", words[:BEGINNING_LENGTH], words=words)


def _introduces_newcomer(sheet: Sheet, manner: Manner) -> bool:
    """Tells whether a sheet without a heading has a player's name, team and address.

    That is all that a newcomer must send to join, so the sheet counts even without orders.
    """
    # A mail has its sender's address.
    has_address = sheet.has("address") or manner.in_mail
    return sheet.untitled and sheet.has("player") and sheet.has("team") and has_address


def read_round(typed: str) -> Round | None:
    """Reads a round such as "2/3". Returns None if the text names none."""
    match = _ROUND.fullmatch(typed.translate(_FRACTIONS))
    return Round(int(match["year"]), int(match["race"])) if match else None


def _sender_fields(sheet: Sheet, source: str) -> dict[str, Field]:
    """Returns the first filled-in field of each of the `SENDER_KEYS`.

    Raises `RefusalError` if the sheet names two teams or two rounds.
    """
    fields_by_key: dict[str, Field] = {}
    for field in sheet.fields:
        if field.key in SENDER_KEYS and field.value:
            first = fields_by_key.setdefault(field.key, field)
            is_team_or_round = field.key not in PERSONAL_KEYS
            if is_team_or_round and first.value.casefold() != field.value.casefold():
                raise RefusalError(source, "given_twice", field.line, keyword=field.label)
    return fields_by_key


def _read_sender(filled: FilledSheet, sheet: Sheet, previous: FilledSheet | None) -> None:
    """Copies the player's details, the team and the round from `sheet` into `filled`.

    If the sheet names no team or no round, it may take that of `previous`, the sheet above it.
    """
    fields = _sender_fields(sheet, filled.source)
    for key in PERSONAL_KEYS:
        if key in fields:
            filled.personal[key] = fields[key].value[:_MAX_PERSONAL_LENGTH]

    if team := fields.get("team"):
        if len(team.value) > _MAX_NAME_LENGTH or _NOT_IN_TEAM_NAME.search(team.value):
            raise RefusalError(filled.source, "bad_team", team.line)
        filled.team = team.value
    elif previous:
        # One order sheet right below another is hardly from the same team.
        is_second_order_sheet = filled.replaces_order_sheet and previous.order_sheet
        if not is_second_order_sheet:
            filled.team = previous.team

    if round_field := fields.get("round"):
        filled.round = read_round(round_field.value)
        if filled.round is None:
            filled.bad_round = (round_field.line, round_field.value[:_MAX_BAD_ROUND_LENGTH])
    elif previous and previous.team.casefold() == filled.team.casefold():
        filled.round = previous.round
        filled.bad_round = previous.bad_round


def _read_body(filled: FilledSheet, sheet: Sheet, order_sheet: FilledSheet | None) -> None:
    """Reads the entry and the orders of `sheet`. The entry goes into `filled`.

    The orders go into `order_sheet`, which is the team's latest order sheet for that round and may
    be `filled` itself. So an order counts even if it was written below an entry.
    """
    entry_fields = [field for field in sheet.fields if field.key in ENTRY_KEYS]
    filled.entries += read_entry(entry_fields, sheet.line)
    for field in sheet.fields:
        if field.key in SENDER_KEYS:
            continue
        if field.key == STRAY:
            _reject_stray(filled, field)
        elif field.key in ENTRY_KEYS:
            _note_as_typed(filled, field)
        elif field.key == "contact" and sheet.heading == ENTRY_SHEET:
            # There, "Kontakt: ..." is more likely a signature than a line for the gazette.
            _add_orders(filled, field, order_sheet=None)
        else:
            _add_orders(filled, field, order_sheet)


def _add_orders(filled: FilledSheet, field: Field, order_sheet: FilledSheet | None) -> None:
    """Adds a field's orders to `order_sheet`. If that is None, `filled` gets a fault instead.

    A bid for training always goes into `filled`, since it belongs with the entries.
    """
    orders = orders_in(field)
    if not orders:
        return
    if field.key == "training":
        filled.entries += orders
        _note_as_typed(filled, field)
    elif order_sheet:
        order_sheet.orders += orders
        _note_as_typed(order_sheet, field)
    else:
        _add_fault(filled, UnreadableOrder("unknown", "misplaced", line=field.line))
        _note_as_typed(filled, field)


def _reject_stray(filled: FilledSheet, stray: Field) -> None:
    """Adds a fault for a line without a keyword. Prose is also kept for the game master."""
    # Stray text has a label only if it follows a word for a password.
    keyword = "KENNWORT" if stray.label else meant_keyword(stray.raw)
    args: Arguments = {"keyword": keyword} if keyword else {}
    _add_fault(filled, UnreadableOrder("unknown", "not_understood", args, line=stray.line))
    if not looks_like_order(stray.raw):
        filled.remarks.append((stray.line, words_of(stray)))
    _note_as_typed(filled, stray)


def _add_fault(filled: FilledSheet, fault: UnreadableOrder) -> None:
    if filled.order_sheet:
        filled.orders.append(fault)
    else:
        filled.entries.append(fault)


def _note_as_typed(filled: FilledSheet, field: Field) -> None:
    """Adds a field's text to `filled.typed`, cut to its limit and without a possible password."""
    if field.key == "press" and len(field.value) <= MAX_PRESS_LENGTH:
        text = field.text
    elif field.key == STRAY and field.label:
        # The label is a word like "Kennwort", so the text after it may be a password.
        text = field.label
    else:
        text = field.text[:MAX_LINE_LENGTH]
    filled.typed.append((field.line, text))


def orders_in(field: Field) -> list[Order]:
    """Returns the orders in one field, each with its line and text. A blank field has none."""
    topic = cast(Topic, field.key)
    if topic == "press":
        return _press_orders(field)
    text = field.text
    orders: list[Order]
    if len(text) > MAX_LINE_LENGTH:
        orders = [UnreadableOrder(topic, "line_too_long", {"limit": MAX_LINE_LENGTH})]
    elif topic == "contact":
        orders = [] if _is_blank(field) else [ContactOrder(field.value)]
    else:
        orders = read_orders(topic, field.value)
    return [_with_line(order, field.line, text[:MAX_LINE_LENGTH]) for order in orders]


def _press_orders(field: Field) -> list[Order]:
    length = len(field.value)
    if length > MAX_PRESS_LENGTH:
        args: Arguments = {"length": length, "limit": MAX_PRESS_LENGTH}
        return [UnreadableOrder("press", "press_too_long", args, line=field.line, text=field.label)]
    if _is_blank(field):
        return []
    return [PressOrder(field.value, line=field.line, text=field.text)]


def _is_blank(free_text: Field) -> bool:
    return not free_text.value.strip("-_ ")


def _with_line(order: Order, line: int, text: str) -> Order:
    """Returns the order with its line and text. Mail addresses in a faulty one are masked."""
    if "@" in text and isinstance(order, UnreadableOrder):
        # A faulty line is logged as typed, and may have run into the sender's signature.
        args = {
            key: _MAIL_ADDRESS.sub(ADDRESS_MASK, value) if isinstance(value, str) else value
            for key, value in order.args.items()
        }
        return replace(order, args=args, line=line, text=_MAIL_ADDRESS.sub(ADDRESS_MASK, text))
    return replace(order, line=line, text=text)


def read_entry(fields: list[Field], line: int) -> list[Order]:
    """Returns the entry that these fields make, and then their faults. A blank entry gives nothing.

    A fault in one of the four components voids the entry (T8). A faulty line of points is only
    left out of it (T3).
    """
    form = EntryForm()
    accepted_texts: list[str] = []
    faulty_fields: list[tuple[Field, UnreadableError]] = []
    for field in fields:
        text = field.text
        try:
            if len(text) > MAX_LINE_LENGTH:
                raise UnreadableError("line_too_long", limit=MAX_LINE_LENGTH)
            if form.fill_in(field):
                accepted_texts.append(text)
        except UnreadableError as error:
            faulty_fields.append((field, error))
    if not accepted_texts and not faulty_fields:
        return []
    faults = [_entry_fault(field, error, form.driver) for field, error in faulty_fields]
    if any(field.key in COMPONENT_KEYS for field, _ in faulty_fields):
        return faults
    return [_with_line(form.as_order(), line, "\n".join(accepted_texts)), *faults]


def _entry_fault(field: Field, error: UnreadableError, driver: str) -> Order:
    topic: Topic = "entry" if field.key in COMPONENT_KEYS else "points"
    fault = UnreadableOrder(topic, error.reason, error.details, driver=driver)
    return _with_line(fault, field.line, field.text[:MAX_LINE_LENGTH])
