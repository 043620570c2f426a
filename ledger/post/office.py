"""What the steps of a pass share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from events.common import START
from ledger.core.deadlines import due_at
from ledger.core.history import History
from ledger.core.mail_game import Desk, MailGame, as_mail_game
from ledger.core.writer import Clock, Writer, open_writer
from ledger.mail.addresses import mail_addresses
from ledger.mail.drafts import Draft
from ledger.post.journal import Entries, Journal, Letter, read_entries
from ledger.post.setup import Settings
from ledger.store.commits import file_name
from ledger.store.folder import Folder
from ledger.store.private import Private, Rehearsal
from projections.core.fold import CampaignState


class Office:
    """`done` and `faults` are for the pass's report."""

    def __init__(
        self,
        history: History[CampaignState],
        folder: Folder,
        settings: Settings,
        clock: Clock,
        *,
        dry_run: bool,
    ) -> None:
        self.history, self.folder, self.settings = history.refresh(), folder, settings
        self.game: MailGame[CampaignState] = as_mail_game(history.game, "post")
        self.clock, self.started, self.dry_run = clock, clock(), dry_run
        self.private = (Rehearsal if dry_run else Private)(folder.private)
        self.journal = Journal(self.private, read_entries(self.private) or self._first_entries())
        self.entries = self.journal.entries
        self.done: list[str] = []
        self.faults: list[str] = []
        self.played: str | None = None

    def _first_entries(self) -> Entries:
        """What was logged before there were settings has been sent out by hand."""
        began, set_up = self.history.opened_at(), self.folder.post_settings.stat().st_mtime_ns
        if (deadline := self.state().deadline) and due_at(deadline) < began:
            began = due_at(deadline) - timedelta(self.settings.schedule.round_days)
        commits = len(self.history.log.commits)
        while (
            commits > 1 and (self.folder.log / file_name(commits - 1)).stat().st_mtime_ns > set_up
        ):
            commits -= 1
        return Entries(began, mailed=commits, published=commits)

    @property
    def is_first_round(self) -> bool:
        return self.history.last.round == START

    def state(self) -> CampaignState:
        return self.history.refresh().open_state()

    def desk(self) -> Desk:
        """For reading. The manual commands may write at any time, so it is not kept."""
        return self.game.desk(self.history.refresh(), self.private, self.clock())

    @contextmanager
    def writer(self) -> Iterator[Writer[CampaignState]]:
        if self.dry_run:
            writer = Writer(self.history.refresh(), self.folder, self.clock())
            writer.private = self.private
            yield writer
        else:
            with open_writer(self.history, self.folder, self.clock) as writer:
                yield writer

    def tell(self, key: str, text: str) -> None:
        if self.journal.tell(key, text):
            self.done.append(f"For you: {text}")

    def fail(self, key: str, text: str) -> None:
        self.faults.append(text)
        self.journal.tell(key, text)

    def write_letter(self, key: str, draft: Draft, team: str = "", allowance: str = "") -> None:
        """It counts once the journal is saved."""
        if self.journal.has_letter(key):
            return
        if to := first_address(draft.address):
            facts = (draft.kind, draft.round, team, to, draft.subject, self.clock())
            self.journal.add_letter(Letter(key, *facts, "waiting", allowance), draft)
        elif team:
            self.tell(
                f"no address {team} {self.history.last.round}",
                f"{team} has no mail address, so it gets no letters. Give one with "
                f"`pitbook players {team} --address ADDRESS`, or use `pitbook outbox`.",
            )


def first_address(text: str) -> str:
    return next(iter(mail_addresses(text)), "")
