"""A team's sheets as the parts that a later file can replace: the order sheet, and each entry."""

from copy import deepcopy
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from events.codec import encode
from events.names import name_key
from events.turbo2000.orders import (
    LineCompleted,
    LineInterpreted,
    Order,
    SheetReceived,
    as_understood,
)
from ledger.files.text import mended
from ledger.turbo2000.desk.past_sheets import readings_in, sheets_played
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_key, driver_of
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.core.plays import Play

# A part is named by its driver's key, or is one of these two.
ORDER_SHEET = "(order sheet)"
NO_DRIVER = ""

Parts = dict[str, list[Order]]


class SentSheets(NamedTuple):
    file: str
    sheets: WaitingSheets


class FileParts:
    """One file, read with the interpretations that one edition of the round has logged."""

    def __init__(self, sent: SentSheets, play: Play, drivers: DriverDirectory) -> None:
        self.file = sent.file
        sheets = deepcopy(sent.sheets)
        self.readings = [
            reading
            for reading in readings_in(play)
            if reading.team == sheets.team and _apply(reading, sheets)
        ]
        self.parts = _parts_of(sheets, drivers)
        # It replaces all that came before it.
        self.is_whole_move = bool(sheets.order_sheet and sheets.entries)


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
        self.versions = [FileParts(own, play, drivers) for own in sent]

    def in_place_of(self, version: FileParts, part: str) -> list[Order]:
        logged = self.logged.get(part, [])
        if part != NO_DRIVER:
            return logged
        # Such lines have no effect, and can come from several files.
        own = set(map(gist_of, version.parts[part]))
        return list({gist_of(line): line for line in logged if gist_of(line) in own}.values())

    def has_played(self, version: FileParts, part: str) -> bool:
        if part not in version.parts:
            return False
        sent = [gist_of(order) for order in version.parts[part]]
        played = [gist_of(order) for order in self.in_place_of(version, part)]
        if part == NO_DRIVER:
            return set(sent) == set(played)
        return sent == played

    def replacement(self, version: FileParts, part: str) -> str | None:
        """Gives the other file that would have replaced this part, had it come later."""
        others = [own for own in self.versions if own is not version]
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

    def changed_order(self, version: FileParts) -> list[tuple[Order | None, Order | None]]:
        """Gives the first entry that has moved: sheet order decides ties."""
        others = [own for own in self.versions if _gists(own.parts) != _gists(version.parts)]
        parts = [
            part
            for part in version.parts
            if part not in (ORDER_SHEET, NO_DRIVER)
            and self.has_played(version, part)
            and not any(self.has_played(other, part) for other in others)
        ]
        sent = [order for part in parts for order in version.parts[part]]
        played = [order for part in self.logged if part in parts for order in self.logged[part]]
        return mismatches(sent, played)


def gist_of(order: Order) -> str:
    # A log can hold garbled letters, which are mended in the sheet that is held against it.
    return mended(encode([as_understood(order)]).decode()).casefold()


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
            part = driver_key(driver, drivers) if driver else NO_DRIVER
            parts.setdefault(part, []).append(line.order)
    return parts


def _apply(reading: LineInterpreted | LineCompleted, sheets: WaitingSheets) -> bool:
    """Applies a logged interpretation, if the sheets have the line that it quotes."""
    for sheet, typed in sheets.typed.items():
        for line, text in typed:
            if text == reading.typed:
                sheets.interpret(sheet, replace(reading, line=line))
                return True
    return False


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
