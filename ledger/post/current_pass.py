"""What the steps of one pass share."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ledger.core.history import History
from ledger.core.mail_game import as_mail_game
from ledger.core.progress import Progress
from ledger.core.writer import Clock, Writer, right_to_write
from ledger.journal.outbox import Note, NoteMade, SentLetter
from ledger.post.setup import Settings
from ledger.store.folder import Folder
from ledger.store.private import UnsavedPrivate
from ledger.turbo2000.desk.desk import Desk, writing_desk
from projections.core.fold import CampaignState

if TYPE_CHECKING:
    from ledger.turbo2000.desk.outgoing import LetterWriter


@dataclass
class Outcome:
    """What a pass has to report."""

    done: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    sent: list[SentLetter] = field(default_factory=list)
    played: str | None = None
    held: str | None = None
    paused: str | None = None


class Pass:
    def __init__(
        self,
        history: History[CampaignState],
        folder: Folder,
        settings: Settings,
        clock: Clock,
        *,
        dry_run: bool = False,
        lang: str | None = None,
    ) -> None:
        """It reports in the campaign's language, unless `lang` names another."""
        self.history = history.refresh()
        as_mail_game(history.game, "post")
        self.say = history.wording(lang)
        self.folder = folder
        self.settings = settings
        self.clock = clock
        self.dry_run = dry_run
        self.outcome = Outcome()
        self._unsaved = UnsavedPrivate(folder.private)
        self._desk: Desk | None = None
        self._letter_writer: LetterWriter | None = None
        self.progress = Progress()

    @contextmanager
    def writer(self) -> Iterator[Writer[CampaignState]]:
        """The writers' lock is taken for each step alone, so the manual commands needn't wait."""
        with nullcontext() if self.dry_run else right_to_write(self.folder):
            # The whole log was checked when the pass began. A pass has a dozen steps.
            if self.history.log.has_grown():
                self.history.refresh()
            writer = Writer(self.history, self.folder, self.clock())
            if self.dry_run:
                writer.private = self._unsaved
            yield writer

    def desk_of(self, writer: Writer[CampaignState]) -> Desk:
        """The desk is opened anew only if a manual command has written since the last step."""
        if not (self._desk and self._desk.journal.is_up_to_date(self.history.log.commits)):
            self._desk = writing_desk(writer)
            self._letter_writer = None
        self._desk.now = writer.now
        return self._desk

    @contextmanager
    def step(self) -> Iterator[Desk]:
        with self.writer() as writer:
            yield self.desk_of(writer)

    def letter_writer(self, desk: Desk) -> "LetterWriter":
        """Returns what words the letters of the desk that `desk_of` gave last."""
        from ledger.turbo2000.desk.outgoing import LetterWriter

        if self._letter_writer is None:
            self._letter_writer = LetterWriter(desk)
        return self._letter_writer

    def tell(self, desk: Desk, key: str, text: str) -> None:
        """Puts something into the game master's next letter, unless he has been told."""
        if tell_once(desk, Note(key=key, text=text)):
            self.outcome.done.append(self.say("post.for_you", text=text))

    def fail(self, desk: Desk, key: str, text: str) -> None:
        self.outcome.faults.append(text)
        tell_once(desk, Note(key=key, text=text))


def tell_once(desk: Desk, note: Note) -> bool:
    """Returns whether it is new."""
    if desk.journal.state.outbox.has_note(note.key):
        return False
    desk.write(NoteMade(note))
    return True
