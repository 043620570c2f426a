"""The kind of game in which teams send sheets, and a game master plays them round by round."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from events.common import START
from ledger.core.amendable import AmendableGame
from ledger.core.game import Game, Progress, RoundInputs
from projections.core.fold import CampaignState, S

if TYPE_CHECKING:
    from datetime import datetime

    from events.common import Announcement
    from ledger.core.dice import MasterSeed
    from ledger.core.history import History
    from ledger.core.sheet_findings import Answers, SheetFinding
    from ledger.core.writer import Clock
    from ledger.files.given import GivenFile
    from ledger.journal.inbox import KeptMail
    from ledger.journal.journal import Journal
    from ledger.journal.outbox import OutgoingMail
    from ledger.journal.record import Record
    from ledger.journal.state import JournalState
    from ledger.mail.drafts import Draft
    from ledger.mail.submission import Submission, Submissions
    from ledger.store.folder import Folder
    from ledger.store.private import Private
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.wording import Wording


class Upcoming(NamedTuple):
    """For the next round, where the game master's sheet does not say."""

    deadline: str
    beacon_source: str
    # Where sheets go, if the log does not say yet.
    contact: str = ""


class Desk(Protocol):
    """Where a game by mail takes its sheets. `Campaign` documents these."""

    now: datetime

    @property
    def journal(self) -> Journal[JournalState]: ...

    @property
    def state(self) -> CampaignState:
        """That of the open round."""

    @property
    def say(self) -> Wording:
        """In the campaign's language."""

    def write(self, *records: Record) -> None:
        """Appends one step to the journal."""

    def check(self, submissions: Submissions) -> Report: ...
    def odds(self, submissions: Submissions, say: Wording) -> Report: ...
    def practice(
        self,
        plans: Sequence[Submissions],
        rivals: Submissions | None,
        runs: int,
        progress: Progress | None,
    ) -> Report: ...
    def submit(
        self, submissions: Submissions, as_round: str | None, reason: str, *, entered: bool
    ) -> Report: ...
    def interpret(self, team: str, line: int, text: str, reason: str) -> Report: ...
    def drafts(self, kind: str) -> list[Draft]: ...
    def retract(self, team: str, entry: str | None, *, last: bool) -> Report: ...
    def status(self) -> Report: ...
    def inbox(self, mail_id: str | None) -> Report: ...
    def take(
        self, mail_id: str, as_round: str | None, reason: str, sheet: Submissions | None
    ) -> Report: ...
    def dismiss(self, mail_id: str) -> Report: ...
    def kept_mail(self, mail_id: str) -> Submission:
        """A mail of the inbox as it came, for an amendment."""

    def missing_senders(self, *, with_newcomers: bool = True) -> tuple[list[str], list[str]]:
        """Who of the last round's senders has no sheet in, and all those senders.

        Without newcomers, those who joined in that round count only if there are no others.
        """

    def missing_teams(self) -> list[str]:
        """Those that play, and have no sheet for the open round."""

    def deadline_of(self, team: str) -> str:
        """Everybody's deadline, or the team's own if it has an extension."""

    def awaited_teams(self, now: datetime) -> dict[str, str]:
        """Those that have an extension beyond `now` and no sheet in, each with its deadline."""

    def warnings_on(self, announced: Sequence[Announcement]) -> list[str]:
        """Where the waiting sheets keep an announcement from doing what it is meant to."""

    def write_letter(self, file: GivenFile, subject: str, team: str | None) -> Report: ...

    def has_sheets(self) -> bool:
        """Whether the game master has seen any for a round still to come, even retracted ones."""

    def change_address(self, team: str, address: str) -> None: ...
    def players(self, team: str | None) -> Report: ...
    def form(self, team: str | None) -> str: ...
    def master_form(self) -> str: ...

    def round_inputs(
        self, master: GivenFile | None, upcoming: Upcoming | None, say: Wording
    ) -> RoundInputs:
        """The waiting sheets and the game master's, as the inputs of the open round."""

    def judge_stored_mail(self, address: str) -> list[KeptMail]:
        """Judges all the mail that is stored and has no status yet. `address` is the campaign's."""

    def doubts(self) -> list[KeptMail]:
        """The mail that keeps the open round from being played unattended."""

    def paragraph_on(self, mail: KeptMail, *, holds_round: bool) -> list[str]:
        """The lines in which the game master's letter tells of a mail."""

    def heading_of(self, letter: OutgoingMail) -> Draft | None:
        """The address and subject of a letter to a player. None if it is out of date."""

    def completed(self, heading: Draft, letter: OutgoingMail) -> Draft:
        """The letter under that heading, with its text as of now."""

    def is_playing(self, team: str) -> bool: ...

    def is_anyone_racing(self) -> bool:
        """Whether any sheet is waiting, or any standing order holds."""

    def concerns(self) -> Iterable[str]:
        """What a round has left for the game master to decide."""


class MailGame(AmendableGame[S]):
    KIND = "mail"
    HOW_TO_PLAY = "play_by_mail"
    ROUNDS_PER_SNAPSHOT = 1
    ROUNDS_CAN_BE_UNDONE = ROUNDS_CAN_SHARE_A_COMMIT = False

    @abstractmethod
    def desk(
        self, history: History[S], private: Private | None, now: datetime, lang: str | None = None
    ) -> Desk: ...

    @abstractmethod
    def journal(
        self, history: History[S], private: Private, now: datetime
    ) -> Journal[JournalState]:
        """The desk's journal alone. Unlike the desk, it can be had before the first commit."""

    @abstractmethod
    def holds_sheets(self, submission: Submission) -> bool: ...

    @abstractmethod
    def compare_sheets(
        self, history: History[S], submissions: Submissions, answers: Answers, say: Wording
    ) -> list[SheetFinding]:
        """Finds out whether these, taken together, are the sheets that were played."""

    @abstractmethod
    def simulate(
        self,
        folder: Folder,
        clock: Clock,
        teams: int,
        seasons: int,
        master_seed: MasterSeed,
        lang: str,
        progress: Progress | None,
    ) -> None:
        """Has computer teams play a new campaign."""

    @abstractmethod
    def statement(self, team: str, plays: Iterable[Play], say: Wording) -> Report:
        """A team's bank statement."""

    @abstractmethod
    def beancount(self, name: str, rounds: Iterable[tuple[Play, S]]) -> Iterator[str]:
        """The lines of a journal. Each round comes with the state after it."""

    def no_such_round(self, typed: str, last: str, state: S) -> str:
        known = "None is played yet" if last == START else f"The last one played is {last}"
        return f"Round {typed} has not been played. {known}; `start` is the opening."


def as_mail_game(game: Game[S], command: str) -> MailGame[S]:
    if not isinstance(game, MailGame):
        raise game.misfit(command)
    return game
