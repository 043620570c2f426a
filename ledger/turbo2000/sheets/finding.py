"""Finds the sheets in a text, and sets aside what is not part of any."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from events.turbo2000.terms import KINDS
from ledger.files.faults import RefusalError
from ledger.files.text import printable
from ledger.mail.quoting import quoted_lines
from ledger.turbo2000.sheets.closings import CLOSING_LINE
from ledger.turbo2000.sheets.fields import (
    CLOSING,
    ENTRY_SHEET,
    HEADINGS,
    ORDER_SHEET,
    PERSONAL,
    STRAY,
    Cutter,
    Field,
    begins_with_keyword,
    has_keyword,
)
from ledger.turbo2000.sheets.own_letters import lines_of_ours
from ledger.turbo2000.sheets.press import with_further_lines
from ledger.turbo2000.sheets.strays import join_continuations, looks_like_order

MAX_SHEET_LINES = 200
MAX_SHEETS = 1000
UNTITLED = "untitled"
ORDER_KEYS = ("scrap", "build", "develop", "deal", "contact", "bid", "press", "standing")
ENTRY_KEYS = ("W", "M", "R", "F", "performance", "qualifying", "section")
_PHONE_OR_SITE = re.compile(r"[+(0][0-9 ()/.-]{6,}|(?:www\.|https?:)\S+")
_SPLIT_KEYWORD = re.compile(r"(?<!\S)(?:rennabschnitt|section) *\Z", re.IGNORECASE)


class PassedOver(NamedTuple):
    """`orders` has what it would have ordered. A quote is `unmarked` where it has no `>`."""

    line: int
    why: Literal["prose", "signature", "after_closing", "quoted", "attachment", "ours"]
    text: str
    has_keyword: bool = False
    orders: tuple[str, ...] = ()
    unmarked: bool = False


@dataclass
class Sheet:
    heading: str
    line: int
    fields: list[Field] = field(default_factory=list)
    run_together: bool = False
    untitled: bool = False

    def has(self, *keys: str) -> bool:
        return any(field.key in keys for field in self.fields)


def find_sheets(text: str, source: str, *, in_mail: bool) -> tuple[list[Sheet], list[PassedOver]]:
    sheets: list[Sheet] = []
    passed_over: list[PassedOver] = []
    cutter = Cutter()
    sheet: Sheet | None = None
    signed_off = False
    passwords: list[Field] = []
    # What stands above the first RENNSTALL belongs to its sheet, if that has no heading.
    loose: list[Field] = []
    for item in _fields(text, cutter, passed_over, in_mail):
        if len(sheets) > MAX_SHEETS:
            raise RefusalError(source, "too_many_sheets", limit=MAX_SHEETS)
        if item.key in HEADINGS:
            sheet, signed_off = Sheet(item.key, item.line), False
            sheets.append(sheet)
        elif item.key.endswith("password") and (sheet is None or signed_off):
            passwords.append(item)
        elif sheet and _continues_spending(sheet, item):
            sheet.fields[-1].raw += f" {item.key} {item.raw}"
        elif signed_off or _signs_off(sheet, item):
            # A greeting at the top of a letter doesn't end it.
            sheet, signed_off = None, bool(sheets)
            passed_over.append(_after_closing(item))
        elif heading := _implied_heading(sheet, item):
            sheets.append(sheet := _untitled(heading, item, [] if sheets else loose))
        elif sheet is None:
            loose.append(item)
        else:
            sheet.fields.append(item)
            sheet.run_together = cutter.run_together
            if len(sheet.fields) > MAX_SHEET_LINES:
                raise RefusalError(source, "sheet_too_long", sheet.line, limit=MAX_SHEET_LINES)
    passed_over += [
        PassedOver(own.line, "prose", _shown(own), orders=_orders([own])) for own in loose
    ]
    for sheet in sheets:
        sheet.fields = join_continuations(sheet.fields, sheet.run_together)
        passed_over += _drop_trailing_prose(sheet)
        sheet.fields += passwords[:2]
    return sheets, sorted(passed_over)


def _untitled(heading: str, first: Field, loose: list[Field]) -> Sheet:
    """It takes from `loose` the fields that stand right above it."""
    fields = [first]
    while loose and loose[-1].key != STRAY and len(fields) < MAX_SHEET_LINES:
        fields.insert(0, loose.pop())
    if heading == UNTITLED and any(item.key in ORDER_KEYS for item in fields):
        heading = ORDER_SHEET
    return Sheet(heading, fields[0].line, fields, untitled=heading != ENTRY_SHEET)


def _orders(fields: Iterable[Field]) -> tuple[str, ...]:
    """The text of those that are filled in."""

    def is_filled(item: Field) -> bool:
        if item.key in ("contact", "press", "standing"):
            return bool(item.value) and item.label.isupper()
        has_figure = re.search("[0-9]", item.value) and not _PHONE_OR_SITE.fullmatch(item.raw)
        return item.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and bool(has_figure)

    return tuple(item.text for item in fields if is_filled(item))


def _signs_off(sheet: Sheet | None, item: Field) -> bool:
    return item.key == CLOSING or (sheet is not None and _is_signature(sheet, item))


def _after_closing(item: Field) -> PassedOver:
    is_order = item.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and item.key != "contact"
    if is_order and not _PHONE_OR_SITE.fullmatch(item.raw):
        return PassedOver(item.line, "after_closing", _shown(item), orders=_orders([item]))
    return PassedOver(item.line, "signature", _shown(item))


def _fields(
    text: str, cutter: Cutter, passed_over: list[PassedOver], in_mail: bool
) -> Iterator[Field]:
    lines = [printable(line) for line in text.split("\n")]
    quoted, ours = quoted_lines(lines, _is_sheet_line, in_mail=in_mail), lines_of_ours(lines)
    carried, press_ends, not_own = "", 0, quoted | ours
    for index, typed in enumerate(lines):
        line, number = typed.strip(), index + 1
        if not line or line.startswith("#") or index < press_ends:
            continue
        if index in quoted:
            passed_over.append(_quoted(line[:500], number, is_ours=index in ours))
        elif index in ours:
            passed_over.append(PassedOver(number, "ours", ""))
        elif CLOSING_LINE.match(line) and not has_keyword(line) and " an alle" not in line:
            yield Field(CLOSING, number, raw=line)
        else:
            # A wrapped line may end between RENNABSCHNITT and its number.
            whole = f"{carried} {line}" if carried else typed
            split = _SPLIT_KEYWORD.search(whole, max(0, len(whole) - 30))
            carried = split[0] if split and cutter.run_together else ""
            fields = list(cutter.cut(number, whole.removesuffix(carried)))
            if fields and fields[-1].key == "press" and not cutter.run_together:
                press_ends = with_further_lines(fields[-1], lines, not_own)
            yield from fields


def _is_sheet_line(line: str) -> bool:
    return begins_with_keyword(line) or has_keyword(line)


def _quoted(line: str, number: int, *, is_ours: bool) -> PassedOver:
    bare = re.sub(r"\A(?:\w*> ?)+", "", line)
    can_order = begins_with_keyword(bare) and not is_ours
    orders = _orders(Cutter().cut(number, bare)) if can_order else ()
    return PassedOver(number, "quoted", "", has_keyword(line), orders, unmarked=bare == line)


def _continues_spending(sheet: Sheet, item: Field) -> bool:
    """`W: 600.000` on the line under `BAU:` is a kind, and no car's chassis."""
    spending = bool(sheet.fields) and sheet.fields[-1].key in ("build", "develop")
    return (
        spending
        and item.key in KINDS
        and not re.search(r"[WMR] ?[0-9]|\+", item.value.replace("DM", ""))
    )


