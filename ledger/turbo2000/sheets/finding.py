"""Finds the sheets in a text, and sets aside what is not part of any."""

import re
from dataclasses import dataclass, field

from events.turbo2000.terms import KINDS
from ledger.files.faults import RefusalError
from ledger.turbo2000.sheets import press
from ledger.turbo2000.sheets.fields import (
    ADDENDUM,
    CLOSING,
    ENTRY_KEYS,
    ENTRY_SHEET,
    HEADINGS,
    ORDER_KEYS,
    ORDER_SHEET,
    PERSONAL,
    STRAY,
    Cutter,
    Field,
    without_passwords,
)
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.passed_over import (
    PHONE_OR_SITE,
    PassedOver,
    as_prose,
    beginning_of,
    filled_in_orders,
)
from ledger.turbo2000.sheets.scanning import fields_in
from ledger.turbo2000.sheets.strays import join_continuations, looks_like_order, meant_keyword

MAX_SHEET_LINES = 200
MAX_SHEETS = 1000
UNTITLED = "untitled"
_ADDENDUM_NOTE = re.compile(r"\b(?:nachtrag|addendum)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:kein\w*|nicht|no|not)\b", re.IGNORECASE)


@dataclass
class Sheet:
    heading: str
    line: int
    fields: list[Field] = field(default_factory=list)
    run_together: bool = False
    untitled: bool = False
    is_addendum: bool = False

    def has(self, *keys: str) -> bool:
        return any(field.key in keys for field in self.fields)


def find_sheets(text: str, source: str, manner: Manner) -> tuple[list[Sheet], list[PassedOver]]:
    sheets: list[Sheet] = []
    passed_over: list[PassedOver] = []
    cutter = Cutter(as_formerly=manner.as_formerly)
    sheet: Sheet | None = None
    signed_off = False
    passwords: list[Field] = []
    # What stands above the first RENNSTALL belongs to its sheet, if that has no heading.
    loose: list[Field] = []
    for item in fields_in(text, cutter, passed_over, manner):
        if len(sheets) > MAX_SHEETS:
            raise RefusalError(source, "too_many_sheets", limit=MAX_SHEETS)
        if item.key in HEADINGS:
            sheet, signed_off = _begin_sheet(item, sheets, manner), False
        elif item.key.endswith("password") and (sheet is None or signed_off):
            passwords.append(item)
        elif sheet and _continues_spending(sheet, item):
            sheet.fields[-1].raw += f" {item.key} {item.raw}"
        elif signed_off or _signs_off(sheet, item, manner):
            # A greeting at the top of a letter doesn't end it.
            sheet, signed_off = None, bool(sheets)
            passed_over.append(_after_closing(item))
        elif heading := _implied_heading(sheet, item):
            sheets.append(sheet := _untitled(heading, item, [] if sheets else loose, manner))
        elif sheet is None:
            loose.append(item)
        else:
            sheet.fields.append(item)
            sheet.run_together = cutter.run_together
            if len(sheet.fields) > MAX_SHEET_LINES:
                raise RefusalError(source, "sheet_too_long", sheet.line, limit=MAX_SHEET_LINES)
    passed_over += [as_prose(item)._replace(orders=filled_in_orders([item])) for item in loose]
    for sheet in sheets:
        sheet.fields = join_continuations(
            sheet.fields, sheet.run_together, as_formerly=manner.as_formerly
        )
        if not manner.as_formerly:
            passed_over += _finish_press(sheet)
        passed_over += _drop_trailing_prose(sheet)
        sheet.fields += passwords[:2]
    return sheets, sorted(passed_over)


def _begin_sheet(heading: Field, sheets: list[Sheet], manner: Manner) -> Sheet:
    """Adds a sheet. NACHTRAG and ZUGABGABEBLATT, one right after the other, are one heading."""
    if heading.key == ENTRY_SHEET:
        sheets.append(Sheet(ENTRY_SHEET, heading.line))
        return sheets[-1]
    is_addendum = heading.key == ADDENDUM
    if not manner.as_formerly and _ADDENDUM_NOTE.search(heading.raw):
        is_addendum = True
    before = sheets[-1] if sheets else None
    is_bare_heading = before and before.heading == ORDER_SHEET and not before.fields
    if before and is_bare_heading and before.is_addendum != is_addendum:
        before.is_addendum = True
    else:
        sheets.append(Sheet(ORDER_SHEET, heading.line, is_addendum=is_addendum))
    return sheets[-1]


