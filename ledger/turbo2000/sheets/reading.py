"""A text, read as filled-in sheets: who sends them, for which round, and with what orders."""

import re
from dataclasses import dataclass, field
from typing import cast

from msgspec.structs import replace

from events.turbo2000.orders import (
    MAX_PRESS_LENGTH,
    ContactOrder,
    EntryOrder,
    Order,
    PressOrder,
    Topic,
    UnreadableOrder,
)
from events.turbo2000.remarks import Arguments
from events.turbo2000.terms import Round
from ledger.files.faults import RefusalError, UnreadableError
from ledger.turbo2000.sheets.fields import (
    ENTRY_KEYS,
    ENTRY_SHEET,
    MAX_LINE_LENGTH,
    ORDER_SHEET,
    PERSONAL,
    STRAY,
    Field,
)
from ledger.turbo2000.sheets.finding import Sheet, find_sheets
from ledger.turbo2000.sheets.manner import FILE, Manner
from ledger.turbo2000.sheets.orders import Component, read_component, read_orders, read_points
from ledger.turbo2000.sheets.passed_over import PassedOver, words_of
from ledger.turbo2000.sheets.strays import looks_like_order, meant_keyword

_ROUND = re.compile(r"([1-9][0-9]{0,3}) ?[/\u2044-] ?([1-9][0-9]{0,2})(?:[ ,]+\(?[^\W\d][^0-9]*)?")
# Word turns 1/2 into one character.
_FRACTIONS = str.maketrans(
    dict(zip("½⅓⅔¼¾⅕⅖⅗⅘⅙⅚", "1/2 1/3 2/3 1/4 3/4 1/5 2/5 3/5 4/5 1/6 5/6".split(), strict=True))  # noqa: SIM905
)
_MAIL_ADDRESS = re.compile(r"(?<!\S)\S+@\S+")
ADDRESS_MASK = "..."
_MAX_NAME_LENGTH = 40


@dataclass
class FilledSheet:
    """`entries` holds what stands or falls with an entry: itself, its faults, or a training bid."""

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
    personal: dict[str, str] = field(default_factory=dict)
    orders: list[Order] = field(default_factory=list)
    entries: list[Order] = field(default_factory=list)
    # The number and text of each line that gave an order or a fault.
    typed: list[tuple[int, str]] = field(default_factory=list)
    # The same of the prose between its lines.
    remarks: list[tuple[int, str]] = field(default_factory=list)

    @property
    def replaces_order_sheet(self) -> bool:
        return self.order_sheet and not self.is_addendum

    @property
    def written_for(self) -> str:
        """What its RENNEN says, as far as that may be published."""
        if self.bad_round:
            return re.sub(r"[^0-9/.]+", " ", self.bad_round[1]).strip()[:10] or "?"
        return str(self.round or "")


def read_sheets(
    text: str, source: str, manner: Manner = FILE
) -> tuple[list[FilledSheet], list[PassedOver]]:
    sheets, passed_over = find_sheets(text, source, manner)
    filled: list[FilledSheet] = []
    previous: FilledSheet | None = None
    order_sheets: dict[tuple[str, Round | None], FilledSheet] = {}
    has_order_sheet = any(sheet.heading == ORDER_SHEET for sheet in sheets)
    for sheet in sheets:
        # A newcomer's first sheet need hold no order, and his mail has his address.
        has_address = sheet.has("address") or manner.in_mail
        joins = sheet.untitled and sheet.has("player") and sheet.has("team") and has_address
        is_order_sheet = sheet.heading == ORDER_SHEET or (joins and not has_order_sheet)
        if sheet.is_addendum and all(item.key == STRAY for item in sheet.fields):
            # It is only the word, above a postscript or an entry sheet.
            passed_over += [
                PassedOver(item.line, "prose", words_of(item)[:60], words=words_of(item))
                for item in sheet.fields
            ]
            continue
        own = FilledSheet(source, sheet.line, is_order_sheet, untitled=sheet.untitled)
        own.is_addendum = sheet.is_addendum
        _read_heading(own, sheet, previous)
        key, previous = (own.team.casefold(), own.round), own
        if own.order_sheet:
            order_sheets[key] = own
        _read_body(own, sheet, order_sheets.get(key))
        # A form's unused entry sheet is nothing, but an empty order sheet says "no orders".
        if own.order_sheet or own.entries:
            if not own.team:
                raise RefusalError(source, "no_team", sheet.line)
            filled.append(own)
    return filled, passed_over


