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
from ledger.turbo2000.sheets.password_hiding import without_passwords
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
        # Passwords outside the sheets count for each sheet. It can use two: the old and a new one.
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
        """Sorts the next field into a sheet, or sets it aside.

        `run_together` says that the text has lost its line breaks.
        """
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
        """Begins a new sheet at its heading.

        The headings of an addendum (NACHTRAG) and of an order sheet (ZUGABGABEBLATT) may stand
        right after each other, in either order. Together they begin one sheet, which is an
        addendum.
        """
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
        """Sorts a field that stands above the first sheet, or below a closing like "Regards".

        Above the first sheet, a field such as RENNSTALL begins a sheet that has no heading.
        """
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
        """Sorts a field below the open sheet: it joins that sheet, ends it, or begins another."""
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
        """Adds a field to a sheet.

        If the sheet has no heading, its first order decides if it is an order or an entry sheet.
        """
        if sheet.heading == _UNDECIDED and field.key in ORDER_KEYS:
            sheet.heading = ORDER_SHEET
        elif sheet.heading == _UNDECIDED and field.key in ENTRY_KEYS:
            sheet.heading = ENTRY_SHEET
        sheet.fields.append(field)
        if len(sheet.fields) > MAX_SHEET_LINES:
            raise RefusalError(self._source, "sheet_too_long", sheet.line, limit=MAX_SHEET_LINES)


def _untitled_sheet(first_field: Field, loose_fields: list[Field], manner: Manner) -> Sheet:
    """Makes a sheet for `first_field`, above which the player has written no heading.

    `loose_fields` are those above it. The last of them, back to any stray text, are moved out of
    that list into the sheet. If the prose above them speaks of an addendum, the sheet is one.
    """
    fields = [first_field]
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
    """Tells whether a field like `W: 600.000` is an amount for the BAU or ENTWICKLUNG above it.

    On an entry sheet, the same keyword names a part of the car, as in `W: Lotus-W10`.
    """
    is_below_spending = bool(sheet.fields) and sheet.fields[-1].key in SPENDING_KEYS
    if not is_below_spending or field.key not in KINDS:
        return False
    return not _PART_OR_BOOST.search(field.value.replace("DM", ""))


def _is_signature(sheet: Sheet, field: Field, manner: Manner) -> bool:
    """Tells whether a field only looks like a line of the sheet, and is part of a signature.

    Examples are `M: 0171 ...` for a mobile number, and `Team: Lotus` under the sender's name.
    """
    if field.key in COMPONENT_KEYS:
        return bool(PHONE_OR_SITE.fullmatch(field.raw))
    if field.key not in ("contact", "address", "team") or field.label.isupper():
        return False
    if not sheet.fields:
        return False
    above = sheet.fields[-1]
    gives_contact_details = field.key == "contact" and bool(_ADDRESS_OR_NUMBER.search(field.raw))
    if gives_contact_details and above.key == "press" and not manner.as_formerly:
        return True
    if not (_is_prose(above, manner) and sheet.has("team")):
        return False
    # This field's keyword is not in capitals. If all the others are, it is not one of the sheet's.
    sheet_is_in_capitals = all(earlier.label.isupper() for earlier in sheet.fields if earlier.label)
    return sheet_is_in_capitals or gives_contact_details


def _is_prose(field: Field, manner: Manner) -> bool:
    """Tells whether the field is stray text that was not meant as an order."""
    if field.key != STRAY:
        return False
    # The first releases knew no addendum, so its name was prose to them.
    if manner.as_formerly and _speaks_of_addendum(field.raw):
        return True
    return not looks_like_order(field.raw)


def _after_closing(field: Field) -> PassedOver:
    """Returns the record of a field that is not read, since it stands at or below "Best regards".

    The record calls it a misplaced order if it looks like an order, and otherwise a signature.
    """
    has_keyword_of_order = field.key in (*ORDER_KEYS, *ENTRY_KEYS, "training")
    # Signatures often have a line like "Kontakt: ..." or "M: 0171 ...", which is no order.
    fits_signature = field.key == "contact" or PHONE_OR_SITE.fullmatch(field.raw)
    if has_keyword_of_order and not fits_signature:
        orders = filled_in_orders([field])
        return PassedOver(field.line, "after_closing", beginning_of(field), orders=orders)
    return as_prose(field, "signature")


def _finish_press(sheet: Sheet) -> list[PassedOver]:
    """Joins all of a sheet's PRESSE fields into the first, and takes out what is private.

    It changes the sheet, and returns a record of each thing that is thus not printed.
    """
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
    """Takes private words out of a PRESSE field. Returns a record of that, if there were any."""
    typed = press.raw
    press.raw = without_private_words(typed, run_together=run_together)
    if press.raw == typed:
        return []
    return [PassedOver(press.line, "private", _beginning_of_removed_words(typed, press.raw))]


def _beginning_of_removed_words(typed: str, public: str) -> str:
    """Returns a few words of `typed`, from the first place where `public` differs from it.

    `public` is the same text without its private words. Any password is masked in the result.
    """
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
