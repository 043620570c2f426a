"""The journal's records about sheets. A later one overrides an earlier one."""

import operator
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import reduce
from typing import TYPE_CHECKING, Self, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from events.names import name_key
from events.turbo2000 import EVENTS
from events.turbo2000.orders import LineCompleted, LineInterpreted, Order, SheetRedated
from ledger.journal.record import LONG_AGO, Record

if TYPE_CHECKING:
    AnyOrder = Order
else:
    AnyOrder = reduce(operator.or_, (sort for sort in EVENTS if issubclass(sort, Order)))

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


class Replaced(Struct, omit_defaults=True):
    """The lines that no longer count since a submission, as a receipt writes them."""

    orders: list[str] = []
    # Of the entries that are gone altogether, and of those that were sent again otherwise.
    entries: list[str] = []
    changed_in_entries: list[str] = []

    @property
    def lines(self) -> list[str]:
        return [*self.orders, *self.entries, *self.changed_in_entries]


class SheetRecord(Record, kw_only=True):
    """`time` gives its place among the team's records, and `mail` is a mail's ID."""

    team: str
    round: str = ""
    time: datetime
    mail: str = ""


class TakenSheets(SheetRecord, tag="sheets.taken"):
    """A submission: the sheets that came together for one team and round."""

    files: list[str] = []
    stamps: list[str] = []
    # The file with the order sheet, if there is one.
    order_sheet: str = ""
    # T48: it adds to the waiting order sheet; or else it came together with an addendum.
    is_addendum: bool = False
    with_addendum: bool = False
    # T50: why the game master has entered it himself, if he has.
    entered_because: str = ""
    orders: list[Sourced] = []
    entries: list[Sourced] = []
    typed: dict[str, list[Typed]] = {}
    # What it says of the player. The password is a hash.
    player: str = ""
    address: str = ""
    password: str = ""
    # Whether it is a newcomer's first.
    joins: bool = False
    unknown_sender: str = ""
    late: bool = False
    # When it came, if `time` had to be another to keep the team's records in order.
    came: datetime | None = None
    has_impossible_date: bool = False
    redated: SheetRedated | None = None
    # The only mail addresses that may be shown these orders: the sender's, and the team's
    # when they came.
    audience: list[str] = []
    # Where its receipt goes, and the address that it has replaced. Nowhere, if they are empty.
    receipt_to: str = ""
    replaced_address: str = ""
    by_post: bool = False
    # For its receipt.
    notes: list[str] = []
    note_on_replaced_entries: str = ""
    replaced: Replaced = field(default_factory=Replaced)
    warnings: list[str] = []
    passed_over: list[Skipped] = []

    @property
    def key(self) -> str:
        """Tells it from all other submissions."""
        return f"{self.round} {name_key(self.team)} {self.time.timestamp():.6f} {self.mail}"

    @property
    def replaces_order_sheet(self) -> bool:
        return bool(self.order_sheet) and not self.is_addendum

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *filter(None, [self.note_on_replaced_entries])]

    def without(self, address: str) -> Self:
        return self.without_player() if address in self.audience else self

    def without_player(self) -> Self:
        return replace(self, player="", address="", password="", notes=[], passed_over=[])


class Interpretation(SheetRecord, tag="sheets.interpreted"):
    sheet: str
    reading: LineInterpreted


class EntryRetracted(SheetRecord, tag="sheets.entry_retracted"):
    driver: str


class TakenBack(Record, tag="sheets.taken_back"):
    """All that these submissions did is undone. They are named by their keys."""

    team: str
    submissions: list[str]
    # Whether their text files are taken anew, if they still lie in a folder.
    forgets_files: bool = False


RoundRecord = TakenSheets | Interpretation | EntryRetracted
RECORDS = (TakenSheets, Interpretation, EntryRetracted, TakenBack)
R = TypeVar("R", bound=SheetRecord)


def in_order(records: Iterable[R]) -> list[R]:
    """Two mails of the same second go by their IDs, so that the order of files never matters."""
    return sorted(records, key=lambda record: (record.time, record.mail))


def just_after(times: Iterable[datetime]) -> datetime:
    """For what has no date of its own. Mail that came later than these still follows it."""
    return max(times, default=LONG_AGO) + timedelta(microseconds=1)
