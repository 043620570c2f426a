"""A team's sheets as the parts that a later file can replace: the order sheet, and each entry."""

from itertools import zip_longest
from typing import NamedTuple

from events.names import name_key
from events.turbo2000.orders import (
    Order,
    SheetEntered,
    SheetReceived,
)
from ledger.turbo2000.audit.added_sheets import CombinedOrderSheet, KeptOrders
from ledger.turbo2000.audit.gists import gist_of, gists_of, not_among
from ledger.turbo2000.audit.interpreted_sheets import with_logged_readings
from ledger.turbo2000.desk.past_sheets import readings_in, sheets_played
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_of
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.core.plays import Play

# A part is named by its driver's key, or is one of these two.
ORDER_SHEET = "(order sheet)"
# The faulty lines of entries that name no driver.
NO_DRIVER = ""

Parts = dict[str, list[Order]]


class SentSheets(NamedTuple):
    """One team's sheets for one round, from one kept file."""

    file: str
    sheets: WaitingSheets
    is_addendum: bool = False


class Mismatch(NamedTuple):
    """An order that was sent, and the one that was played in its place. Either may be missing."""

    sent: Order | None
    played: Order | None


class FileParts:
    """The parts of one kept file, with the interpretations applied that one edition has logged."""

    def __init__(
        self, sent: SentSheets, play: Play, logged: Parts, drivers: DriverDirectory
    ) -> None:
        self.name = sent.file
        sheets = sent.sheets
        self.readings = [reading for reading in readings_in(play) if reading.team == sheets.team]
        if self.readings:
            sheets, self.readings = with_logged_readings(sheets, self.readings, _gists_in(logged))
        self.parts = _parts_of(sheets, drivers)
        # A file with both an order sheet and entries is a whole move, and replaces all earlier
        # files.
        self.is_whole_move = bool(sheets.order_sheet and sheets.entries) and not sent.is_addendum
        self.order_sheet = KeptOrders(self.parts.get(ORDER_SHEET, []), sent.is_addendum)


