"""Finds the sheets in a text, and sets aside what is not part of any."""

import dataclasses
import re

from events.turbo2000.terms import KINDS
from ledger.files.faults import RefusalError
from ledger.turbo2000.sheets.fields import (
    ADDENDUM,
    CLOSING,
    COMPONENT_KEYS,
    ENTRY_KEYS,
    ENTRY_SHEET,
    HEADINGS,
    ORDER_KEYS,
    ORDER_SHEET,
    PASSWORD_KEYS,
    SENDER_KEYS,
    SPENDING_KEYS,
    STRAY,
    Field,
    without_passwords,
)
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.passed_over import (
    BEGINNING_LENGTH,
    PHONE_OR_SITE,
    PassedOver,
    as_prose,
    beginning_of,
    filled_in_orders,
)
from ledger.turbo2000.sheets.press_privacy import without_private_words
from ledger.turbo2000.sheets.scanning import Scanner
from ledger.turbo2000.sheets.strays import (
    ADDENDUM_KEYWORDS,
    join_continuations,
    looks_like_order,
    meant_keyword,
)

MAX_SHEET_LINES = 200
MAX_SHEETS = 1000
# The heading of a sheet that has none, until a field shows which of the two sheets it is.
_UNDECIDED = "undecided"
_ADDENDUM_WORD = re.compile(r"\b(?:nachtrag|addendum)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:kein\w*|nicht|no|not)\b", re.IGNORECASE)
_PART_OR_BOOST = re.compile(r"[WMR] ?[0-9]|\+")
_ADDRESS_OR_NUMBER = re.compile(r"@|[0-9]{5}")


@dataclasses.dataclass
class Sheet:
    """The fields that stand under one heading."""

    heading: str
    line: int
    fields: list[Field] = dataclasses.field(default_factory=list)
    # Whether it has lost its line breaks.
    run_together: bool = False
    # Whether the player has left out its heading.
    untitled: bool = False
    is_addendum: bool = False

    def has(self, *keys: str) -> bool:
        """Tells whether it has a field with any of these keys."""
        return any(field.key in keys for field in self.fields)


def find_sheets(text: str, source: str, manner: Manner) -> tuple[list[Sheet], list[PassedOver]]:
    """Returns the sheets in a text, and the lines that are no part of one.

    Raises `RefusalError` if there are too many sheets, or one is too long.
    """
    scanner = Scanner(text, manner)
    sorter = _Sorter(source, manner)
    for field in scanner.fields():
        sorter.add(field, scanner.run_together)
    passed_over = scanner.passed_over + sorter.passed_over
    for field in sorter.loose_fields:
        passed_over.append(as_prose(field)._replace(orders=filled_in_orders([field])))
    for sheet in sorter.sheets:
        sheet.fields = join_continuations(
            sheet.fields, sheet.run_together, as_formerly=manner.as_formerly
        )
        if not manner.as_formerly:
            passed_over += _finish_press(sheet)
        passed_over += _drop_trailing_prose(sheet)
        # Two are enough: a password, and a new one.
        sheet.fields += sorter.loose_passwords[:2]
    return sorter.sheets, sorted(passed_over)


