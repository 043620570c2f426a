"""Which of the sheets that were handed in will be played."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from events.base import Event
from events.names import name_key
from events.turbo2000.orders import (
    LineCompleted,
    LineInterpreted,
    SheetEntered,
    SheetReceived,
    SheetRedated,
    UnreadableOrder,
    as_understood,
    sheet_hash,
)
from ledger.turbo2000.desk.addenda import added_up_again, with_addendum
from ledger.turbo2000.desk.interpretation import reread
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    Interpretation,
    SheetRecord,
    Sourced,
    TakenSheets,
    Typed,
    in_order,
)
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.completion import Spellings


@dataclass
class WaitingSheets:
    """What a team will play with, unless it sends more."""

    team: str
    order_sheet: str = ""
    orders: list[Sourced] = field(default_factory=list)
    entries: list[Sourced] = field(default_factory=list)
    typed: dict[str, list[Typed]] = field(default_factory=dict)
    player: str = ""
    address: str = ""
    signed: bool = False
    late: bool = False
    unknown_sender: str = ""
    redated: SheetRedated | None = None
    latest: TakenSheets | None = None
    warnings: list[str] = field(default_factory=list)
    with_addendum: bool = False
    # T50: what of it the game master has written.
    entered: list[SheetEntered] = field(default_factory=list)

    @property
    def lines(self) -> list[Sourced]:
        return [*self.orders, *self.entries]

    @property
    def drivers(self) -> list[str]:
        return drivers_of(self.entries)

    @property
    def interpretations(self) -> list[LineInterpreted | LineCompleted]:
        return list(dict.fromkeys(note for line in self.lines for note in line.interpretations))

    @property
    def acts(self) -> list[Event]:
        """What was done to these sheets at the desk. It goes on the record."""
        entered = [replace(act, team=self.team) for act in self.entered]
        return [*filter(None, [self.redated]), *entered, *self.interpretations]

    def hash(self, round_label: str) -> str:
        return sheet_hash(round_label, self.team, (line.order for line in self.lines))

    def inputs(self, round_label: str) -> list[Event]:
        received = SheetReceived(
            team=self.team,
            hash=self.hash(round_label),
            order_sheet=bool(self.order_sheet),
            signed=self.signed,
            late=self.late,
            with_addendum=self.with_addendum,
        )
        orders = [replace(line.order, team=self.team) for line in self.lines]
        return [received, *orders, *self.acts]

    def interpret(self, sheet: str, reading: LineInterpreted | LineCompleted) -> None:
        drivers_before = self.drivers if self.entered else []
        self.orders, self.entries, self.typed[sheet] = reread(
            self.orders, self.entries, self.typed.get(sheet, []), sheet, reading
        )
        # An entry that the game master has written stays his, though its driver is respelt.
        gone = [name for name in drivers_before if name not in self.drivers]
        new = [name for name in self.drivers if name not in drivers_before]
        respelt = dict(zip(gone, new, strict=False))
        self.entered = [
            replace(act, drivers=tuple(respelt.get(name, name) for name in act.drivers))
            for act in self.entered
        ]

    def add_up_again(self, drivers: DriverDirectory) -> None:
        """Applies T48 to the lines as they are now read."""
        if self.with_addendum:
            self.orders = added_up_again(self.orders, drivers)


def driver_of(line: Sourced) -> str:
    return str(getattr(line.order, "driver", ""))


def drivers_of(entries: Iterable[Sourced]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(driver_of, entries))))


def waiting_sheets(
    records: Iterable[SheetRecord], spellings: Spellings, earlier: Iterable[WaitingSheets] = ()
) -> dict[str, WaitingSheets]:
    """By the teams' keys, and in their order: T3 forbids that the order of arrival matters."""
    waiting = {name_key(sheets.team): sheets for sheets in earlier}
    for record in in_order(records):
        key = name_key(record.team)
        sheets = waiting.setdefault(key, WaitingSheets(record.team))
        match record:
            case TakenSheets() if record.order_sheet or record.entries:
                add_sheets(sheets, completed(record, spellings), spellings.drivers)
            case Interpretation():
                sheets.interpret(record.sheet, record.reading)
                sheets.add_up_again(spellings.drivers)
            case EntryRetracted():
                _drop_entries(sheets, [record.driver], spellings.drivers)
        if not (sheets.order_sheet or sheets.entries):
            del waiting[key]
    return dict(sorted(waiting.items()))


