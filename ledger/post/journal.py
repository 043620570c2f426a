"""private/post/: what was fetched and sent, and what is still to do.

A step first does what can be done twice, and then records it together with its letters, in one
write. So after a crash it is done again, and only a letter in mid-send can go out twice.
"""

import hashlib
from datetime import datetime
from typing import Literal

from msgspec import Struct

from ledger.mail.drafts import Draft
from ledger.store.private import Private

_FILE = "post/journal.json"
_LETTERS_KEPT = 2000


class Letter(Struct, omit_defaults=True):
    """`key` says what it is about, and so whether it is written already.

    With a `team`, it goes to the address that is on record when it is sent.
    """

    key: str
    kind: str
    round: str
    team: str
    to: str
    subject: str
    written: datetime
    state: Literal["waiting", "sent", "failed", "dropped"]
    # Which limit on answers it counts towards.
    allowance: str = ""
    sent: datetime | None = None
    fault: str = ""

    @property
    def name(self) -> str:
        return hashlib.sha256(self.key.encode()).hexdigest()[:24]


class FetchedMail(Struct):
    fingerprint: str
    arrived: datetime
    sender: str
    outcome: str


class Entries(Struct, omit_defaults=True):
    """Commits count from 0, so `mailed` and `published` are the numbers of the next to do.

    Mail from before `began` may belong to rounds that were played by hand.
    """

    began: datetime
    mailed: int
    published: int
    # Which folder `last_uid` belongs to, with its UIDVALIDITY.
    mailbox: str = ""
    last_uid: int = 0
    is_caught_up: bool = False
    last_fetch: datetime | None = None
    failing_since: datetime | None = None
    # Only the mail that had to do with the game.
    fetched: list[FetchedMail] = []
    letters: list[Letter] = []
    # For the game master's next letter, by their keys; and the keys of what he has been told.
    to_tell: dict[str, str] = {}
    told: list[str] = []
    # Of the last pass.
    held: str = ""
    faults: list[str] = []


def read_entries(private: Private) -> Entries | None:
    return next(iter(private.read(_FILE, Entries)), None)


class Journal:
    def __init__(self, private: Private, entries: Entries) -> None:
        self._private, self.entries = private, entries

    def save(self) -> None:
        entries = self.entries
        old = entries.letters[:-_LETTERS_KEPT]
        entries.letters[: len(old)] = [own for own in old if own.state == "waiting"]
        self._private.write(_FILE, [entries])

    def has_letter(self, key: str) -> bool:
        return any(letter.key == key for letter in self.entries.letters)

    def add_letter(self, letter: Letter, draft: Draft) -> None:
        self._private.write(_draft_file(letter), [draft])
        self.entries.letters.append(letter)

    def draft_of(self, letter: Letter) -> Draft | None:
        return next(iter(self._private.read(_draft_file(letter), Draft)), None)

    def close_letter(self, letter: Letter, state: Literal["sent", "dropped"]) -> None:
        letter.state = state
        self.save()
        self._private.remove(_draft_file(letter))

    def tell(self, key: str, text: str) -> bool:
        """Puts something into the game master's next letter, unless he has been told."""
        if is_new := key not in self.entries.told and key not in self.entries.to_tell:
            self.entries.to_tell[key] = text
        return is_new


def _draft_file(letter: Letter) -> str:
    return f"post/letters/{letter.name}.json"
