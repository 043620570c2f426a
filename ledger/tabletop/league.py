"""A table game whose results can also come from a spreadsheet, and be corrected there."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

from ledger.core.amendable import AmendableGame
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.tabletop.game import TableGame
from projections.core.fold import S
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render.document import Page
from projections.tabletop.state import T, TableState


class ImportOptions(NamedTuple):
    """How a spreadsheet is to be imported."""

    # Whether logged races that differ are corrected, and why.
    replace: bool = False
    reason: str = ""
    # Whether the drivers' XP and deals already include these races.
    takeover: bool = False
    dry_run: bool = False
    lang: str | None = None


class NightSoFar(NamedTuple):
    """What is known of the next race before it is stored. In an order, "npc" stands for an NPC."""

    came: Sequence[str]
    finished: Sequence[str]
    # Those that did not finish, furthest first. They share one place if they are `tied`.
    out: Sequence[str]
    tied: bool
    spent: Mapping[str, int]
    circuit: str


class League(TableGame[T], AmendableGame[T]):
    """A table game with the operations `import`, `grid`, `sponsors` and those of race night."""

    KIND = "league"
    NOTES_EACH_CORRECTION = True

    @abstractmethod
    def import_results(self, writer: Writer[T], file: GivenFile, options: ImportOptions) -> Report:
        """Stores a file's new races, and corrects logged ones if the options say so."""

    @abstractmethod
    def grid(self, history: History[T], names: Sequence[str], say: Wording) -> Report:
        """Returns the starting order of the next race, for the named drivers or else for all."""

    @abstractmethod
    def sponsors(self, state: T, say: Wording) -> Report:
        """Returns the table of sponsors, with the drivers' deals and each change to the table."""

    @abstractmethod
    def race_night(self, history: History[T], night: NightSoFar, say: Wording) -> dict[str, Any]:
        """Returns what can be chosen between races, with the line that each choice stands for."""

    @abstractmethod
    def newcomer(self, state: T, name: str, say: Wording) -> dict[str, str]:
        """Returns the name that a driver will have and the line that adds him, or refuses it."""

    @abstractmethod
    def past_results(self, history: History[T]) -> list[dict[str, Any]]:
        """Returns each finished race as it stands on the record, the latest first."""

    @abstractmethod
    def race_summary(self, state: T, say: Wording) -> Report:
        """Returns the last race's result with the season's table."""

    @abstractmethod
    def summary_page(self, state: T, say: Wording) -> Page:
        """Returns what `race_summary` does, as a page to print."""


def as_league(history: History[S], command: str) -> tuple[League[TableState], History[TableState]]:
    """Returns the game and its history as those of a league, or refuses the command."""
    game = history.game
    if not isinstance(game, League):
        raise game.misfit(command)
    return game, cast(History[TableState], history)
