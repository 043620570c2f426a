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
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    Interpretation,
    SheetRecord,
    SourcedOrder,
    TakenSheets,
    TypedLine,
    in_order,
)
from ledger.turbo2000.desk.rereading import TeamLines, reread
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.completion import Spellings


@dataclass
class WaitingSheets:
    """What a team will play with, unless it sends more."""

    team: str
    # The file that its order sheet came in. It is empty if there is no order sheet.
    order_sheet: str = ""
    orders: list[SourcedOrder] = field(default_factory=list)
    entries: list[SourcedOrder] = field(default_factory=list)
    typed: dict[str, list[TypedLine]] = field(default_factory=dict)
    player: str = ""
    address: str = ""
    # T6: whether the player's name and address were given.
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
    def lines(self) -> list[SourcedOrder]:
        return [*self.orders, *self.entries]

    @property
    def drivers(self) -> list[str]:
        return drivers_of(self.entries)

    @property
    def interpretations(self) -> list[LineInterpreted | LineCompleted]:
        readings: list[LineInterpreted | LineCompleted] = []
        for line in self.lines:
            readings += line.interpretations
        return list(dict.fromkeys(readings))

    @property
    def acts(self) -> list[Event]:
        """Returns the events that log how these sheets were redated, entered or corrected."""
        redated = [self.redated] if self.redated else []
        entered = [replace(act, team=self.team) for act in self.entered]
        return [*redated, *entered, *self.interpretations]

    def hash(self, round_label: str) -> str:
        return sheet_hash(round_label, self.team, (line.order for line in self.lines))

    def inputs(self, round_label: str) -> list[Event]:
        """Returns these sheets as the input events of that round."""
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
        """Replaces one typed line on `sheet` by what `reading` says that it was meant to be."""
        drivers_before = self.drivers if self.entered else []
        lines = TeamLines(self.orders, self.entries, self.typed.get(sheet, []))
        self.orders, self.entries, self.typed[sheet] = reread(lines, sheet, reading)
        # `entered` names the drivers whose entries the game master has written. If the reading
        # has respelt such a name, it must be respelt there too.
        old_names = [name for name in drivers_before if name not in self.drivers]
        new_names = [name for name in self.drivers if name not in drivers_before]
        respelt = dict(zip(old_names, new_names, strict=False))
        self.entered = [
            replace(act, drivers=tuple(respelt.get(name, name) for name in act.drivers))
            for act in self.entered
        ]

    def add_up_again(self, drivers: DriverDirectory) -> None:
        """Works out again which orders the addenda replace (T48), after a line was corrected."""
        if self.with_addendum:
            self.orders = added_up_again(self.orders, drivers)


def driver_of(line: SourcedOrder) -> str:
    """Returns the driver whom an order names, or "" if it names none."""
    return str(getattr(line.order, "driver", ""))


def drivers_of(entries: Iterable[SourcedOrder]) -> list[str]:
    """Returns the drivers whom these entries name, each of them once."""
    names = dict.fromkeys(driver_of(line) for line in entries)
    return [name for name in names if name]


def waiting_sheets(
    records: Iterable[SheetRecord], spellings: Spellings, earlier: Iterable[WaitingSheets] = ()
) -> dict[str, WaitingSheets]:
    """Applies one round's records, and returns each team's resulting sheets, by its name key.

    `earlier` has the sheets that stood before the first record. The teams are sorted by name, since
    the order of arrival must not matter (T3).
    """
    waiting = {name_key(sheets.team): sheets for sheets in earlier}
    for record in in_order(records):
        key = name_key(record.team)
        sheets = waiting.setdefault(key, WaitingSheets(record.team))
        match record:
            case TakenSheets() if record.order_sheet or record.entries:
                add_sheets(sheets, with_completed_lines(record, spellings), spellings.drivers)
            case Interpretation():
                sheets.interpret(record.sheet, record.reading)
                sheets.add_up_again(spellings.drivers)
            case EntryRetracted():
                _drop_entries(sheets, [record.driver], spellings.drivers)
        if not (sheets.order_sheet or sheets.entries):
            del waiting[key]
    return dict(sorted(waiting.items()))


def with_completed_lines(submission: TakenSheets, spellings: Spellings) -> TakenSheets:
    """Returns a copy of a submission with its obvious slips mended, such as a missing accent.

    A line is changed only if it can mean just one thing.
    """
    team = submission.team
    sheets = WaitingSheets(
        team,
        orders=submission.orders,
        entries=submission.entries,
        typed=dict(submission.typed),
        with_addendum=submission.with_addendum,
    )
    is_faulty = any(type(line.order) is UnreadableOrder for line in sheets.lines)
    for sheet, typed_lines in submission.typed.items():
        is_entry_sheet = any(line.sheet == sheet for line in submission.entries)
        for number, text in typed_lines:
            meant = spellings.completed(text, team, is_faulty=is_faulty)
            if not meant:
                continue
            # Only an entry has a line for qualifying.
            if is_entry_sheet or not meant.startswith("QUALIFIKATION"):
                sheets.interpret(sheet, LineCompleted(team, number, text, meant))
    sheets.add_up_again(spellings.drivers)
    return replace(submission, orders=sheets.orders, entries=sheets.entries, typed=sheets.typed)