class _Sorter:
    """Sorts the fields of a text into sheets, one field after the other."""

    def __init__(self, source: str, manner: Manner) -> None:
        self.sheets: list[Sheet] = []
        self.passed_over: list[PassedOver] = []
        # The fields above the first sheet. If that has no heading, the last of them may join it.
        self.loose_fields: list[Field] = []
        # The passwords outside any sheet, which count for every sheet.
        self.loose_passwords: list[Field] = []
        self._source = source
        self._manner = manner
        # It is None above the first sheet, and from a closing down to the next heading.
        self._open_sheet: Sheet | None = None

    def add(self, field: Field, run_together: bool) -> None:
        """Puts the next field where it belongs."""
        if len(self.sheets) > MAX_SHEETS:
            raise RefusalError(self._source, "too_many_sheets", limit=MAX_SHEETS)
        if field.key in HEADINGS:
            self._begin_at_heading(field)
        elif self._open_sheet is None:
            self._add_outside_sheet(field)
        else:
            self._add_below(self._open_sheet, field, run_together)

    def _begin(self, sheet: Sheet) -> None:
        self.sheets.append(sheet)
        self._open_sheet = sheet

    def _begin_at_heading(self, heading: Field) -> None:
        """Begins a sheet. NACHTRAG and ZUGABGABEBLATT right after each other begin only one."""
        if heading.key == ENTRY_SHEET:
            self._begin(Sheet(ENTRY_SHEET, heading.line))
            return
        is_addendum = heading.key == ADDENDUM
        if not self._manner.as_formerly and _ADDENDUM_WORD.search(heading.raw):
            is_addendum = True
        if self.sheets:
            previous = self.sheets[-1]
            is_bare_heading = previous.heading == ORDER_SHEET and not previous.fields
            if is_bare_heading and previous.is_addendum != is_addendum:
                previous.is_addendum = True
                self._open_sheet = previous
                return
        self._begin(Sheet(ORDER_SHEET, heading.line, is_addendum=is_addendum))

    def _add_outside_sheet(self, field: Field) -> None:
        """Takes a field that stands above the first sheet, or below a closing."""
        is_sender_in_capitals = field.key in SENDER_KEYS and field.label.isupper()
        if field.key in PASSWORD_KEYS:
            self.loose_passwords.append(field)
        elif self.sheets or field.key == CLOSING:
            # Above the first sheet, a closing is only a greeting, and ends nothing.
            self.passed_over.append(_after_closing(field))
        elif field.key == "team" or is_sender_in_capitals:
            self._begin(_untitled_sheet(field, self.loose_fields, self._manner))
        else:
            self.loose_fields.append(field)

    def _add_below(self, sheet: Sheet, field: Field, run_together: bool) -> None:
        """Takes a field below the open sheet. It may continue that, end it, or begin the next."""
        if _continues_spending(sheet, field):
            sheet.fields[-1].raw += f" {field.key} {field.raw}"
        elif field.key == CLOSING or _is_signature(sheet, field, self._manner):
            self._open_sheet = None
            self.passed_over.append(_after_closing(field))
        elif _begins_entry(sheet, field):
            self._begin(Sheet(ENTRY_SHEET, field.line, [field]))
        elif _begins_next_team(sheet, field):
            self._begin(Sheet(_UNDECIDED, field.line, [field], untitled=True))
        else:
            self._append(sheet, field)
            sheet.run_together = run_together

    def _append(self, sheet: Sheet, field: Field) -> None:
        """Adds a field to a sheet. The first order of an untitled sheet decides which one it is."""
        if sheet.heading == _UNDECIDED and field.key in ORDER_KEYS:
            sheet.heading = ORDER_SHEET
        elif sheet.heading == _UNDECIDED and field.key in ENTRY_KEYS:
            sheet.heading = ENTRY_SHEET
        sheet.fields.append(field)
        if len(sheet.fields) > MAX_SHEET_LINES:
            raise RefusalError(self._source, "sheet_too_long", sheet.line, limit=MAX_SHEET_LINES)


def _untitled_sheet(first: Field, loose_fields: list[Field], manner: Manner) -> Sheet:
    """Makes a sheet that has no heading, and moves the loose fields right above it into it."""
    fields = [first]
    while loose_fields and loose_fields[-1].key != STRAY and len(fields) < MAX_SHEET_LINES:
        fields.insert(0, loose_fields.pop())
    line = fields[0].line
    is_called_addendum = any(_speaks_of_addendum(field.raw) for field in loose_fields[-2:])
    if is_called_addendum and not manner.as_formerly:
        return Sheet(ORDER_SHEET, line, fields, is_addendum=True)
    has_orders = any(field.key in ORDER_KEYS for field in fields)
    return Sheet(ORDER_SHEET if has_orders else _UNDECIDED, line, fields, untitled=True)


def _speaks_of_addendum(text: str) -> bool:
    """Tells whether prose announces an addendum, as "one small addendum:" does. A typo counts."""
    is_named = _ADDENDUM_WORD.search(text) or meant_keyword(text) in ADDENDUM_KEYWORDS
    return bool(is_named) and not _DENIAL.search(text)


def _begins_entry(sheet: Sheet, field: Field) -> bool:
    """Tells whether the field begins an entry sheet whose heading was left out."""
    is_second_chassis = field.key == "W" and sheet.has("W")
    is_below_orders = field.key in ENTRY_KEYS and sheet.heading == ORDER_SHEET
    return is_second_chassis or is_below_orders


