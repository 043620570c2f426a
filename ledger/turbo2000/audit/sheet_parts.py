"""A team's sheets as the parts that a later file can replace: the order sheet, and each entry."""

from collections.abc import Container
from copy import deepcopy
from itertools import chain, combinations, islice, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from events.names import name_key
from events.turbo2000.orders import (
    LineCompleted,
    LineInterpreted,
    Order,
    SheetEntered,
    SheetReceived,
)
from ledger.turbo2000.audit.added_sheets import AddedUp, KeptOrders
from ledger.turbo2000.audit.gists import gist_of
from ledger.turbo2000.desk.past_sheets import readings_in, sheets_played
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_of
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.core.plays import Play

# A part is named by its driver's key, or is one of these two.
ORDER_SHEET = "(order sheet)"
NO_DRIVER = ""

_MOST_CHOICES = 256

Parts = dict[str, list[Order]]
Reading = LineInterpreted | LineCompleted
# A line's number, and an interpretation of it.
_Place = tuple[int, Reading]


class SentSheets(NamedTuple):
    file: str
    sheets: WaitingSheets
    is_addendum: bool = False


class FileParts:
    """One file, read with the interpretations that one edition of the round has logged."""

    def __init__(
        self, sent: SentSheets, play: Play, logged: Parts, drivers: DriverDirectory
    ) -> None:
        self.file = sent.file
        sheets = sent.sheets
        self.readings = [own for own in readings_in(play) if own.team == sheets.team]
        if self.readings:
            sheets, self.readings = _read_as_logged(sheets, self.readings, _gists(logged))
        self.parts = _parts_of(sheets, drivers)
        # It replaces all that came before it.
        self.is_whole_move = bool(sheets.order_sheet and sheets.entries) and not sent.is_addendum
        self.order_sheet = KeptOrders(self.parts.get(ORDER_SHEET, []), sent.is_addendum)


class PlayedParts:
    """One play of the round, beside all the files."""

    def __init__(self, sent: list[SentSheets], play: Play, drivers: DriverDirectory) -> None:
        self.play = play
        self._drivers = drivers
        team = name_key(sent[0].sheets.team)
        logged = sheets_played(play).get(team)
        self.logged = _parts_of(logged, drivers) if logged else {}
        received = (own for own in play.all(SheetReceived) if name_key(own.team) == team)
        self.received = next(received, None)
        self.versions = [FileParts(own, play, self.logged, drivers) for own in sent]
        self._entered = [act for act in play.all(SheetEntered) if name_key(act.team) == team]
        self.added_up = None
        if self.received and self.received.with_addendum:
            files = [version.order_sheet for version in self.versions]
            self.added_up = AddedUp(self.logged.get(ORDER_SHEET, []), files, drivers)

    def is_entered(self, part: str) -> bool:
        """Whether the game master says that he wrote it, or a whole move in its place (T50)."""
        for act in self._entered:
            if part == ORDER_SHEET and act.order_sheet:
                return True
            if part in map(self._drivers.key_of, act.drivers):
                return True
            if part not in self.logged and act.order_sheet and act.drivers:
                return True
        return False

    def in_place_of(self, version: FileParts, part: str) -> list[Order]:
        logged = self.logged.get(part, [])
        if part != NO_DRIVER:
            return logged
        # Such lines have no effect, and can come from several files.
        own = set(map(gist_of, version.parts[part]))
        return list({gist_of(line): line for line in logged if gist_of(line) in own}.values())

    def has_played(self, version: FileParts, part: str) -> bool:
        if not self.received or part not in version.parts:
            return False
        if part == ORDER_SHEET and self.added_up:
            return self.added_up.has_played(version.order_sheet)
        sent = [gist_of(order) for order in version.parts[part]]
        played = [gist_of(order) for order in self.in_place_of(version, part)]
        if part == NO_DRIVER:
            return set(sent) == set(played)
        return sent == played

    def replacement(self, version: FileParts, part: str) -> str | None:
        """Gives the other file that would have replaced this part, had it come later."""
        others = [own for own in self.versions if own is not version]
        if part == ORDER_SHEET and self.added_up:
            others = [other for other in others if not other.order_sheet.is_addendum]
        for other in others:
            if part != NO_DRIVER and self.has_played(other, part):
                return other.file
        if part == ORDER_SHEET or (part != NO_DRIVER and part in self.logged):
            return None
        is_misspelt = part == NO_DRIVER or not self._drivers.matches(part)
        if is_misspelt or any(other.is_whole_move for other in others):
            for other in others:
                if any(self.has_played(other, own) for own in other.parts if own != ORDER_SHEET):
                    return other.file
        return None

    def has_other_order(self, version: FileParts) -> bool:
        """Whether its cars were played in another order, which decides ties between them."""
        others = [own for own in self.versions if _gists(own.parts) != _gists(version.parts)]
        parts = [
            part
            for part in version.parts
            if part not in (ORDER_SHEET, NO_DRIVER)
            and self.has_played(version, part)
            and not any(self.has_played(other, part) for other in others)
        ]
        return parts != [part for part in self.logged if part in parts]


