"""What cells mean, as clubs write them.

A faulty cell raises `UnreadableError`, whose reason is a key of the `import` wording.
"""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple, cast

from events.formula_de.terms import Status
from ledger.files.faults import UnreadableError
from ledger.files.spreadsheet import UnsavedFormula, heading_key
from ledger.formula_de.spreadsheets.findings import shortened
from ledger.formula_de.spreadsheets.headings import keys_of, meanings_of
from ledger.tabletop.names import MAX_NAME_LENGTH, is_valid_name, quoted_name, tidy_name

_STATUSES = meanings_of(
    finished="fin finish finished ok fullført i_mål im_ziel",
    dnf="dnf nc dsq dq disq ret raf rtd retired ocs bfd ufd dne dgm nsc did_not_finish brutt "
    "brøt bröt utgått ute ikke_fullført fullførte_ikke disket diskvalifisert out disqualified "
    "crash crashed wrecked accident krasjet unfall "
    "not_classified ausgefallen ausfall aufgegeben ausgeschieden disqualifiziert",
    dns="dns dnc dnq dnpq absent did_not_start ikke_startet startet_ikke ikke_møtt møtte_ikke "
    "nicht_gestartet nicht_angetreten",
)
_CANCELLED = keys_of("cancelled canceled avlyst abgesagt")
# What people and spreadsheet programs write where they have nothing to say. A `?` has an empty key.
_PLACEHOLDERS = [
    *keys_of("n/a n/v k.a. nan null none tbd tba unknown ukjent unbekannt i/t #ref! #value!"),
    "",
]
_DASHES_AND_SPACE = "-\u2013\u2014 "

# 3, and also 3.0, 3,00, 3. and 3rd.
_WHOLE_NUMBER = re.compile(r"([0-9]{1,4})(?:[.,]0{1,2}|\.|st|nd|rd|th)?", re.IGNORECASE)
_RESULT = re.compile(
    r"[-(\[]? ?"  # A discard stands in brackets, of which a spreadsheet makes a minus.
    r"(?P<before>[^\W\d_][^\d]*?)?[ /-]?"  # Words before the number: DNF 5.
    r"(?P<number>[0-9][0-9.,]*(?:st|nd|rd|th)?)?"
    r"[ /-]?(?P<after>\(?[^\W\d_][^\d]*?|\*)?"  # Words or a star after it: 5 (DNF), 6*.
    r" ?[)\]]*",
    re.IGNORECASE,
)
_NUMBERED_RACE = re.compile(
    r"(?:(?:r|l|race|løp|lop|runde|round|rennen|lauf|gp|heat)\.? ?(?:n[or]\.? ?)?)?#?"  # Race no.
    r"(?P<number>[0-9]{1,2})(?:[.,]0|\.|st|nd|rd|th)?"
    r"(?: (?:race|løp|rennen|lauf))?"  # The word can also follow: 3rd race.
    r"(?:[ :,-]+(?P<rest>\D.*|[0-9]+[./-].*))?",  # A circuit or a date.
    re.IGNORECASE,
)
_ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
# 5.3., 5/3 or 5.3.2026.
_DATE_IN_NUMBERS = r"[0-9]{1,2}[./][0-9]{1,2}(?:[./][0-9]{2,4}|\.)?"
# A month in English, German or Norwegian: its first three letters, and perhaps the rest.
_MONTH = (
    r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[csz])"
    r"(?:uar[yi]?|ruar[yi]?|ch|[sz]|il|[eiy]|ust|t|tember|ober|ember)?\b\.?"
)
# 5 March, 5. März 2026 or 5-Mar-26.
_DATE_WITH_A_MONTH = r"[0-9]{1,2}\.?[ -]" + _MONTH + r"(?:[ -][0-9]{2,4})?"
_DATE = re.compile(
    rf"(?<![0-9])(?:{_ISO_DATE}|{_DATE_IN_NUMBERS}|{_DATE_WITH_A_MONTH})(?![0-9])", re.IGNORECASE
)
_DAY_MONTH_YEAR = re.compile(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})")
# What letters beyond ASCII turn into if Excel saved them for a Macintosh or for MS-DOS.
_GARBLED = re.compile(
    "[\xa1-\xb3\xb5-\xbf\u2020\u2021\u2039\u203a\u201a\u2122\ufffd]"  # Signs that no name has.
    "|[a-z][\u0152\u017d\u0160\u0178\u201e]"  # A rare capital or a low quote after a small letter.
    "|[a-z][\u2018\u201d][a-z]"  # A quotation mark inside a word.
)
_LONGEST_RESULT = 40
_LONGEST_VENUE = 60


