"""What the steps of one pass share."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from ledger.core.history import History
from ledger.core.mail_game import as_mail_game
from ledger.core.progress import Progress
from ledger.core.writer import Clock, Writer, right_to_write
from ledger.journal.outbox import Note, NoteMade, SentLetter
from ledger.post.hosts import ThisCopy
from ledger.post.setup import Settings
from ledger.store.folder import Folder
from ledger.store.private import UnsavedPrivate
from ledger.turbo2000.desk.desk import Desk, writing_desk
from projections.core.fold import CampaignState

if TYPE_CHECKING:
    from ledger.turbo2000.desk.outgoing import LetterWriter


class HostedCampaign(NamedTuple):
    """The campaign that a pass works on: its log, its folder, and the clock that it goes by."""

    history: History[CampaignState]
    folder: Folder
    clock: Clock


@dataclass
class Outcome:
    """What a pass has to report."""

    # A sentence for each thing that was done, and for each that went wrong.
    done: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    sent: list[SentLetter] = field(default_factory=list)
    played_round: str | None = None
    held_round: str | None = None
    why_held: str | None = None
    why_paused: str | None = None
    # When the pass began to read the mailbox, if it has read it to its end.
    mailbox_read_at: datetime | None = None
    # Since when the mailbox has been out of reach, if the pass could not read it.
    mailbox_failing_since: datetime | None = None


class Pass:
    """One pass that is under way. It hands out the order desk, and collects the outcome.

    It reports in the campaign's language, unless `lang` names another. `progress` may raise
    `CancelledError` when it is told anything, so it is told only between two steps.
    """

    def __init__(
        self,
        campaign: HostedCampaign,
        settings: Settings,
        progress: Progress | None = None,
        *,
        dry_run: bool = False,
        lang: str | None = None,
    ) -> None:
        self.history = campaign.history.refresh()
        as_mail_game(self.history.game, "post")
        self.folder = campaign.folder
        self.clock = campaign.clock
        self.settings = settings
        self.progress = progress or Progress()
        self.dry_run = dry_run
        self.say = self.history.wording(lang)
        self.outcome = Outcome()
        self._unsaved = UnsavedPrivate(self.folder.private)
        self._desk: Desk | None = None
        self._letter_writer: LetterWriter | None = None

    @contextmanager
    def writer(self) -> Iterator[Writer[CampaignState]]:
        """Holds the writers' lock for one step. In a dry run, all writing stays in memory.

        Between the steps the lock is free, so the manual commands need not wait for the pass.
        """
        with nullcontext() if self.dry_run else right_to_write(self.folder):
            # The whole log was checked when the pass began. A pass has a dozen steps.
            if self.history.log.has_grown():
                self.history.refresh()
            writer = Writer(self.history, self.folder, self.clock())
            if self.dry_run:
                writer.private = self._unsaved
            yield writer

    def desk_of(self, writer: Writer[CampaignState]) -> Desk:
        """Returns the order desk. It is opened anew only if others have written in the meantime."""
        commits = self.history.log.commits
        if self._desk is None or not self._desk.journal.is_up_to_date(commits):
            self._desk = writing_desk(writer)
            self._letter_writer = None
        self._desk.now = writer.now
        return self._desk

    @contextmanager
    def step(self) -> Iterator[Desk]:
        """Holds the writers' lock for one step, and gives the order desk."""
        with self.writer() as writer:
            yield self.desk_of(writer)

    def this_copy(self, desk: Desk) -> ThisCopy:
        """Returns what knows whether this copy of the campaign is its host."""
        return ThisCopy(self.history, self.folder, desk.journal)

    def letter_writer(self, desk: Desk) -> "LetterWriter":
        """Returns what words the letters of the desk that `desk_of` gave last."""
        from ledger.turbo2000.desk.outgoing import LetterWriter

        if self._letter_writer is None:
            self._letter_writer = LetterWriter(desk)
        return self._letter_writer

    def note_done(self, wording_key: str, /, **fields: object) -> None:
        """Adds a sentence to the report of what this pass has done."""
        self.outcome.done.append(self.say(wording_key, **fields))

    def tell_master(self, desk: Desk, note_key: str, text: str) -> None:
        """Puts news into the report and the game master's next letter, unless he has had it."""
        if tell_once(desk, Note(key=note_key, text=text)):
            self.note_done("post.for_you", text=text)

    def tell_of_fault(self, desk: Desk, note_key: str, text: str) -> None:
        """Puts a fault into the report, and into the game master's next letter if it is new."""
        self.outcome.faults.append(text)
        tell_once(desk, Note(key=note_key, text=text))


def tell_once(desk: Desk, note: Note) -> bool:
    """Keeps a note for the game master's next letter, if its key is new. Returns whether it is.

    The journal stores the keys. So if the form of a key is changed, he is told once more.
    """
    if desk.journal.state.outbox.has_note(note.key):
        return False
    desk.write(NoteMade(note))
    return True