def _gists(parts: Parts) -> list[str]:
    return [gist_of(order) for orders in parts.values() for order in orders]


def _parts_of(sheets: WaitingSheets, drivers: DriverDirectory) -> Parts:
    """A line that was not understood at all has neither a text in the log nor any effect."""
    parts: Parts = {}
    if sheets.order_sheet or sheets.orders:
        parts[ORDER_SHEET] = [line.order for line in sheets.orders if line.order.text]
    for line in sheets.entries:
        if line.order.text:
            driver = driver_of(line)
            part = drivers.key_of(driver) if driver else NO_DRIVER
            parts.setdefault(part, []).append(line.order)
    return parts


def _read_as_logged(
    sheets: WaitingSheets, readings: list[Reading], logged: list[str]
) -> tuple[WaitingSheets, list[Reading]]:
    """Applies the logged interpretations, and gives those that were applied.

    The log quotes the line of each, but does not say on which sheet it stood, and two cars can
    have the same line. So each sheet gets the most interpretations that make it a logged one.
    """
    applied = []
    for sheet in list(sheets.typed):
        everywhere, places = _with_readings(sheets, sheet, readings, None)
        fewer = (
            _with_readings(sheets, sheet, readings, chosen)
            for size in reversed(range(len(places)))
            for chosen in combinations(places, size)
        )
        choices = chain([(everywhere, places)], islice(fewer, _MOST_CHOICES))
        fitting = (choice for choice in choices if _is_logged(choice[0], sheet, logged))
        sheets, places = next(fitting, (everywhere, places))
        applied += [reading for _, reading in places]
    return sheets, list(dict.fromkeys(applied))


def _with_readings(
    sheets: WaitingSheets, sheet: str, readings: list[Reading], only: Container[_Place] | None
) -> tuple[WaitingSheets, list[_Place]]:
    """Applies each interpretation to the lines of one sheet that it quotes, in a copy."""
    sheets = deepcopy(sheets)
    places = []
    for reading in readings:
        for line, text in sheets.typed[sheet]:
            is_quoted = text.casefold().split() == reading.typed.casefold().split()
            if is_quoted and (only is None or (line, reading) in only):
                sheets.interpret(sheet, replace(reading, line=line, typed=text))
                places.append((line, reading))
    return sheets, places


def _is_logged(sheets: WaitingSheets, sheet: str, logged: list[str]) -> bool:
    """Whether that sheet's orders stand in the log, in their order."""
    own = (line.order for line in sheets.lines if line.sheet == sheet and line.order.text)
    remaining = iter(logged)
    return all(gist_of(order) in remaining for order in own)


def mismatches(sent: list[Order], played: list[Order]) -> list[tuple[Order | None, Order | None]]:
    """Pairs the lines that differ. If the same were played, it gives the first that has moved."""
    if pairs := list(zip_longest(_lacking(sent, played), _lacking(played, sent))):
        return pairs
    for expected, found in zip(sent, played, strict=True):
        if gist_of(expected) != gist_of(found):
            return [(expected, found)]
    return []


def _lacking(orders: list[Order], others: list[Order]) -> list[Order]:
    unmatched = [gist_of(order) for order in others]
    lacking = []
    for order in orders:
        if gist_of(order) in unmatched:
            unmatched.remove(gist_of(order))
        else:
            lacking.append(order)
    return lacking
