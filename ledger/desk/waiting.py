"""The sheets that wait for a round, and which of them stand."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import reduce
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from events.base import Event
from events.names import name_key
from events.turbo2000 import EVENTS
from events.turbo2000.orders import Order, SheetReceived, sheet_hash
from ledger.rules.turbo2000.office import DriverDirectory
from ledger.store.private import Private

if TYPE_CHECKING:
    AnyOrder = Order
else:
    AnyOrder = reduce(operator.or_, (sort for sort in EVENTS if issubclass(sort, Order)))


class Sourced(Struct, frozen=True):
    file: str
    order: AnyOrder


class Filing(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """Nothing that is filed is ever changed: a later filing overrides it."""

    team: str
    time: datetime


class Submission(Filing, tag="submission"):
    files: list[str] = []
    # The file with the order sheet, if there is one.
    order_sheet: str = ""
    orders: list[Sourced] = []
    entries: list[Sourced] = []
    player: str = ""
    address: str = ""
    late: bool = False


class Retraction(Filing, tag="retraction"):
    driver: str = ""


_FILINGS: Any = Submission | Retraction


@dataclass
class Standing:
    """What a team will play with, unless it sends more."""

    team: str
    order_sheet: str = ""
    orders: list[Sourced] = field(default_factory=list)
    entries: list[Sourced] = field(default_factory=list)
    player: str = ""
    address: str = ""
    signed: bool = False
    late: bool = False

    @property
    def lines(self) -> list[Sourced]:
        return [*self.orders, *self.entries]

    @property
    def drivers(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(driver_of, self.entries))))

    def inputs(self, round_label: str) -> list[Event]:
        orders = [replace(line.order, team=self.team) for line in self.lines]
        received = SheetReceived(
            team=self.team,
            hash=sheet_hash(round_label, self.team, orders),
            order_sheet=bool(self.order_sheet),
            signed=self.signed,
            late=self.late,
        )
        return [received, *orders]


def driver_of(line: Sourced) -> str:
    return str(getattr(line.order, "driver", ""))


def driver_key(typed: str, drivers: DriverDirectory) -> str:
    matches = drivers.matches(typed)
    return name_key(matches[0] if len(matches) == 1 else typed)


def standing_sheets(
    filings: Iterable[Filing], drivers: DriverDirectory, earlier: Iterable[Standing] = ()
) -> dict[str, Standing]:
    """By the teams' keys, and in their order: T3 forbids that the order of arrival matters."""
    standing = {name_key(own.team): own for own in earlier}
    for filing in sorted(filings, key=lambda filing: filing.time):
        key = name_key(filing.team)
        own = standing.setdefault(key, Standing(filing.team))
        if isinstance(filing, Submission):
            _add(own, filing, drivers)
        elif isinstance(filing, Retraction) and filing.driver:
            _drop_entries(own, [filing.driver], drivers)
        else:
            own = Standing(filing.team)
        if not (own.order_sheet or own.entries):
            del standing[key]
    return dict(sorted(standing.items()))


def _add(own: Standing, submission: Submission, drivers: DriverDirectory) -> None:
    if submission.order_sheet:
        own.team, own.order_sheet = submission.team, submission.order_sheet
        own.orders = submission.orders
    if submission.order_sheet and submission.entries:
        own.entries = []
    # Faults that belong to no driver go with anything new, or nothing could ever clear them.
    _drop_entries(own, ["", *map(driver_of, submission.entries)], drivers)
    own.entries += submission.entries
    own.player, own.address = submission.player or own.player, submission.address or own.address
    own.signed = own.signed or bool(own.player and own.address)
    own.late = submission.late


def _drop_entries(own: Standing, names: list[str], drivers: DriverDirectory) -> None:
    gone = {driver_key(name, drivers) for name in names}
    own.entries = [line for line in own.entries if driver_key(driver_of(line), drivers) not in gone]


class Tray:
    """private/sheets/: one file a round, so that a submission is stored whole or not at all."""

    def __init__(self, private: Private) -> None:
        self._private = private

    def filings(self, round_label: str) -> list[Filing]:
        return self._private.read(_file_of(round_label), _FILINGS)

    def store(self, round_label: str, filings: list[Filing]) -> None:
        self._private.write(_file_of(round_label), filings)

    def rounds(self) -> list[str]:
        names = (path.stem.split("-") for path in self._private.root.glob("sheets/*-*.json"))
        rounds = [tuple(map(int, name)) for name in names if all(map(str.isdecimal, name))]
        return ["/".join(map(str, numbers)) for numbers in sorted(rounds) if len(numbers) == 2]


def _file_of(round_label: str) -> str:
    return f"sheets/{round_label.replace('/', '-')}.json"


def after_all(filings: Iterable[Filing]) -> datetime:
    """Now or, should the clock have gone back, just after the last filing."""
    return max([datetime.now(UTC), *(f.time + timedelta(microseconds=1) for f in filings)])
