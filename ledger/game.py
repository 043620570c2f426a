"""What the ledger needs to know of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from events.errors import PitbookError
from projections.state.fold import CampaignState, Fold, S

if TYPE_CHECKING:
    from pathlib import Path

    from events.base import Event
    from events.codec import Codec
    from ledger.history import History
    from ledger.intake.actions import Grammar
    from ledger.rules.proceedings import Proceedings
    from ledger.rules.tabletop import Rulebook
    from ledger.store.folder import Folder
    from ledger.store.private import Player, Private
    from projections.paper.document import Edition, Page, Site
    from projections.plays import Play
    from projections.reports.report import Report
    from projections.reports.story import Question
    from projections.reports.tabletop.view import View
    from projections.wording import Wording

T = TypeVar("T")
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
    """What an amendment changes in a round's inputs."""

    paths: Sequence[Path]
    without: Sequence[str]
    master: Path | None
    dice: Path | None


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

    def compare(self, paths: Sequence[Path], say: Wording) -> Report:
        """Whether these are the sheets that were played."""


class ByMail(NamedTuple):
    """A game of sheets and rounds, in which teams have money."""

    desk: Callable[[History, Private], Desk]
    # Folder, teams, years, master seed, language.
    simulate: Callable[[Folder, int, int, bytes, str, Progress | None], None]
    cash: Callable[[Any], dict[str, int]]


class AtTable(NamedTuple):
    """A game of single actions."""

    grammar: Grammar
    rulebook: Rulebook
    scene: Callable[[Any, Wording], View]


class League(NamedTuple):
    """A game whose results can come from a spreadsheet. `Campaign` documents these."""

    import_results: Callable[[History, Path, str | None], Report]
    grid: Callable[[Any, Sequence[str], Wording], Report]


class Amending(NamedTuple):
    # The inputs that a past round should have had, from that play and the state before it.
    corrected: Callable[[History, Play, Any, Correction], Paperwork]
    difference: Callable[[Wording], Difference[Any]]


def _no_faults(*_: object) -> Iterable[Discrepancy]:
    return ()


@dataclass(frozen=True)
class Game(Generic[S]):
    name: str
    # The folders of its wording, views and questions. A later one overrules an earlier one.
    shelves: tuple[str, ...]
    codec: Codec
    fold: Fold[S]
    # By rules version. New rounds are decided by the highest.
    deciders: Mapping[int, Callable[[Proceedings[S]], None]]
    read_setup: Callable[[Path | None], Paperwork]
    # From the state before a round, the round, and the state after it.
    gazette: Callable[[S, Play, S, Wording], Report]
    paper: Callable[[S, Play, S, Wording], Page]
    explain: Callable[[S, Play, S, Question, Wording], Report]
    # From every edition of every round, and the log's last seal.
    site: Callable[[Sequence[Edition], str, Wording], Site]
    standings: Callable[[S, Wording], Report]
    snapshot: Callable[[S], dict[str, Any]]
    # The fields in which its events name a team, or whoever else takes part.
    name_fields: tuple[str, ...]
    # The inputs by which the game master uses his discretion. An audit lists them.
    discretion: tuple[type[Event], ...] = ()
    # Inputs that contradict each other, such as orders and the hash of their sheet.
    input_faults: Callable[[Play], Iterable[Discrepancy]] = _no_faults
    # Checks a round's bookkeeping without the code that decided it.
    sums: Callable[[S, Sequence[Event], S], Iterable[Discrepancy]] = _no_faults
    # Short rounds are quicker to fold again than to cache one by one.
    rounds_per_snapshot: int = 1
    # The commands that fit it follow from these.
    by_mail: ByMail | None = None
    at_table: AtTable | None = None
    league: League | None = None
    amending: Amending | None = None

    @property
    def rules_version(self) -> int:
        return max(self.deciders)

    def needs(self, part: T | None, command: str) -> T:
        """One of its optional parts, without which `command` makes no sense."""
        if part is None:
            instead = (
                "It is played with `pitbook act`: see `pitbook act help`, and `pitbook act undo`."
                if self.at_table
                else "It is played with `pitbook submit` and `pitbook resolve`."
            )
            raise PitbookError(
                f"`{command}` does not fit this campaign's game, {self.name}. {instead}"
            )
        return part


def on_use(module: str, name: str) -> Callable[..., Any]:
    """A function that is imported when first called, so that a command loads only what it needs."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