class ResultCell(NamedTuple):
    """What a cell says of one driver in one race. It may give a number, a status, or both."""

    number: int | None
    status: Status | None


class RaceName(NamedTuple):
    """What a heading or a cell says about which race it is."""

    number: int | None = None
    circuit: str = ""
    date: str = ""


def is_blank(cell: str) -> bool:
    """Tells whether a cell is empty, has only dashes, or says that the race was cancelled."""
    return not cell.strip(_DASHES_AND_SPACE) or heading_key(cell) in _CANCELLED


def is_placeholder(cell: str) -> bool:
    """Tells whether a cell has only something like `n/a` or `?`."""
    return heading_key(cell) in _PLACEHOLDERS


def _require_saved(cell: str) -> None:
    """Refuses a cell with a formula whose value was not saved in the file."""
    if isinstance(cell, UnsavedFormula):
        raise UnreadableError("unsaved_formula", cell=cell.cell_name)


def whole_number(cell: str) -> int | None:
    """Returns the whole number that a cell holds, or None if it holds anything else."""
    _require_saved(cell)
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(match[1]) if match else None


def status_in(cell: str) -> Status | None:
    """Returns the status that a word like FIN, RET or DNQ means, or None for any other text."""
    _require_saved(cell)
    return cast(Status | None, _STATUSES.get(heading_key(cell)))


def status_in_time(cell: str, *, names_retirements: bool) -> str:
    """Returns the word for DNF or DNS in a column of times, or "" if the cell has none.

    A reason may follow it, as in `DNF (engine)`. In a column that `names_retirements`, the reason
    is enough.
    """
    if isinstance(cell, UnsavedFormula) or is_blank(cell) or is_placeholder(cell):
        return ""
    for words in (cell, cell.split()[0]):
        if status := status_in(words):
            return "" if status == "finished" else words
    has_digits = any(character.isdigit() for character in cell)
    return "DNF" if names_retirements and not has_digits else ""


def result_in(cell: str) -> ResultCell | None:
    """Reads a result like 3, (7), DNF or (12 DNC). Returns None if the cell is no result."""
    _require_saved(cell)
    if len(cell) > _LONGEST_RESULT:
        return None
    match = _RESULT.fullmatch(cell)
    if not match:
        return None
    parts = match.groupdict(default="")
    # `P3` is third place.
    before = "" if parts["before"].upper() == "P" else parts["before"]
    words = before + parts["after"]
    # Our own tables mark a DNS with a star.
    status = "dns" if words == "*" else status_in(words)
    if words and not status:
        return None
    number = whole_number(parts["number"])
    if not number and status not in ("dnf", "dns"):
        return None
    return ResultCell(number, status)


def driver_in(cell: str) -> str:
    """Returns the driver's name that a cell holds, tidied."""
    _require_saved(cell)
    if _GARBLED.search(cell):
        raise UnreadableError("garbled_name", typed=shortened(cell))
    name = tidy_name(cell)
    if not is_valid_name(name):
        raise UnreadableError("not_a_name", limit=MAX_NAME_LENGTH, typed=quoted_name(name))
    return name


def circuit_in(cell: str) -> str:
    """Returns the circuit's name that a cell holds, cut off if it is very long."""
    _require_saved(cell)
    return "" if is_placeholder(cell) else cell[:_LONGEST_VENUE]


def date_in(cell: str) -> str:
    """Returns a date like 5.3.2026 in ISO form. Any other text stays, cut off if very long."""
    _require_saved(cell)
    if match := _DAY_MONTH_YEAR.fullmatch(cell):
        day, month, year = match.groups()
        with suppress(ValueError):
            return date(int(year), int(month), int(day)).isoformat()
    return "" if is_placeholder(cell) else cell[:_LONGEST_VENUE]


def race_in(cell: str) -> RaceName:
    """Reads a race's number, circuit and date, as far as the cell has them: `R3 Monza 5.3.`."""
    # `3.0` is a number, though it looks like a date. `5 March` is a date, and not race 5.
    starts_with_a_date = whole_number(cell) is None and _DATE.match(cell)
    number = None
    venue = cell
    if not starts_with_a_date and (numbered := _NUMBERED_RACE.fullmatch(cell)):
        number = int(numbered["number"])
        venue = numbered["rest"] or ""
    race_date = ""
    if typed_date := _DATE.search(venue):
        race_date = date_in(typed_date[0])
        venue = venue.replace(typed_date[0], "")
    return RaceName(number, circuit_in(venue.strip(" ,:()-")), race_date)
