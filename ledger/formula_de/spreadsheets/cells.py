"""What headings and cells mean, as clubs write them. A faulty cell raises ValueError."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from events.formula_de.terms import Status
from ledger.files.spreadsheet import Unsaved, heading_key
from ledger.tabletop.names import new_name


def _meanings(**words: str) -> dict[str, str]:
    return {heading_key(word): key for key, listed in words.items() for word in listed.split()}


COLUMNS = _meanings(
    race="race race_no round løp runde rennen",
    driver="driver name fører sjåfør navn fahrer",
    position="position pos place plass plassering platz",
    status="status",
    season="season year sesong saison",
    npcs="npcs npc npc_cars",
    xp_spent="xp_spent xp_used xp_brukt xp_ausgegeben",
    circuit="circuit track bane strecke",
    date="date dato datum",
)
# In a table with a column for each race. Of the names, the first that it has counts.
NAMES = [
    *map(heading_key, ("driver", "fører", "sjåfør", "fahrer", "driver_name", "helm_name", "helm")),
    *("skipper", "player", "spiller", "spieler", "deltaker", "competitor", "name", "navn"),
]
TOTALS = _meanings(
    gross="gross brutto",
    net="net nett netto net_points nett_points",
    total="total totalt totals sum summe gesamt points pts poeng punkte total_points",
    xp="xp erfaring experience",
)
NO_RACES = {
    *COLUMNS,
    *TOTALS,
    *_meanings(
        other="rank rang no nr number nummer start_nr start_no car_no sail_no sail bow id age "
        "alder alter races starts starter wins seire siege podiums best avg average snitt mean "
        "diff gap discard discards stryk strøket streicher rating handicap hcp phone telefon"
    ),
}
_STATUSES = _meanings(
    finished="fin finish finished ok fullført i_mål im_ziel",
    dnf="dnf nc dsq dq disq ret raf rtd retired ocs bfd ufd dne dgm nsc did_not_finish brutt "
    "ikke_fullført disket ausgefallen",
    dns="dns dnc dnq dnpq absent did_not_start ikke_startet ikke_møtt nicht_gestartet",
)
_CANCELLED = _meanings(cancelled="cancelled canceled avlyst abgesagt")
_WHOLE = re.compile(r"([0-9]{1,4})(?:[.,]0{1,2}|\.|st|nd|rd|th)?", re.IGNORECASE)
# A discard stands in brackets, of which a spreadsheet makes a minus.
_RESULT = re.compile(
    r"[-(\[]? ?(?P<before>[^\W\d_][^\d]*?)?[ /-]?(?P<number>[0-9][0-9.,]*(?:st|nd|rd|th)?)?"
    r"[ /-]?(?P<after>\(?[^\W\d_][^\d]*?|\*)? ?[)\]]*",
    re.IGNORECASE,
)
_NUMBERED = re.compile(
    r"(?:(?:r|l|race|løp|lop|runde|round|rennen|lauf|gp|heat)\.? ?(?:n[or]\.? ?)?)?#?"
    r"(?P<number>[0-9]{1,2})(?:[.,]0|\.|st|nd|rd|th)?(?: (?:race|løp|rennen|lauf))?"
    r"(?:[ :,-]+(?P<rest>\D.*|[0-9]+[./-].*))?",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?<![0-9])(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[./][0-9]{1,2}(?:[./][0-9]{2,4}|\.)?"
    r"|[0-9]{1,2}\.?[ -](?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[csz])"
    r"(?:uar[yi]?|ruar[yi]?|ch|[sz]|il|[eiy]|ust|t|tember|ober|ember)?\b\.?(?:[ -][0-9]{2,4})?)"
    r"(?![0-9])",
    re.IGNORECASE,
)
# What letters beyond ASCII turn into if Excel saved them for a Macintosh or for MS-DOS.
_GARBLED = re.compile(
    "[\xa1-\xb3\xb5-\xbf\u2020\u2021\u2039\u203a\u201a\u2122\ufffd]"
    "|[a-z][\u0152\u017d\u0160\u0178\u201e]|[a-z][\u2018\u201d][a-z]"
)
_LONGEST_VENUE = 60


class Cell(NamedTuple):
    number: int | None
    status: Status | None


class RaceName(NamedTuple):
    number: int | None = None
    circuit: str = ""
    date: str = ""


def is_blank(cell: str) -> bool:
    return not cell.strip("-\u2013\u2014 ") or heading_key(cell) in _CANCELLED


def saved(cell: str) -> str:
    if isinstance(cell, Unsaved):
        raise ValueError(cell.fault)
    return cell


def whole_number(cell: str) -> int | None:
    return int(whole[1]) if (whole := _WHOLE.fullmatch(saved(cell))) else None


def status_in(cell: str) -> Status | None:
    return _STATUSES.get(heading_key(saved(cell)))  # type: ignore[return-value]


def result_in(cell: str) -> Cell | None:
    """Like 3, (7), DNF or (12 DNC). Our own tables mark a DNS with a star."""
    if len(saved(cell)) > 40 or not (found := _RESULT.fullmatch(cell)):
        return None
    words, typed = "".join(filter(None, found.group("before", "after"))), found["number"]
    number, status = whole_number(typed or ""), "dns" if words == "*" else status_in(words)
    is_unplaced = status in ("dnf", "dns")
    if (words and not status) or not (number or is_unplaced):
        return None
    return Cell(number, status)


def driver_in(cell: str) -> str:
    if _GARBLED.search(saved(cell)):
        raise ValueError(f"`{cell[:40]}` is garbled. Save the file as CSV UTF-8")
    return new_name(cell)


def date_in(cell: str) -> str:
    """In ISO form where that is certain, and else as it was typed."""
    if dotted := re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})", saved(cell)):
        with suppress(ValueError):
            return date(*map(int, reversed(dotted.groups()))).isoformat()
    return cell[:_LONGEST_VENUE]


def race_in(cell: str) -> RaceName:
    """A number, a circuit, a date, or several of them."""
    is_number = whole_number(cell) is not None
    numbered = None if not is_number and _DATE.match(cell) else _NUMBERED.fullmatch(cell)
    rest = (numbered["rest"] or "") if numbered else cell
    day = _DATE.search(rest)
    circuit = (rest.replace(day[0], "") if day else rest).strip(" ,:()-")
    number = int(numbered["number"]) if numbered else None
    return RaceName(number, circuit[:_LONGEST_VENUE], date_in(day[0]) if day else "")