def _begins_next_team(sheet: Sheet, field: Field) -> bool:
    """Tells whether the field is a second RENNSTALL, below a sheet that has been filled in."""
    return field.key == "team" and sheet.has("team") and sheet.has(*ORDER_KEYS, *ENTRY_KEYS)


def _continues_spending(sheet: Sheet, field: Field) -> bool:
    """Tells whether the field is an amount like `W: 600.000` under `BAU:`, and no car's part."""
    is_below_spending = bool(sheet.fields) and sheet.fields[-1].key in SPENDING_KEYS
    if not is_below_spending or field.key not in KINDS:
        return False
    return not _PART_OR_BOOST.search(field.value.replace("DM", ""))


def _is_signature(sheet: Sheet, field: Field, manner: Manner) -> bool:
    """Tells whether the field is part of a signature: `M: 0171 ...`, or `Team:` under a name."""
    if field.key in COMPONENT_KEYS:
        return bool(PHONE_OR_SITE.fullmatch(field.raw))
    if field.key not in ("contact", "address", "team") or field.label.isupper():
        return False
    if not sheet.fields:
        return False
    above = sheet.fields[-1]
    is_personal = field.key == "contact" and bool(_ADDRESS_OR_NUMBER.search(field.raw))
    if is_personal and above.key == "press" and not manner.as_formerly:
        return True
    if not (_is_prose(above, manner) and sheet.has("team")):
        return False
    sheet_is_in_capitals = all(earlier.label.isupper() for earlier in sheet.fields if earlier.label)
    return sheet_is_in_capitals or is_personal


def _is_prose(field: Field, manner: Manner) -> bool:
    """Tells whether the field is stray text that was not meant as an order."""
    if field.key != STRAY:
        return False
    # The first releases knew no addendum, so its name was prose to them.
    if manner.as_formerly and _speaks_of_addendum(field.raw):
        return True
    return not looks_like_order(field.raw)


def _after_closing(field: Field) -> PassedOver:
    """Passes over a closing, or a field below one: as a misplaced order, or else as a signature."""
    is_order = field.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and field.key != "contact"
    if is_order and not PHONE_OR_SITE.fullmatch(field.raw):
        orders = filled_in_orders([field])
        return PassedOver(field.line, "after_closing", beginning_of(field), orders=orders)
    return as_prose(field, "signature")


def _finish_press(sheet: Sheet) -> list[PassedOver]:
    """Makes one public text of all of a sheet's press, and returns what is left out of that."""
    left_out = []
    remaining_fields = []
    paragraphs: list[Field] = []
    for field in sheet.fields:
        if field.follows_press:
            left_out.append(as_prose(field, "after_press"))
        elif field.key == "press" and field.value.strip("-_ "):
            left_out += _remove_private_words(field, sheet.run_together)
            if not paragraphs:
                remaining_fields.append(field)
            paragraphs.append(field)
        else:
            remaining_fields.append(field)
    if len(paragraphs) > 1:
        paragraphs[0].raw = "\n".join(paragraph.value for paragraph in paragraphs)
    sheet.fields = remaining_fields
    return left_out


def _remove_private_words(press: Field, run_together: bool) -> list[PassedOver]:
    """Takes what is private out of a field of the press, and returns a note of it, if any."""
    typed = press.raw
    press.raw = without_private_words(typed, run_together=run_together)
    if press.raw == typed:
        return []
    return [PassedOver(press.line, "private", _beginning_of_removed_words(typed, press.raw))]


def _beginning_of_removed_words(typed: str, public: str) -> str:
    """Returns the typed text from where it differs from the public one, with no password in it."""
    shown = without_passwords(typed)
    start = len(public)
    for index in range(min(len(shown), len(public))):
        if shown[index] != public[index]:
            start = index
            break
    return " ".join(shown[start:].split())[:BEGINNING_LENGTH]


def _drop_trailing_prose(sheet: Sheet) -> list[PassedOver]:
    """Takes the prose below its last keyword out of a sheet, and returns it.

    Stray text between two keywords stays, as a faulty line. So does any that looks like an order.
    """
    end = len(sheet.fields)
    while end > 0 and sheet.fields[end - 1].key == STRAY:
        end -= 1
    trailing_strays = sheet.fields[end:]
    del sheet.fields[end:]
    prose = []
    for stray in trailing_strays:
        if looks_like_order(stray.raw):
            sheet.fields.append(stray)
        else:
            prose.append(as_prose(stray))
    return prose