def read_round(typed: str) -> Round | None:
    found = _ROUND.fullmatch(typed.translate(_FRACTIONS))
    return Round(int(found[1]), int(found[2])) if found else None


def _heading_fields(sheet: Sheet, source: str) -> dict[str, Field]:
    given: dict[str, Field] = {}
    for item in sheet.fields:
        if item.key in (*PERSONAL, "team", "round") and item.value:
            first = given.setdefault(item.key, item)
            if item.key not in PERSONAL and first.value.casefold() != item.value.casefold():
                raise RefusalError(source, "given_twice", item.line, keyword=item.label)
    return given


def _read_heading(own: FilledSheet, sheet: Sheet, previous: FilledSheet | None) -> None:
    given = _heading_fields(sheet, own.source)
    own.personal = {key: given[key].value[:500] for key in PERSONAL if key in given}
    if team := given.get("team"):
        if len(team.value) > _MAX_NAME_LENGTH or re.search("[/:@\ufffd]", team.value):
            raise RefusalError(own.source, "bad_team", team.line)
        own.team = team.value
    elif previous and (own.is_addendum or not own.order_sheet or not previous.order_sheet):
        own.team = previous.team
    if round_field := given.get("round"):
        own.round = read_round(round_field.value)
        if own.round is None:
            own.bad_round = (round_field.line, round_field.value[:40])
    elif previous and previous.team.casefold() == own.team.casefold():
        own.round, own.bad_round = previous.round, previous.bad_round


def _read_body(own: FilledSheet, sheet: Sheet, order_sheet: FilledSheet | None) -> None:
    entry_fields = [item for item in sheet.fields if item.key in ENTRY_KEYS]
    own.entries += read_entry(entry_fields, sheet.line)
    faults = own.orders if own.order_sheet else own.entries
    for item in sheet.fields:
        if item.key in (*PERSONAL, "team", "round"):
            continue
        holder = own
        if item.key == STRAY:
            meant = "KENNWORT" if item.label else meant_keyword(item.raw)
            args: dict[str, int | str] = {"keyword": meant} if meant else {}
            faults.append(UnreadableOrder("unknown", "not_understood", args, line=item.line))
            if not looks_like_order(item.raw):
                own.remarks.append((item.line, words_of(item)))
        elif item.key in ENTRY_KEYS:
            pass
        elif not (orders := orders_in(item)):
            continue
        elif item.key == "training":
            own.entries += orders
        # Under an entry, "Kontakt: ..." is more likely a signature than a line for the gazette.
        elif order_sheet and (sheet.heading != ENTRY_SHEET or item.key != "contact"):
            holder = order_sheet
            order_sheet.orders += orders
        else:
            faults.append(UnreadableOrder("unknown", "misplaced", line=item.line))
        holder.typed.append((item.line, _as_kept(item)))


def _as_kept(item: Field) -> str:
    if item.key == "press" and len(item.value) <= MAX_PRESS_LENGTH:
        return item.text
    # What follows the word for a password may be one.
    return item.label if item.key == STRAY and item.label else item.text[:MAX_LINE_LENGTH]


def _press(item: Field) -> list[Order]:
    if (length := len(item.value)) > MAX_PRESS_LENGTH:
        args: Arguments = {"length": length, "limit": MAX_PRESS_LENGTH}
        return [UnreadableOrder("press", "press_too_long", args, line=item.line, text=item.label)]
    return [PressOrder(item.value, line=item.line, text=item.text)] * bool(item.value.strip("-_ "))


