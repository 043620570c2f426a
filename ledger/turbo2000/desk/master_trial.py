"""Tries the game master's sheet before its round, and says what holds without that sheet."""

from typing import Any

from events.errors import FileFault
from events.turbo2000.terms import Round, split_round
from ledger.core.mail_game import Upcoming
from ledger.files.faults import FaultyFileError, Key
from ledger.files.given import GivenFile
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.resolving import RoundRequest, try_master_sheet
from ledger.turbo2000.desk.waiting_master import sheet_report
from ledger.turbo2000.rules.master import scheduled_race
from ledger.turbo2000.setup.tables import race_table
from projections.turbo2000.state import State


def faults_of(desk: Desk, sheet: GivenFile | None) -> tuple[FileFault, ...]:
    """Returns what is wrong with a sheet for the open round."""
    if sheet is None:
        return ()
    try:
        try_master_sheet(desk, RoundRequest(desk.state.open_round, sheet))
    except FaultyFileError as refusal:
        return refusal.faults
    return ()


def try_change(desk: Desk, request: RoundRequest, waiting: GivenFile | None) -> list[str]:
    """Tries a sheet that is to replace the waiting one, and returns its warnings.

    If the waiting sheet has faults, those in the parts that stay as they are do not count.
    Otherwise, a sheet with two faults could not be mended one part at a time.
    """
    try:
        return try_master_sheet(desk, request)
    except FaultyFileError as refusal:
        if not faults_of(desk, waiting):
            raise
        old_keys = sheet_report(waiting, request.round).data["keys"]
        new_keys = sheet_report(request.master, request.round).data["keys"]
        if old_keys is None or new_keys is None:
            raise
        new_faults = [
            fault for fault in refusal.faults if not _is_unchanged(fault.key, old_keys, new_keys)
        ]
        if new_faults:
            raise FaultyFileError(new_faults, desk.say) from refusal
        return []


def _is_unchanged(key: Key, old_keys: dict[str, Any], new_keys: dict[str, Any]) -> bool:
    """Tells whether the old sheet has the same part at this key.

    A part is a key at the top of the sheet or, in a list such as [[credit]], one entry.
    """
    match key:
        case (str(name), int(index), *_) if isinstance(old_keys.get(name), list):
            return new_keys[name][index] in old_keys[name]
        case (str(name), *_):
            return name in old_keys and old_keys[name] == new_keys.get(name)
    return False


def next_round(state: State, upcoming: Upcoming | None) -> dict[str, Any]:
    """Returns what the round after the open one gets, unless the sheet says otherwise."""
    year, race = split_round(state.open_round)
    coming = Round(year + 1, 1) if state.year_ends else Round(year, race + 1)
    return {
        "round": str(coming),
        "race": race_table(scheduled_race(state.calendar, coming)),
        "deadline": upcoming.deadline if upcoming else "",
        "beacon_source": upcoming.beacon_source if upcoming else "",
    }
