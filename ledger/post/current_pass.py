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
from projections.core.wording import Wording
from projections.hosting.messages import Message, message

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

    # A message for each thing that was done, and for each that went wrong.
    done: list[Message] = field(default_factory=list)
    faults: list[Message] = field(default_factory=list)
    sent: list[SentLetter] = field(default_factory=list)
    played_round: str | None = None
    held_round: str | None = None
    why_held: Message | None = None
    why_paused: Message | None = None
    # When the pass began to read the mailbox, if it has read it to its end.
    mailbox_read_at: datetime | None = None
    # Since when the mailbox has been out of reach, if the pass could not read it.
    mailbox_failing_since: datetime | None = None


class Pass:
    """One run of `post` that is under way. It hands out the order desk, and collects the outcome.

    It reports in the campaign's language, unless `lang` names another. A call of `progress.report`
    may raise `CancelledError`, so that is called only between two steps.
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
        # This raises if the game is not played by mail.
        as_mail_game(self.history.game, "post")
        self.folder = campaign.folder
        self.clock = campaign.clock
        self.settings = settings
        self.progress = progress or Progress()
        self.dry_run = dry_run
        self.say = self.history.wording(lang)
        self.outcome = Outcome()
        self._private_of_dry_run = UnsavedPrivate(self.folder.private)
        self._desk: Desk | None = None
        self._letter_writer: LetterWriter | None = None

    @contextmanager
    def writer(self) -> Iterator[Writer[CampaignState]]:
        """Holds the writers' lock, and gives a writer. That of a dry run writes only to memory.

        A pass takes the lock anew for each step, so that the game master's own commands need not
        wait for the whole pass. A dry run takes no lock.
        """
        with nullcontext() if self.dry_run else right_to_write(self.folder):
            # Checking the whole log at each of a dozen steps would be slow.
            if self.history.log.has_grown():
                self.history.refresh()
            writer = Writer(self.history, self.folder, self.clock())
            if self.dry_run:
                writer.private = self._private_of_dry_run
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
        """Returns the object that decides whether this copy of the campaign is the host."""
        return ThisCopy(self.history, self.folder, desk.journal)

    def letter_writer(self, desk: Desk) -> "LetterWriter":
        """Returns the object that words letters. It is made once for each desk from `desk_of`."""
        from ledger.turbo2000.desk.outgoing import LetterWriter

        if self._letter_writer is None:
            self._letter_writer = LetterWriter(desk)
        return self._letter_writer

    def note_done(self, wording_key: str, /, **fields: object) -> None:
        """Adds a sentence to the report of what this pass has done."""
        self.outcome.done.append(message(wording_key, **fields))

    def tell_master(self, desk: Desk, note_key: str, news: Message) -> None:
        """Puts a message into the pass's report, and into the game master's next letter.

        It does neither if there has been a note with this key already.
        """
        if tell_once(desk, note_of(note_key, news, desk.say)):
            self.note_done("post.for_you", text=news)

    def tell_of_fault(self, desk: Desk, note_key: str, news: Message) -> None:
        """Puts a fault into the report, and into the game master's next letter if it is new."""
        self.outcome.faults.append(news)
        tell_once(desk, note_of(note_key, news, desk.say))


def note_of(key: str, news: Message, say: Wording, *, is_about_hold: bool = False) -> Note:
    """Returns a message as a note for the game master's next letter."""
    return Note(
        key=key,
        text=news.with_page_advice(say),
        terminal_advice=news.terminal_advice.get(say.lang, ""),
        is_about_hold=is_about_hold,
    )


def tell_once(desk: Desk, note: Note) -> bool:
    """Keeps a note for the game master's next letter, and returns whether it did.

    It does not if a note with the same key waits or was sent. Those keys are stored in the journal,
    so a release that builds a key differently makes him get that note once more.
    """
    if desk.journal.state.outbox.has_note(note.key):
        return False
    desk.write(NoteMade(note))
    return True