def completed(submission: TakenSheets, spellings: Spellings) -> TakenSheets:
    """With each line that can mean only one thing read so."""
    team, lines = submission.team, [*submission.orders, *submission.entries]
    is_faulty = any(type(line.order) is UnreadableOrder for line in lines)
    own = WaitingSheets(team, "", submission.orders, submission.entries, dict(submission.typed))
    for sheet, typed in submission.typed.items():
        is_entry = any(line.sheet == sheet for line in submission.entries)
        for line, text in typed:
            meant = spellings.completed(text, team, is_faulty=is_faulty)
            if meant and (is_entry or not meant.startswith("QUALIFIKATION")):
                own.interpret(sheet, LineCompleted(team, line, text, meant))
    own.with_addendum = submission.with_addendum
    own.add_up_again(spellings.drivers)
    return replace(submission, orders=own.orders, entries=own.entries, typed=own.typed)


def add_sheets(own: WaitingSheets, submission: TakenSheets, drivers: DriverDirectory) -> None:
    before = own.lines if own.order_sheet or own.entries else None
    if submission.is_addendum and own.order_sheet:
        own.orders = with_addendum(own.orders, submission.orders, drivers)
        own.with_addendum = True
    elif submission.order_sheet:
        own.team, own.order_sheet = submission.team, submission.order_sheet
        own.orders, own.warnings = submission.orders, []
        own.with_addendum = submission.with_addendum
        own.entered = [replace(act, order_sheet=False) for act in own.entered]
    own.warnings = [*dict.fromkeys([*own.warnings, *submission.warnings])]
    _add_entries(own, submission, drivers)
    if submission.entered_because:
        has_order_sheet = bool(submission.order_sheet)
        entered = tuple(drivers_of(submission.entries))
        own.entered.append(
            SheetEntered(own.team, submission.entered_because, has_order_sheet, entered)
        )
    own.typed |= submission.typed
    own.player, own.address = submission.player or own.player, submission.address or own.address
    own.signed = own.signed or bool(own.player and own.address)
    own.unknown_sender = submission.unknown_sender or own.unknown_sender
    own.redated, own.latest = submission.redated or own.redated, submission
    # Handing the same sheet in again after the deadline doesn't make it late.
    if submission.late != own.late and (before is None or _gist(before) != _gist(own.lines)):
        own.late = submission.late


def _add_entries(own: WaitingSheets, submission: TakenSheets, drivers: DriverDirectory) -> None:
    if submission.replaces_order_sheet and submission.entries:
        own.entries, own.redated, own.unknown_sender = [], None, ""
    # An entry whose driver was misspelt is corrected by any new one.
    misspelt = [name for name in own.drivers if submission.entries and not drivers.matches(name)]
    _drop_entries(own, [*drivers_of(submission.entries), *misspelt], drivers)
    own.entries += submission.entries


def _gist(lines: list[Sourced]) -> list[object]:
    return [as_understood(line.order) for line in lines]


def _drop_entries(own: WaitingSheets, names: list[str], drivers: DriverDirectory) -> None:
    """A fault that names no driver lasts only as long as an entry on its sheet does."""
    gone = {"", *(drivers.key_of(name) for name in names)}
    kept = [line for line in own.entries if drivers.key_of(driver_of(line)) not in gone]
    sheets = {line.sheet for line in kept}
    own.entries = [
        line
        for line in own.entries
        if line in kept or (not driver_of(line) and line.sheet in sheets)
    ]
    standing = own.drivers
    entered = (
        replace(act, drivers=tuple(name for name in act.drivers if name in standing))
        for act in own.entered
    )
    own.entered = [act for act in entered if act.order_sheet or act.drivers]
