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
    # To decode an order, msgspec needs the union of all its classes.
    AnyOrder = reduce(operator.or_, (event for event in EVENTS if issubclass(event, Order)))

# A field's line number and its text. Unlike the log, this has the lines that were not understood.
TypedLine = tuple[int, str]


class SourcedOrder(Struct, frozen=True, omit_defaults=True):
    """An order, and where it came from. `sheet` tells one sheet from all others of the round."""

    file: str
    order: AnyOrder
    sheet: str = ""
    interpretations: tuple[LineInterpreted | LineCompleted, ...] = ()


class SkippedLines(Struct):
    """The lines from `first` to `last` of a file, which are no part of any sheet."""

    file: str
    first: int
    last: int
    why: str
    text: str
    has_keyword: bool


class ReplacedLines(Struct, omit_defaults=True):
    """The lines that a submission has put out of force, as a receipt writes them."""

    orders: list[str] = []
    # The lines of entries that are gone altogether.
    entries: list[str] = []
    # The lines that are missing from entries that were sent again.
    changed_in_entries: list[str] = []

    @property
    def lines(self) -> list[str]:
        return [*self.orders, *self.entries, *self.changed_in_entries]


class SheetRecord(Record, kw_only=True):
    """A record about one team's sheets for one round.

    A team's records are applied in the order of their `time`. `mail` is the ID of the mail that
    the record comes from, if there is one.
    """

    team: str
    round: str = ""
    time: datetime
    mail: str = ""


class TakenSheets(SheetRecord, tag="sheets.taken"):
    """A submission: the sheets that came together for one team and round."""

    files: list[str] = []
    # A stamp changes whenever its text file is saved again.
    stamps: list[str] = []
    # The file with the order sheet, if there is one.
    order_sheet: str = ""
    # T48: it adds to the waiting order sheet.
    is_addendum: bool = False
    # T48: its order sheet came together with an addendum.
    with_addendum: bool = False
    # T50: why the game master has entered it himself, if he has.
    entered_because: str = ""
    orders: list[SourcedOrder] = []
    entries: list[SourcedOrder] = []
    # The lines as they were typed, by the `sheet` that their orders name.
    typed: dict[str, list[TypedLine]] = {}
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
    # Where its receipt goes, and the player's old address if it has changed that. An empty
    # address gets no letter.
    receipt_to: str = ""
    replaced_address: str = ""
    by_post: bool = False
    # The rest is kept so that its receipt can be printed again.
    notes: list[str] = []
    note_on_replaced_entries: str = ""
    replaced: ReplacedLines = field(default_factory=ReplacedLines)
    warnings: list[str] = []
    passed_over: list[SkippedLines] = []

    @property
    def key(self) -> str:
        """Returns a key that no other submission has."""
        return f"{self.round} {name_key(self.team)} {self.time.timestamp():.6f} {self.mail}"

    @property
    def arrived(self) -> datetime:
        """Returns when the sheets came, which is what the deadline goes by."""
        return self.came if self.came else self.time

    @property
    def replaces_order_sheet(self) -> bool:
        return bool(self.order_sheet) and not self.is_addendum

    @property
    def all_notes(self) -> list[str]:
        if self.note_on_replaced_entries:
            return [*self.notes, self.note_on_replaced_entries]
        return list(self.notes)

    def without(self, address: str) -> Self:
        """Returns the record as it is kept once that mail address has been erased."""
        return self.without_player() if address in self.audience else self

    def without_player(self) -> Self:
        """Returns a copy that keeps the orders, but not the player's name, address or password.

        The notes and the skipped lines go too, since they may quote those.
        """
        return replace(self, player="", address="", password="", notes=[], passed_over=[])


class Interpretation(SheetRecord, tag="sheets.interpreted"):
    """The game master says how one line of a sheet was meant."""

    sheet: str
    reading: LineInterpreted


class EntryRetracted(SheetRecord, tag="sheets.entry_retracted"):
    """The game master takes back one driver's entry."""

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
    """Returns the records in the order in which they are applied.

    Two mails of the same second go by their IDs, so that the order of files never matters.
    """
    return sorted(records, key=lambda record: (record.time, record.mail))


def just_after(times: Iterable[datetime]) -> datetime:
    """Returns the first moment after all of these times.

    It is the time for a record that must follow the earlier ones. Unlike the present time, it lets
    a mail that has come since, and is handed in later, still follow that record.
    """
    return max(times, default=LONG_AGO) + timedelta(microseconds=1)
