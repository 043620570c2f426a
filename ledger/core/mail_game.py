"""The kind of game in which teams send sheets, and a game master plays them round by round."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from events.common import START
from events.errors import PitbookError
from ledger.core.amendable import AmendableGame
from ledger.core.game import Game
from ledger.core.game_checks import GameChecks
from ledger.core.game_reports import GameReports
from projections.core.fold import S
from projections.core.wording.errors import error_for

if TYPE_CHECKING:
    from datetime import datetime

    from events.common import Announcement
    from ledger.core.history import History
    from ledger.core.sheet_findings import Answers, SheetFinding
    from ledger.core.writer import Writer
    from ledger.journal.journal import Journal
    from ledger.journal.state import JournalState
    from ledger.mail.submission import Submission, Submissions
    from ledger.store.private import Private
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.wording import Wording


class Upcoming(NamedTuple):
    """What holds for the next round, unless the game master's sheet says otherwise."""

    deadline: str
    beacon_source: str
    # Where sheets go, if the log does not say yet.
    contact: str = ""


class MailReports(GameReports[S]):
    @abstractmethod
    def statement(self, team: str, plays: Iterable[Play], say: Wording) -> Report:
        """Returns a team's bank statement."""

    @abstractmethod
    def beancount(self, name: str, rounds: Iterable[tuple[Play, S]]) -> Iterator[str]:
        """Yields the lines of a Beancount file. Each round comes with the state after it."""

    def no_such_round(self, typed: str, last: str, state: S) -> PitbookError:
        key = "history.none_played" if last == START else "history.not_played"
        return error_for(key, typed=typed, last=last)


class MailChecks(GameChecks[S]):
    @abstractmethod
    def holds_sheets(self, submission: Submission) -> bool:
        """Tells whether a file that a player has kept has any sheet in it."""

    @abstractmethod
    def compare_sheets(
        self, history: History[S], submissions: Submissions, answers: Answers, say: Wording
    ) -> list[SheetFinding]:
        """Finds out whether a player's files, taken together, hold the sheets that were played."""


class MailGame(AmendableGame[S]):
    """What the generic parts ask of Turbo 2000. `post` and `Campaign` use its desk directly."""

    KIND = "mail"
    HOW_TO_PLAY = "play_by_mail"
    ROUNDS_PER_SNAPSHOT = 1

    @property
    @abstractmethod
    def reports(self) -> MailReports[S]: ...

    @property
    @abstractmethod
    def checks(self) -> MailChecks[S]: ...

    @abstractmethod
    def journal(
        self, history: History[S], private: Private, now: datetime
    ) -> Journal[JournalState]:
        """Opens the campaign's journal. That works before the first commit too."""

    @abstractmethod
    def has_sheets(self, writer: Writer[S]) -> bool:
        """Tells whether any sheet has come for a round still to be played, even a retracted one."""

    @abstractmethod
    def warnings_on(self, writer: Writer[S], announced: Sequence[Announcement]) -> list[str]:
        """Returns a warning for each case where waiting sheets defeat an announcement's purpose."""


def as_mail_game(game: Game[S], command: str) -> MailGame[S]:
    """Returns the game if it is played by mail, and otherwise refuses the command."""
    if not isinstance(game, MailGame):
        raise game.misfit(command)
    return game
