"""What is owed to whom, less what was sent: the records, and their fold.

Unless the game master has written it, a letter has no words here. It gets them when it is sent, so
that it cannot go stale.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from ledger.journal.record import Record

# A "moved" letter tells the old address of a team that it has a new one. A "letter" is in the game
# master's own words, and a "copy" is the gazette for himself.
LetterKind = Literal[
    "receipt", "moved", "refusal", "welcome", "reminder", "gazette", "correction", "notice",
    "letter", "copy", "master",
]  # fmt: skip
# Limits on letters count those of one day.
DAY = timedelta(days=1)
LATEST_SHOWN = 5
# A letter that has not gone out by then goes with the next round that is played.
GIVEN_UP_AFTER = timedelta(days=90)


class Failure(Struct, frozen=True, omit_defaults=True):
    """Why a letter did not go to that address. Without `again_at`, it is not tried again."""

    to: str
    cause: str
    tries: int = 1
    again_at: datetime | None = None


class OutgoingMail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`key` says what it is about. Without `to`, it goes to the team's address of the moment."""

    key: str
    kind: LetterKind
    round: str
    owed_since: datetime
    team: str = ""
    to: str = ""
    # What it answers or reports, as far as its kind has that.
    mail: str = ""
    submission: str = ""
    commit: int = 0
    written: str = ""
    failure: Failure | None = None

    @property
    def is_receipt(self) -> bool:
        """A "moved" letter has the receipt in it too."""
        return self.kind in ("receipt", "moved")


class SentLetter(Struct, frozen=True, kw_only=True):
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


class Note(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something for the game master's next letter: a text, or else a mail in the inbox."""

    key: str
    text: str = ""
    mail: str = ""
    # It says why the round is held, and so holds only until the log changes.
    is_about_hold: bool = False


class LetterOwed(Record, tag="letter.owed"):
    """For a letter that follows from no other record, such as a reminder."""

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


class LetterSent(Record, tag="letter.sent"):
    letter: SentLetter
    # The keys of the notes that it had in it.
    notes: tuple[str, ...] = ()

    def without(self, address: str) -> Self:
        """An answer's subject is that of his own mail."""
        if self.letter.to != address:
            return self
        return replace(self, letter=replace(self.letter, subject=""))


class LetterFailed(Record, tag="letter.failed"):
    key: str
    failure: Failure


class LetterDropped(Record, tag="letter.dropped"):
    key: str
    why: str


class NoteMade(Record, tag="note.made"):
    note: Note


class NoteWithdrawn(Record, tag="note.withdrawn"):
    """What it says was over before the game master could be told."""

    key: str


class Outbox(Struct):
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
    # Those of the last day, and at least the latest few.
    latest_sent: list[SentLetter] = []

    def owe(self, letter: OutgoingMail) -> None:
        if not self.has_letter(letter.key):
            self.waiting[letter.key] = letter

    def has_letter(self, key: str) -> bool:
        return key in self.waiting or key in self.sent_keys

    def has_note(self, key: str) -> bool:
        return key in self.notes or key in self.told_keys

    def mark_sent(self, record: LetterSent, turn: int) -> None:
        letter = record.letter
        self.count_as_sent(letter.key, turn)
        self.sent_count += 1
        self.latest_sent.append(letter)
        while len(self.latest_sent) > LATEST_SHOWN and self.latest_sent[0].sent < letter.sent - DAY:
            del self.latest_sent[0]
        for key in record.notes:
            self.notes.pop(key, None)
            self.told_keys[key] = turn

    def count_as_sent(self, key: str, turn: int) -> None:
        self.waiting.pop(key, None)
        self.sent_keys[key] = turn

    def set_failure(self, key: str, failure: Failure | None) -> None:
        if key in self.waiting:
            self.waiting[key] = replace(self.waiting[key], failure=failure)

    def drop(self, is_needless: Callable[[OutgoingMail], bool]) -> None:
        for letter in list(filter(is_needless, self.waiting.values())):
            del self.waiting[letter.key]

    def readdress(self, team: str) -> None:
        """Sends a team's waiting receipts to its address on record, which has been mended."""
        for letter in list(self.waiting.values()):
            if letter.kind == "receipt" and letter.team == team:
                self.waiting[letter.key] = replace(letter, to="")

    def forget_handed_out(self) -> None:
        """A letter of his own is kept until it is drafted, or mailed to all."""
        waiting = {letter.written for letter in self.waiting.values()}
        for letter_id in set(self.handed_out) - waiting:
            self.written.pop(letter_id, None)
        self.handed_out = [letter_id for letter_id in self.handed_out if letter_id in self.written]

    def forget_before(self, turn: int) -> None:
        self.sent_keys = {key: when for key, when in self.sent_keys.items() if when >= turn}
        self.told_keys = {key: when for key, when in self.told_keys.items() if when >= turn}