def add_sheets(waiting: WaitingSheets, submission: TakenSheets, drivers: DriverDirectory) -> None:
    """Applies a submission to what is waiting for its team."""
    had_sheets = bool(waiting.order_sheet or waiting.entries)
    lines_before = waiting.lines
    _add_orders(waiting, submission, drivers)
    _add_entries(waiting, submission, drivers)
    _note_how_it_came(waiting, submission)
    if submission.late != waiting.late:
        # Handing the same sheet in again after the deadline doesn't make it late.
        is_repetition = had_sheets and _as_understood(lines_before) == _as_understood(waiting.lines)
        if not is_repetition:
            waiting.late = submission.late


def _add_orders(waiting: WaitingSheets, submission: TakenSheets, drivers: DriverDirectory) -> None:
    """Adds an addendum to the waiting order sheet, or replaces that by a new one."""
    if submission.is_addendum and waiting.order_sheet:
        waiting.orders = with_addendum(waiting.orders, submission.orders, drivers)
        waiting.with_addendum = True
    elif submission.order_sheet:
        waiting.team = submission.team
        waiting.order_sheet = submission.order_sheet
        waiting.orders = submission.orders
        waiting.warnings = []
        waiting.with_addendum = submission.with_addendum
        waiting.entered = [replace(act, order_sheet=False) for act in waiting.entered]


def _add_entries(waiting: WaitingSheets, submission: TakenSheets, drivers: DriverDirectory) -> None:
    """Adds a submission's entries to the waiting ones.

    If they come with a new order sheet, they replace all earlier entries. Otherwise they replace
    only those of the same drivers, and any whose driver is unknown.
    """
    if submission.replaces_order_sheet and submission.entries:
        waiting.entries = []
        waiting.redated = None
        waiting.unknown_sender = ""
    replaced_drivers = drivers_of(submission.entries)
    if submission.entries:
        # An entry whose driver was misspelt is corrected by any new one.
        replaced_drivers += [name for name in waiting.drivers if not drivers.matches(name)]
    _drop_entries(waiting, replaced_drivers, drivers)
    waiting.entries += submission.entries


def _note_how_it_came(waiting: WaitingSheets, submission: TakenSheets) -> None:
    """Copies all but the orders from a submission to the waiting sheets: player, warnings, etc.

    Where the submission says nothing, the earlier facts stay.
    """
    waiting.latest = submission
    waiting.typed |= submission.typed
    waiting.warnings = list(dict.fromkeys([*waiting.warnings, *submission.warnings]))
    if submission.entered_because:
        has_order_sheet = bool(submission.order_sheet)
        entered_drivers = tuple(drivers_of(submission.entries))
        waiting.entered.append(
            SheetEntered(waiting.team, submission.entered_because, has_order_sheet, entered_drivers)
        )
    if submission.player:
        waiting.player = submission.player
    if submission.address:
        waiting.address = submission.address
    if waiting.player and waiting.address:
        waiting.signed = True
    if submission.unknown_sender:
        waiting.unknown_sender = submission.unknown_sender
    if submission.redated:
        waiting.redated = submission.redated


def _as_understood(lines: list[SourcedOrder]) -> list[object]:
    return [as_understood(line.order) for line in lines]


def _drop_entries(waiting: WaitingSheets, names: list[str], drivers: DriverDirectory) -> None:
    """Removes the entries of these drivers from the waiting sheets.

    An unreadable line that names no driver goes too, once its sheet has no entry left.
    """
    dropped_keys = {"", *(drivers.key_of(name) for name in names)}
    staying = [
        line for line in waiting.entries if drivers.key_of(driver_of(line)) not in dropped_keys
    ]
    sheets_with_entry = {line.sheet for line in staying}
    waiting.entries = [
        line
        for line in waiting.entries
        if line in staying or (not driver_of(line) and line.sheet in sheets_with_entry)
    ]
    _trim_entered(waiting)


def _trim_entered(waiting: WaitingSheets) -> None:
    """Updates `waiting.entered`, the list of what the game master has written for the player.

    Drivers whose entries are gone are struck from it, and so is any item that has nothing left.
    """
    still_entered = []
    for act in waiting.entered:
        drivers = tuple(name for name in act.drivers if name in waiting.drivers)
        if act.order_sheet or drivers:
            still_entered.append(replace(act, drivers=drivers))
    waiting.entered = still_entered