def _is_signature(sheet: Sheet, item: Field) -> bool:
    """A signature has fields too: `M: 0171 ...`, or `Kontakt:` and `Team:` under a name."""
    if len(item.key) == 1:
        return bool(_PHONE_OR_SITE.fullmatch(item.raw))
    if item.key not in ("contact", "address", "team") or item.label.isupper():
        return False
    under_prose = bool(sheet.fields) and sheet.fields[-1].key == STRAY
    under_prose = under_prose and not looks_like_order(sheet.fields[-1].raw)
    shouting = all(own.label.isupper() for own in sheet.fields if own.label)
    personal = item.key == "contact" and re.search(r"@|[0-9]{5}", item.raw)
    return under_prose and sheet.has("team") and bool(shouting or personal)


def _shown(item: Field) -> str:
    return (
        item.label if item.key in PERSONAL or (item.key == STRAY and item.label) else item.text[:60]
    )


def _implied_heading(sheet: Sheet | None, item: Field) -> str | None:
    """The sheet that a field begins where the heading was left out."""
    if sheet is None:
        starts = item.key in (*PERSONAL, "team", "round") and item.label.isupper()
        return UNTITLED if starts or item.key == "team" else None
    if item.key == "W" and sheet.has("W"):
        return ENTRY_SHEET
    if item.key in ENTRY_KEYS and sheet.heading == ORDER_SHEET:
        return ENTRY_SHEET
    if item.key == "team" and sheet.has("team") and sheet.has(*ORDER_KEYS, *ENTRY_KEYS):
        return UNTITLED
    if sheet.heading == UNTITLED and item.key in (*ORDER_KEYS, *ENTRY_KEYS):
        sheet.heading = ORDER_SHEET if item.key in ORDER_KEYS else ENTRY_SHEET
    return None


def _drop_trailing_prose(sheet: Sheet) -> list[PassedOver]:
    """Text between fields is a faulty line. After the last, it is one only if it looks like one."""
    last = max((n for n, item in enumerate(sheet.fields) if item.key != STRAY), default=-1)
    trailing = sheet.fields[last + 1 :]
    sheet.fields[last + 1 :] = [item for item in trailing if looks_like_order(item.raw)]
    return [
        PassedOver(item.line, "prose", _shown(item))
        for item in trailing
        if not looks_like_order(item.raw)
    ]