def orders_in(item: Field) -> list[Order]:
    topic = cast(Topic, item.key)
    if topic == "press":
        return _press(item)
    if len(text := item.text) > MAX_LINE_LENGTH:
        orders: list[Order] = [UnreadableOrder(topic, "line_too_long", {"limit": MAX_LINE_LENGTH})]
    elif topic == "contact":
        orders = [ContactOrder(item.value)] if item.value.strip("-_ ") else []
    else:
        orders = read_orders(topic, item.value)
    return [_placed(order, item.line, text[:MAX_LINE_LENGTH]) for order in orders]


def _placed(order: Order, line: int, text: str) -> Order:
    if "@" in text and isinstance(order, UnreadableOrder):
        # What wasn't understood may be the start of a signature.
        args = {
            key: _MAIL_ADDRESS.sub(ADDRESS_MASK, value) if isinstance(value, str) else value
            for key, value in order.args.items()
        }
        order, text = replace(order, args=args), _MAIL_ADDRESS.sub(ADDRESS_MASK, text)
    return replace(order, line=line, text=text)


def read_entry(fields: list[Field], line: int) -> list[Order]:
    """An entry falls with any of its four components (T8); a line of points falls alone (T3)."""
    components: dict[str, Component] = {}
    points: dict[int, int] = {}
    lines: dict[str, int] = {}
    accepted: list[str] = []
    faults: list[tuple[Field, UnreadableOrder]] = []
    for item in fields:
        try:
            if len(text := item.text) > MAX_LINE_LENGTH:
                raise UnreadableError("line_too_long", limit=MAX_LINE_LENGTH)
            if _fill_in(item, components, points):
                accepted.append(text)
                if item.key not in ("qualifying", "section"):
                    lines[item.key] = item.line
        except UnreadableError as fault:
            topic: Topic = "entry" if len(item.key) == 1 else "points"
            faults.append((item, UnreadableOrder(topic, fault.reason, fault.details)))
    if not accepted and not faults:
        return []
    driver = components["F"].name if "F" in components else ""
    orders = [
        _placed(replace(fault, driver=driver), item.line, item.text[:MAX_LINE_LENGTH])
        for item, fault in faults
    ]
    if any(fault.topic == "entry" for _, fault in faults):
        return orders
    return [_placed(_entry_of(components, points, lines), line, "\n".join(accepted)), *orders]


def _entry_of(
    components: dict[str, Component], points: dict[int, int], lines: dict[str, int]
) -> EntryOrder | UnreadableOrder:
    driver = components["F"].name if "F" in components else ""
    if missing := [letter for letter in "WMRF" if letter not in components]:
        return UnreadableOrder("entry", "entry_incomplete", {"fields": ", ".join(missing)}, driver)
    stated = points.pop(-1, None)
    last = max((stage for stage, spent in points.items() if spent), default=0)
    return EntryOrder(
        chassis=components["W"].name,
        engine=components["M"].name,
        tyres=components["R"].name,
        driver=driver,
        boost=components["M"].setting,
        daring=components["F"].setting,
        points=tuple(points.get(stage, 0) for stage in range(last + 1)),
        stated_rating=components["F"].stated_rating,
        stated_performance=stated,
        lines=lines,
    )


def _fill_in(item: Field, components: dict[str, Component], points: dict[int, int]) -> bool:
    """False if the field is blank. The stated total is kept as the points of stage -1."""
    if len(item.key) == 1:
        component = read_component(item.key, item.value)
        if component and components.setdefault(item.key, component) != component:
            raise UnreadableError("given_twice")
        return component is not None
    spent = read_points(item.value)
    if item.key == "section" and not item.number and spent is not None:
        raise UnreadableError("section_zero")
    stage = -1 if item.key == "performance" else item.number
    if spent is not None and points.setdefault(stage, spent) != spent:
        raise UnreadableError("given_twice")
    return spent is not None
