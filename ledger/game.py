"""What the ledger needs to know of a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol

from events.base import Event
from events.codec import Codec
from ledger.rules.proceedings import Proceedings
from ledger.store.folder import Folder
from ledger.store.private import Player, Private
from projections.plays import Play
from projections.reports.report import Report
from projections.state.fold import Fold, S
from projections.wording import Wording

if TYPE_CHECKING:
    from ledger.history import History

# Is told how much of a long task is done, and how much there is.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Paperwork:
    """What a file amounts to: events for the log, and players for private/."""

    events: Sequence[Event] = ()
    players: Sequence[Player] = ()


class Desk(Protocol):
    """Where a game by mail takes its sheets. `Campaign` documents these."""

    def check(self, paths: Sequence[Path]) -> Report: ...
    def submit(self, paths: Sequence[Path]) -> Report: ...
    def retract(self, team: str, driver: str | None) -> Report: ...
    def status(self) -> Report: ...
    def players(self) -> Report: ...
    def form(self, team: str | None) -> str: ...
    def master_form(self) -> str: ...

    def paperwork(self, master: Path | None) -> Paperwork:
        """The waiting sheets and the game master's, as the inputs of the open round."""


@dataclass(frozen=True)
class Game(Generic[S]):
    name: str
    codec: Codec
    fold: Fold[S]
    # By rules version. New rounds are decided by the highest.
    deciders: Mapping[int, Callable[[Proceedings[S]], None]]
    read_setup: Callable[[Path | None], Paperwork]
    desk: Callable[["History", Private], Desk]
    # From the state before a round, the round, and the state after it.
    gazette: Callable[[S, Play, S, Wording], Report]
    standings: Callable[[S, Wording], Report]
    house_rules: Callable[[S, Wording], Report]
    snapshot: Callable[[S], dict[str, Any]]
    # Folder, teams, years, master seed, language.
    simulate: Callable[[Folder, int, int, bytes, str, Progress | None], None]

    @property
    def rules_version(self) -> int:
        return max(self.deciders)