def _finish_press(sheet: Sheet) -> list[PassedOver]:
    """Makes one text of all its lines PRESSE, and gives what is left out of that."""
    left_out = [as_prose(item, "after_press") for item in sheet.fields if item.follows_press]
    paragraphs = [item for item in sheet.fields if item.key == "press" and item.value.strip("-_ ")]
    for item in paragraphs:
        public = press.without_private_words(item.raw, run_together=sheet.run_together)
        if public != item.raw:
            left_out.append(PassedOver(item.line, "private", _difference(item.raw, public)))
            item.raw = public
    if len(paragraphs) > 1:
        paragraphs[0].raw = "\n".join(item.value for item in paragraphs)
    further = {id(item) for item in paragraphs[1:]}
    sheet.fields = [f for f in sheet.fields if not f.follows_press and id(f) not in further]
    return left_out


def _difference(typed: str, public: str) -> str:
    """How the words begin that were taken out, unless they may be a password."""
    shown = without_passwords(typed)
    pairs = enumerate(zip(shown, public, strict=False))
    start = next((place for place, (one, other) in pairs if one != other), len(public))
    return " ".join(shown[start:].split())[:60]


def _untitled(heading: str, first: Field, loose: list[Field], manner: Manner) -> Sheet:
    """It takes from `loose` the fields that stand right above it."""
    fields = [first]
    while loose and loose[-1].key != STRAY and len(fields) < MAX_SHEET_LINES:
        fields.insert(0, loose.pop())
    if heading == UNTITLED and any(item.key in ORDER_KEYS for item in fields):
        heading = ORDER_SHEET
    sheet = Sheet(heading, fields[0].line, fields, untitled=heading != ENTRY_SHEET)
    may_be_addendum = heading != ENTRY_SHEET and not manner.as_formerly
    if may_be_addendum and any(_speaks_of_addendum(item.raw) for item in loose[-2:]):
        sheet.heading = ORDER_SHEET
        sheet.untitled = False
        sheet.is_addendum = True
    return sheet


def _speaks_of_addendum(text: str) -> bool:
    """Above a sheet without a heading, "one small addendum:" is one, and so is a typo in it."""
    is_named = _ADDENDUM_NOTE.search(text) or meant_keyword(text) in ("NACHTRAG", "ADDENDUM")
    return bool(is_named) and not _DENIAL.search(text)


def _signs_off(sheet: Sheet | None, item: Field, manner: Manner) -> bool:
    return item.key == CLOSING or (sheet is not None and _is_signature(sheet, item, manner))


def _after_closing(item: Field) -> PassedOver:
    is_order = item.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and item.key != "contact"
    if is_order and not PHONE_OR_SITE.fullmatch(item.raw):
        return PassedOver(
            item.line, "after_closing", beginning_of(item), orders=filled_in_orders([item])
        )
    return as_prose(item, "signature")


def _continues_spending(sheet: Sheet, item: Field) -> bool:
    """`W: 600.000` on the line under `BAU:` is a kind, and no car's chassis."""
    spending = bool(sheet.fields) and sheet.fields[-1].key in ("build", "develop")
    return (
        spending
        and item.key in KINDS
        and not re.search(r"[WMR] ?[0-9]|\+", item.value.replace("DM", ""))
    )


def _is_signature(sheet: Sheet, item: Field, manner: Manner) -> bool:
    """A signature has fields too: `M: 0171 ...`, or `Kontakt:` and `Team:` under a name."""
    if len(item.key) == 1:
        return bool(PHONE_OR_SITE.fullmatch(item.raw))
    if item.key not in ("contact", "address", "team") or item.label.isupper():
        return False
    under_prose = bool(sheet.fields) and _is_prose(sheet.fields[-1], manner)
    shouting = all(own.label.isupper() for own in sheet.fields if own.label)
    personal = item.key == "contact" and re.search(r"@|[0-9]{5}", item.raw)
    under_press = bool(sheet.fields) and sheet.fields[-1].key == "press"
    if personal and under_press and not manner.as_formerly:
        return True
    return under_prose and sheet.has("team") and bool(shouting or personal)


def _is_prose(item: Field, manner: Manner) -> bool:
    if item.key != STRAY:
        return False
    if manner.as_formerly and _speaks_of_addendum(item.raw):
        return True
    return not looks_like_order(item.raw)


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
    return [as_prose(item) for item in trailing if not looks_like_order(item.raw)]
