"""The right to change a campaign. Only one writer has it at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Generic

from events.codec import encode
from events.common import Announcement
from ledger.core.game import Game
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.store.folder import Folder, writing
from ledger.store.private import Private
from ledger.store.standing import require_not_retired
from projections.core.fold import S

Clock = Callable[[], datetime]


class Writer(Generic[S]):
    """Appends to the log. Its `history` is up to date, and `now` is when the lock was taken."""

    def __init__(self, history: History[S], folder: Folder, now: datetime) -> None:
        self.history = history
        self.now = now
        self._folder = folder
        self.private = Private(folder.private)

    def append(
        self,
        game: Game[S],
        rounds: Mapping[str, bytes],
        state: S,
        retracts: Mapping[str, str] | None = None,
        *,
        prepare: Callable[[str], None] | None = None,
    ) -> PlayRef:
        """Writes whole rounds as one commit, and returns the last of its plays.

        `rounds` has each round's encoded events by its name, and `state` is the state after them.
        `retracts` has, for each undo among them, the round that it cancels.
        `prepare` is called with the commit's seal just before the commit is written.
        """
        history = self.history
        header = history.log.next_header(self.now, game.name, list(rounds), retracts)
        history.log.write(self._folder, header, list(rounds.values()), prepare)
        history.list_plays()
        history.keep_snapshot(history.last, state)
        return history.last

    def announce(self, events: Sequence[Announcement], prepare: Callable[[str], None]) -> str:
        """Commits announcements between two rounds, and returns the commit's seal."""
        history = self.history
        header = history.log.next_header(self.now, history.game.name, ())
        commit = history.log.write(self._folder, header, [encode(events)], prepare)
        history.list_plays()
        return commit.seal


@contextmanager
def right_to_write(folder: Folder) -> Iterator[None]:
    """Holds the writers' lock. Raises if this copy was handed over to another game master."""
    with writing(folder), folder.locked():
        require_not_retired(Private(folder.private))
        yield


@contextmanager
def open_writer(
    history: History[S], folder: Folder, clock: Clock, *, only_recent: bool = False
) -> Iterator[Writer[S]]:
    """Holds the writers' lock, and gives a `Writer` whose history is up to date.

    With `only_recent`, only the latest commits are checked for changes, which is quicker.
    """
    with right_to_write(folder):
        yield Writer(history.refresh(only_recent=only_recent), folder, clock())
