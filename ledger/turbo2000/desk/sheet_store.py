"""private/sheets/: all that was handed in for a round. A later record overrides an earlier one."""

import operator
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import reduce
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from events.turbo2000 import EVENTS
from events.turbo2000.orders import LineCompleted, LineInterpreted, Order, SheetRedated
from events.turbo2000.terms import Round
from ledger.store.private import Private

if TYPE_CHECKING:
    AnyOrder = Order
else:
    AnyOrder = reduce(operator.or_, (sort for sort in EVENTS if issubclass(sort, Order)))

_LONG_AGO = datetime(1990, 1, 1, tzinfo=UTC)
# A field's line number and its text. Unlike the log, this has the lines that were not understood.
Typed = tuple[int, str]


class Sourced(Struct, frozen=True, omit_defaults=True):
    """An order, and where it came from. `sheet` tells one sheet from all others of the round."""

    file: str
    order: AnyOrder
    sheet: str = ""
    interpretations: tuple[LineInterpreted | LineCompleted, ...] = ()


class Skipped(Struct):
    file: str
    first: int
    last: int
    why: str
    text: str
    has_keyword: bool


class SheetRecord(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """`time` gives its place among the team's, and `mail` is a fingerprint.

    `commit` is the number that the next commit had.
    """

    team: str
    time: datetime
    mail: str = ""
    commit: int = 0


class TakenSheets(SheetRecord, tag="submission"):
    files: list[str] = []
    stamps: list[str] = []
    # The file with the order sheet, if there is one.
    order_sheet: str = ""
    orders: list[Sourced] = []
    entries: list[Sourced] = []
    typed: dict[str, list[Typed]] = {}
    player: str = ""
    address: str = ""
    # The hash of a password that this submission sets.
    password: str = ""
    unknown_sender: str = ""
    late: bool = False
    # Where `time` could not say so.
    came: datetime | None = None
    has_impossible_date: bool = False
    redated: SheetRedated | None = None
    # For its receipt.
    notes: list[str] = []
    warnings: list[str] = []
    passed_over: list[Skipped] = []


class Retraction(SheetRecord, tag="retraction"):
    """Of all that the team has waiting, of one driver's entry, or of one submission."""

    driver: str = ""
    submission: tuple[datetime, str] | None = None


class AddressChange(SheetRecord, tag="address"):
    address: str


class Bounce(SheetRecord, tag="bounce"):
    """A mail to the team has come back."""

    address: str


class Interpretation(SheetRecord, tag="interpretation"):
    sheet: str
    reading: LineInterpreted


class Refusal(SheetRecord, tag="refusal"):
    """A mail that was not taken, so that its sender can be told."""

    sender: str
    message: str
    about: str = ""


_RECORDS: Any = TakenSheets | Retraction | Interpretation | Refusal | AddressChange | Bounce
# What is left of a round's record, after all that has happened since it was stored.
View = Callable[[str, SheetRecord], SheetRecord]


class SheetStore:
    """One file a round, so that a submission is stored whole or not at all.

    Without `private`, it is always empty.
    """

    def __init__(self, private: Private | None, as_it_counts: View = lambda _, own: own) -> None:
        self._private, self._as_it_counts = private, as_it_counts
        self._records: dict[str, list[SheetRecord]] = {}

    def records(self, label: str) -> list[SheetRecord]:
        return [self._as_it_counts(label, record) for record in self._stored(label)]

    def _stored(self, label: str) -> list[SheetRecord]:
        if label not in self._records:
            stored = self._private.read(_file_of(label), _RECORDS) if self._private else []
            self._records[label] = stored
        return self._records[label]

    def add(self, label: str, records: Iterable[SheetRecord]) -> None:
        self._records[label] = [*self._stored(label), *records]
        if self._private:
            self._private.write(_file_of(label), self._records[label])

    def rounds_from(self, first: Round) -> list[str]:
        """That round, and the later ones for which something is held."""
        paths = self._private.root.glob("sheets/*-*.json") if self._private else ()
        held = filter(None, (_round_in(path.stem) for path in paths))
        return [str(first), *(str(later) for later in sorted(held) if later > first)]

    def keep_mail(self, label: str, fingerprint: str, raw: bytes) -> None:
        if self._private:
            self._private.store(f"mail/{label.replace('/', '-')}/{fingerprint}.eml", raw)

    def mail_before(self, first: Round) -> set[str]:
        """The fingerprints of the mail that was taken for earlier rounds."""
        paths = self._private.root.glob("mail/*/*.eml") if self._private else ()
        return {path.stem for path in paths if (_round_in(path.parent.name) or first) < first}


def _file_of(label: str) -> str:
    return f"sheets/{label.replace('/', '-')}.json"


def _round_in(name: str) -> Round | None:
    year, _, race = name.partition("-")
    return Round(int(year), int(race)) if year.isdecimal() and race.isdecimal() else None


def in_order(records: Iterable[SheetRecord]) -> list[SheetRecord]:
    """Two mails of the same second go by fingerprint, so that the order of files never matters."""
    return sorted(records, key=lambda record: (record.time, record.mail))


def just_after(times: Iterable[datetime]) -> datetime:
    """For what has no date of its own. Mail that came later than these still follows it."""
    return max(times, default=_LONG_AGO) + timedelta(microseconds=1)
