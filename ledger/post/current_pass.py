"""What the steps of one pass share."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from ledger.core.history import History
from ledger.core.journaling import writing_desk
from ledger.core.mail_game import Desk, MailGame, as_mail_game
from ledger.core.writer import Clock, Writer, right_to_write
from ledger.journal.outbox import Note, NoteMade, SentLetter
from ledger.post.setup import Settings
from ledger.store.folder import Folder
from ledger.store.private import UnsavedPrivate
from projections.core.fold import CampaignState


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
        self.game: MailGame[CampaignState] = as_mail_game(history.game, "post")
        self.say = history.wording(lang)
        self.folder = folder
        self.settings = settings
        self.clock = clock
        self.dry_run = dry_run
        self.outcome = Outcome()
        self._unsaved = UnsavedPrivate(folder.private)
        self._desk: Desk | None = None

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
            self._desk = writing_desk(self.game, writer)
        self._desk.now = writer.now
        return self._desk

    @contextmanager
    def step(self) -> Iterator[Desk]:
        with self.writer() as writer:
            yield self.desk_of(writer)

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
