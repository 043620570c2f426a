"""What is owed to whom, less what was sent: the records, and their fold.

A letter is a mail that goes out. Unless the game master has written it, it has no words here. It
gets them when it is sent, so that it cannot go stale.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from ledger.journal.record import Record

# A "moved" letter tells the old address of a team that it has a new one. A "letter" is in the game
# master's own words, and a "copy" is the gazette for himself. A "master" letter brings him the
# notes that wait for him.
LetterKind = Literal[
    "receipt", "moved", "refusal", "welcome", "reminder", "gazette", "correction", "notice",
    "letter", "copy", "master",
]  # fmt: skip
# Limits on letters count those of one day.
DAY = timedelta(days=1)
LATEST_SHOWN = 5
# A letter that has waited this long is dropped when the next round is played.
GIVEN_UP_AFTER = timedelta(days=90)


class Failure(Struct, frozen=True, omit_defaults=True):
    """Why a letter did not go to that address. Without `again_at`, it is not tried again."""

    to: str
    cause: str
    tries: int = 1
    again_at: datetime | None = None


class OutgoingMail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A letter that is owed, and not yet worded."""

    # It says what the letter is about. No two letters with one key are sent.
    key: str
    kind: LetterKind
    round: str
    owed_since: datetime
    team: str = ""
    # Without this address, it goes to the one that the team has when it is sent.
    to: str = ""
    # What it is about, as far as its kind has that: an incoming mail, a submission, a commit, or
    # the ID of the game master's own text.
    mail: str = ""
    submission: str = ""
    commit: int = 0
    written: str = ""
    failure: Failure | None = None
    # Whether it is a reminder that the game master has asked for.
    is_asked_for: bool = False

    @property
    def is_receipt(self) -> bool:
        """Tells whether it holds a receipt, as a "moved" letter does too."""
        return self.kind in ("receipt", "moved")


class SentLetter(Struct, frozen=True, kw_only=True):
    """What is remembered of a letter that has gone out."""

    key: str
    kind: str
    round: str
    team: str
    to: str
    subject: str
    written: datetime
    sent: datetime
    # The daily limit on answers that it counts towards, if any.
    allowance: str = ""


class SentReminder(Struct, frozen=True):
    """When a team was reminded of a round, and whether the game master had asked for that."""

    round: str
    sent: datetime
    is_asked_for: bool