class PlayedParts:
    """What one edition of a round has played for a team, and the team's files to compare with."""

    def __init__(self, sent: list[SentSheets], play: Play, drivers: DriverDirectory) -> None:
        self.play = play
        self._drivers = drivers
        team_key = name_key(sent[0].sheets.team)
        logged_sheets = sheets_played(play).get(team_key)
        self.logged = _parts_of(logged_sheets, drivers) if logged_sheets else {}
        received = (sheet for sheet in play.all(SheetReceived) if name_key(sheet.team) == team_key)
        self.received = next(received, None)
        # In the order of `sent`.
        self.files = [FileParts(sheets, play, self.logged, drivers) for sheets in sent]
        self._entered = [act for act in play.all(SheetEntered) if name_key(act.team) == team_key]
        # It is None unless the order sheet has addenda.
        self.combined: CombinedOrderSheet | None = None
        if self.received and self.received.with_addendum:
            order_sheets = [file.order_sheet for file in self.files]
            logged_orders = self.logged.get(ORDER_SHEET, [])
            self.combined = CombinedOrderSheet(logged_orders, order_sheets, drivers)

    def is_entered(self, part: str) -> bool:
        """Tells whether the game master himself wrote this part of the team's sheets (T50).

        That also holds for a part which the log lacks because he wrote a whole move without it.
        """
        for act in self._entered:
            if part == ORDER_SHEET and act.order_sheet:
                return True
            if part in map(self._drivers.key_of, act.drivers):
                return True
            is_whole_move = act.order_sheet and act.drivers
            if is_whole_move and part not in self.logged:
                return True
        return False

    def played_in_place_of(self, file: FileParts, part: str) -> list[Order]:
        """Returns the logged orders with which a part of a file is to be compared."""
        logged = self.logged.get(part, [])
        if part != NO_DRIVER:
            return logged
        # These are faulty lines without a driver, which have no effect. The log may also have such
        # lines from other files, so only those of this file are returned.
        sent_gists = gists_of(file.parts[part])
        logged_by_gist = {gist_of(order): order for order in logged}
        return [order for gist, order in logged_by_gist.items() if gist in sent_gists]

    def has_played(self, file: FileParts, part: str) -> bool:
        """Tells whether the file has that part, and it was played as it stands there."""
        if not self.received or part not in file.parts:
            return False
        if part == ORDER_SHEET and self.combined:
            return self.combined.has_played(file.order_sheet)
        sent = gists_of(file.parts[part])
        played = gists_of(self.played_in_place_of(file, part))
        if part == NO_DRIVER:
            return set(sent) == set(played)
        return sent == played

    def played_parts(self, file: FileParts) -> list[str]:
        return [part for part in file.parts if self.has_played(file, part)]

    def unplayed_parts(self, file: FileParts) -> list[str]:
        return [part for part in file.parts if not self.has_played(file, part)]

    def replacing_file(self, file: FileParts, part: str) -> str | None:
        """Returns the name of another file that explains why a part was not played, or None.

        That is a file which was played, and which would have replaced the part if it was sent
        later.
        """
        other_files = [other_file for other_file in self.files if other_file is not file]
        if part == ORDER_SHEET and self.combined:
            # An addendum adds to an order sheet, and cannot replace it.
            other_files = [kept for kept in other_files if not kept.order_sheet.is_addendum]
        if part != NO_DRIVER:
            for other_file in other_files:
                if self.has_played(other_file, part):
                    return other_file.name
            if part == ORDER_SHEET or part in self.logged:
                return None
        # The log has no entry of this driver. Any later entry replaces one with a misspelt name,
        # and a whole move replaces all entries.
        is_misspelt = part == NO_DRIVER or not self._drivers.matches(part)
        if is_misspelt or any(other_file.is_whole_move for other_file in other_files):
            for other_file in other_files:
                if set(self.played_parts(other_file)) - {ORDER_SHEET}:
                    return other_file.name
        return None

    def has_reordered_cars(self, file: FileParts) -> bool:
        """Tells whether a file's cars were played in another sequence than it lists them in.

        That matters, because the sequence decides ties between them.
        """
        other_files = [
            kept for kept in self.files if _gists_in(kept.parts) != _gists_in(file.parts)
        ]
        # An entry that another file has too may have taken its place from that file.
        ignored_parts = {ORDER_SHEET, NO_DRIVER}
        for other_file in other_files:
            ignored_parts.update(self.played_parts(other_file))
        sent_sequence = [part for part in self.played_parts(file) if part not in ignored_parts]
        played_sequence = [part for part in self.logged if part in sent_sequence]
        return sent_sequence != played_sequence


def _gists_in(parts: Parts) -> list[str]:
    return [gist_of(order) for orders in parts.values() for order in orders]


def _parts_of(sheets: WaitingSheets, drivers: DriverDirectory) -> Parts:
    """Divides a team's sheets into their parts.

    It leaves out the lines that were not understood at all. They have no text in the log.
    """
    parts: Parts = {}
    if sheets.order_sheet or sheets.orders:
        parts[ORDER_SHEET] = [line.order for line in sheets.orders if line.order.text]
    for line in sheets.entries:
        if line.order.text:
            driver = driver_of(line)
            part = drivers.key_of(driver) if driver else NO_DRIVER
            parts.setdefault(part, []).append(line.order)
    return parts


def mismatches(sent: list[Order], played: list[Order]) -> list[Mismatch]:
    """Pairs the sent orders that were not played with the played ones that were not sent.

    If both lists have the same orders, it returns the first pair at which their sequences differ.
    """
    if pairs := list(zip_longest(not_among(sent, played), not_among(played, sent))):
        return [Mismatch(*pair) for pair in pairs]
    for sent_order, played_order in zip(sent, played, strict=True):
        if gist_of(sent_order) != gist_of(played_order):
            return [Mismatch(sent_order, played_order)]
    return []
