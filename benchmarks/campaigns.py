"""Reads a campaign of Turbo 2000 below the public API, to let computer teams play on in it."""

from pathlib import Path

from ledger.core.history import History
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import round_of_sheets
from ledger.turbo2000.game import GAME
from projections.turbo2000.state.model import State


def latest_state(campaign: Path) -> State:
    folder = Folder(campaign)
    return History(LogFolder(folder), lambda _: GAME, Cache(folder.cache)).refresh().state()


def computer_sheets(state: State, teams: int) -> dict[str, str]:
    """Returns the text that each of so many computer teams sends for the open round, by team."""
    return round_of_sheets(state, profiles(teams), seed="")