class Note(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something for the game master's next letter: a text, or else a mail in the inbox."""

    key: str
    text: str = ""
    # What to type about that text, for those who use a terminal.
    terminal_advice: str = ""
    mail: str = ""
    # Whether it says why the round is held. Such a note is dropped when the log gets a commit.
    is_about_hold: bool = False


class LetterOwed(Record, tag="letter.owed"):
    """A letter is owed that follows from no other record, such as a reminder."""

    letter: OutgoingMail


class LetterWritten(Record, tag="letter.written"):
    """The game master has written this to these teams, in that round."""

    id: str
    round: str
    subject: str
    text: str
    teams: tuple[str, ...]


class LettersDrafted(Record, tag="letters.drafted"):
    """`outbox` has made drafts of the letters with these IDs."""

    ids: tuple[str, ...]


class DraftVersion(Struct, frozen=True, omit_defaults=True):
    """A draft's file name, and a hash that changes when the draft has to be sent anew."""

    file: str
    version: str
    # The ID of the game master's own letter, if the draft is of one.
    letter: str = ""


class DraftsFetched(Record, tag="drafts.fetched"):
    """The game master has fetched these drafts, to send them himself."""

    drafts: tuple[DraftVersion, ...]


class FetchedDraft(Struct, frozen=True):
    """The version in which a draft was last fetched, and in which turn."""

    draft: DraftVersion
    turn: int


class LetterSent(Record, tag="letter.sent"):
    """The server has taken a letter."""

    letter: SentLetter
    # The keys of the notes that it had in it.
    notes: tuple[str, ...] = ()

    def without(self, address: str) -> Self:
        """Returns the record without the letter's subject line, if it went to that address.

        The subject line of an answer repeats what the person at that address has written.
        """
        if self.letter.to != address:
            return self
        return replace(self, letter=replace(self.letter, subject=""))


class LetterFailed(Record, tag="letter.failed"):
    """A letter could not be sent. It goes on waiting."""

    key: str
    failure: Failure


class LetterDropped(Record, tag="letter.dropped"):
    """A letter is not owed any more."""

    key: str
    why: str


class NoteMade(Record, tag="note.made"):
    """There is something to tell the game master."""

    note: Note


class NoteWithdrawn(Record, tag="note.withdrawn"):
    """A note is not sent after all, because its trouble ended before the game master was told."""

    key: str


class Outbox(Struct):
    """The letters and notes that wait, and what must be remembered of those that have gone."""

    # By their keys, oldest first.
    waiting: dict[str, OutgoingMail] = {}
    notes: dict[str, Note] = {}
    # By key, the turn in which a letter was sent or a note was told. Old ones are forgotten.
    sent_keys: dict[str, int] = {}
    told_keys: dict[str, int] = {}
    # The game master's own letters by ID, and the IDs of those that no draft need be made of.
    written: dict[str, LetterWritten] = {}
    handed_out: list[str] = []
    sent_count: int = 0
    # The letters sent in the last day, and at least the latest few.
    latest_sent: list[SentLetter] = []
    # By team.
    last_reminders: dict[str, SentReminder] = {}
    # By file name. Old ones are forgotten.
    fetched_drafts: dict[str, FetchedDraft] = {}

    def owe(self, letter: OutgoingMail) -> None:
        """Adds a letter, unless one with its key waits or was sent."""
        if not self.has_letter(letter.key):
            self.waiting[letter.key] = letter

    def has_letter(self, key: str) -> bool:
        """Tells whether that letter waits or was sent."""
        return key in self.waiting or key in self.sent_keys

    def has_note(self, key: str) -> bool:
        """Tells whether that note waits or was told."""
        return key in self.notes or key in self.told_keys

    def waiting_reminders(self, team: str, label: str) -> list[OutgoingMail]:
        """Returns the team's reminders of that round which have not gone out yet."""
        reminders = [letter for letter in self.waiting.values() if letter.kind == "reminder"]
        return [letter for letter in reminders if letter.team == team and letter.round == label]

    def last_reminder(self, team: str, label: str) -> SentReminder | None:
        """Returns the last reminder of that round that the team was sent, if any."""
        reminder = self.last_reminders.get(team)
        return reminder if reminder and reminder.round == label else None

    def mark_sent(self, record: LetterSent, turn: int) -> None:
        """Records that a letter has gone out, and that the notes in it have been told.

        `turn` is the number of rounds that have been played.
        """
        letter = record.letter
        if letter.kind == "reminder":
            owed = self.waiting.get(letter.key)
            is_asked_for = owed is not None and owed.is_asked_for
            self.last_reminders[letter.team] = SentReminder(letter.round, letter.sent, is_asked_for)
        self.count_as_sent(letter.key, turn)
        self.sent_count += 1
        self.latest_sent.append(letter)
        # The daily limits need the last day's letters, and `status` shows the latest few.
        day_before = letter.sent - DAY
        while len(self.latest_sent) > LATEST_SHOWN and self.latest_sent[0].sent < day_before:
            del self.latest_sent[0]
        for key in record.notes:
            self.notes.pop(key, None)
            self.told_keys[key] = turn

    def mark_fetched(self, record: DraftsFetched, turn: int) -> None:
        for draft in record.drafts:
            self.fetched_drafts[draft.file] = FetchedDraft(draft, turn)

    def count_as_sent(self, key: str, turn: int) -> None:
        self.waiting.pop(key, None)
        self.sent_keys[key] = turn

    def set_failure(self, key: str, failure: Failure | None) -> None:
        if key in self.waiting:
            self.waiting[key] = replace(self.waiting[key], failure=failure)

    def drop(self, is_needless: Callable[[OutgoingMail], bool]) -> None:
        """Drops the waiting letters that are needless."""
        needless_letters = [letter for letter in self.waiting.values() if is_needless(letter)]
        for letter in needless_letters:
            del self.waiting[letter.key]

    def readdress(self, team: str) -> None:
        """Makes a team's waiting receipts go to the address that the team has when they are sent.

        Otherwise a receipt could go to an address that has since been corrected.
        """
        for letter in list(self.waiting.values()):
            if letter.kind == "receipt" and letter.team == team:
                self.waiting[letter.key] = replace(letter, to="")

    def forget_handed_out(self) -> None:
        """Forgets the letters that the game master wrote himself, once they are not needed.

        That is when drafts were made of one, or when `post` has none of its mails left to send.
        """
        waiting_ids = {letter.written for letter in self.waiting.values()}
        for letter_id in set(self.handed_out) - waiting_ids:
            self.written.pop(letter_id, None)
        self.handed_out = [letter_id for letter_id in self.handed_out if letter_id in self.written]

    def forget_before(self, turn: int) -> None:
        """Forgets the letters, notes and drafts that went out before that turn."""
        self.sent_keys = {key: when for key, when in self.sent_keys.items() if when >= turn}
        self.told_keys = {key: when for key, when in self.told_keys.items() if when >= turn}
        # A letter of the game master stays until he has fetched it for every team.
        self.fetched_drafts = {
            file: fetched
            for file, fetched in self.fetched_drafts.items()
            if fetched.turn >= turn or fetched.draft.letter in self.written
        }
