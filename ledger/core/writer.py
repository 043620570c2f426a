"""The right to change a campaign. Only one writer has it at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Generic

from events.codec import encode
from events.common import Announcement
from ledger.core.game import Game
from ledger.core.history import History, PlayRef
from ledger.store.folder import Folder, writing
from ledger.store.private import Private
from projections.core.fold import S

Clock = Callable[[], datetime]


class Writer(Generic[S]):
    """`history` is up to date, and `now` is when the lock was taken."""

    def __init__(self, history: History[S], folder: Folder, now: datetime) -> None:
        self.history, self.now, self._folder = history, now, folder
        self.private = Private(folder.private)

    def append(
        self,
        game: Game[S],
        rounds: Mapping[str, bytes],
        state: S,
        retracts: Mapping[str, str] | None = None,
    ) -> PlayRef:
        """Commits whole rounds, which lead to `state`. `retracts` has what each undo takes back."""
        history = self.history
        history.log.append(
            self._folder, self.now, game.name, list(rounds), list(rounds.values()), retracts
        )
        history.list_plays()
        history.keep_snapshot(history.last, state)
        return history.last

    def announce(self, events: Sequence[Announcement]) -> str:
        """Returns the commit's seal."""
        history = self.history
        commit = history.log.append(self._folder, self.now, history.game.name, (), [encode(events)])
        history.list_plays()
        return commit.seal


@contextmanager
def open_writer(
    history: History[S], folder: Folder, clock: Clock, *, only_recent: bool = False
) -> Iterator[Writer[S]]:
    with writing(folder), folder.locked():
        yield Writer(history.refresh(only_recent=only_recent), folder, clock())
