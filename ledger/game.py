"""What the ledger needs to know of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from projections.state.fold import CampaignState, Fold, S

if TYPE_CHECKING:
    from pathlib import Path

    from events.base import Event
    from events.codec import Codec
    from ledger.history import History
    from ledger.rules.proceedings import Proceedings
    from ledger.store.folder import Folder
    from ledger.store.private import Player, Private
    from projections.paper.document import Edition, Page, Site
    from projections.plays import Play
    from projections.reports.report import Report
    from projections.reports.story import Question
    from projections.wording import Wording

S_contra = TypeVar("S_contra", bound=CampaignState, contravariant=True)
# Is told how much of a long task is done, and how much there is.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Paperwork:
    """What a file amounts to: events for the log, and players for private/."""

    events: Sequence[Event] = ()
    players: Sequence[Player] = ()
    warnings: Sequence[str] = ()


class Discrepancy(NamedTuple):
    """Something that is not as it should be, at the event with index `at` in its round."""

    at: int
    what: str
    expected: object
    found: object


class Correction(NamedTuple):
    """What an amendment changes on a round's sheets."""

    paths: Sequence[Path]
    without: Sequence[str]
    master: Path | None


class Difference(Protocol[S_contra]):
    """Who gains and who loses by an amendment. It is shown one round after another."""

    def add_round(self, old: Play, new: Play) -> None: ...
    def report(self, old: S_contra, new: S_contra) -> Report: ...
    def compensation(self, old: S_contra, new: S_contra, reason: str) -> str:
        """The game master's sheet that would make up for it in the open round."""


class Desk(Protocol):
    """Where a game by mail takes its sheets. `Campaign` documents these."""

    def check(self, paths: Sequence[Path]) -> Report: ...
    def odds(self, path: Path, say: Wording) -> Report: ...
    def submit(self, paths: Sequence[Path], as_round: str | None, reason: str) -> Report: ...
    def interpret(self, team: str, line: int, text: str, reason: str) -> Report: ...
    def outbox(self, folder: Path, kinds: Sequence[str], sender: str | None) -> Report: ...
    def retract(self, team: str, driver: str | None) -> Report: ...
    def status(self) -> Report: ...
    def players(self) -> Report: ...
    def form(self, team: str | None) -> str: ...
    def master_form(self) -> str: ...

    def paperwork(self, master: Path | None) -> Paperwork:
        """The waiting sheets and the game master's, as the inputs of the open round."""

    def corrected(self, play: Play, before: Any, correction: Correction) -> Paperwork:
        """The sheets of a past round, as an amendment would have them."""

    def compare(self, paths: Sequence[Path], say: Wording) -> Report:
        """Whether these are the sheets that were played."""


@dataclass(frozen=True)
class Game(Generic[S]):
    name: str
    codec: Codec
    fold: Fold[S]
    # By rules version. New rounds are decided by the highest.
    deciders: Mapping[int, Callable[[Proceedings[S]], None]]
    read_setup: Callable[[Path | None], Paperwork]
    desk: Callable[[History, Private], Desk]
    # From the state before a round, the round, and the state after it.
    gazette: Callable[[S, Play, S, Wording], Report]
    paper: Callable[[S, Play, S, Wording], Page]
    # From every edition of every round, and the log's last seal.
    site: Callable[[Sequence[Edition], str, Wording], Site]
    standings: Callable[[S, Wording], Report]
    house_rules: Callable[[S, Wording], Report]
    snapshot: Callable[[S], dict[str, Any]]
    explain: Callable[[S, Play, S, Question, Wording], Report]
    # Inputs that contradict each other, such as orders and the hash of their sheet.
    input_faults: Callable[[Play], Iterable[Discrepancy]]
    # Checks a round's bookkeeping without the code that decided it.
    sums: Callable[[S, Sequence[Event], S], Iterable[Discrepancy]]
    # The inputs by which the game master uses his discretion. An audit lists them.
    discretion: tuple[type[Event], ...]
    difference: Callable[[Wording], Difference[S]]
    # Folder, teams, years, master seed, language.
    simulate: Callable[[Folder, int, int, bytes, str, Progress | None], None]

    @property
    def rules_version(self) -> int:
        return max(self.deciders)


def on_use(module: str, name: str) -> Callable[..., Any]:
    """A function that is imported when first called, so that a command loads only what it needs."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
