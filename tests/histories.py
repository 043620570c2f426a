"""Opens a campaign's folder without `Campaign`, for tests of the layers below it."""

from datetime import UTC, datetime

from ledger.core.history import History
from ledger.core.writer import open_writer
from ledger.games import game_named
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.source import LogFolder

NOW = datetime(2026, 12, 24, 18, tzinfo=UTC)


def history_of(root):
    """Returns the history of the campaign in a folder, read up to its last commit."""
    folder = Folder(root)
    return History(LogFolder(folder), game_named, Cache(folder.cache)).refresh()


def writer_of(root, now=NOW):
    """Opens the campaign in a folder for writing, with a clock that stands at `now`."""
    return open_writer(history_of(root), Folder(root), lambda: now)
