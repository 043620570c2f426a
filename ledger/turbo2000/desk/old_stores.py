"""The files in which earlier releases kept the desk. Only the migration reads them."""

import hashlib
import re
from datetime import datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ledger.mail.drafts import Draft
from ledger.store.private import Private
from ledger.turbo2000.desk.records import Interpretation, SheetRecord, TakenSheets

PLAYERS = "players.json"
POST = "post/journal.json"
FOLDERS = ("sheets", "post/letters")
_SHEETS_FILE = re.compile(r"sheets/(?P<year>[0-9]+)-(?P<race>[0-9]+)\.json")
_LETTER_FILE = re.compile(r"post/letters/[0-9a-f]{24}\.json")
_MAIL_FILE = re.compile(
    r"mail/(?P<year>[0-9]+)-(?P<race>[0-9]+)/(?P<fingerprint>[0-9a-f]{32})\.eml"
)


class Takeover(Struct):
    """When a player has taken a team over, and the address of the player before him."""

    round: str
    commit: int = 0
    former_address: str = ""


class OldPlayer(Struct):
    """Who played a team from `since` on: a round, or "notice" and a commit's number.

    It counts only if `commit` is in the log, and played that round.
    """

    team: str
    since: str
    name: str = ""
    address: str = ""
    password: str = ""
    handover: bool = False
    commit: int = 0
    took_over: Takeover | None = None


class OldSubmission(TakenSheets, tag="submission"):
    """A submission, as earlier releases kept it."""

    # The number that the next commit had. The first release did not say.
    commit: int = 0


class OldInterpretation(Interpretation, tag="interpretation"):
    pass


class OldRetraction(SheetRecord, tag="retraction"):
    """Takes back one driver's entry, one submission by its time and mail, or else all before it."""

    driver: str = ""
    submission: tuple[datetime, str] | None = None


class OldAddressChange(SheetRecord, tag="address"):
    """The game master has changed a team's address."""

    address: str
    commit: int = 0


class OldBounce(SheetRecord, tag="bounce"):
    """A letter to this address has come back."""

    address: str


class OldRefusal(SheetRecord, tag="refusal"):
    """A mail was refused. `message` is the worded reason, and `about` its sender's team."""

    sender: str
    message: str
    about: str = ""


_SHEET_RECORDS: Any = (
    OldSubmission | OldInterpretation | OldRetraction | OldAddressChange | OldBounce | OldRefusal
)


class OldLetter(Struct):
    """A letter that `post` has sent, or still had to send. Its text is in a file of its own."""

    key: str
    kind: str
    round: str
    team: str
    to: str
    subject: str
    written: datetime
    state: Literal["waiting", "sent", "failed", "dropped"]
    allowance: str = ""
    sent: datetime | None = None
    fault: str = ""


class OldFetched(Struct):
    """A mail that `post` has fetched."""

    fingerprint: str
    arrived: datetime
    sender: str
    outcome: str


class OldPost(Struct):
    """What `post` kept. `mailed` and `published` are the numbers of the next commits to do."""

    began: datetime
    mailed: int
    published: int
    # The user, the server, the folder and its UIDVALIDITY, with spaces between.
    mailbox: str = ""
    last_uid: int = 0
    is_caught_up: bool = False
    last_fetch: datetime | None = None
    fetched: list[OldFetched] = []
    letters: list[OldLetter] = []
    to_tell: dict[str, str] = {}
    told: list[str] = []


class MailFile(NamedTuple):
    """A mail that an earlier release has kept."""

    fingerprint: str
    name: str
    # The round that it was kept for.
    round: str


def file_names(private: Private) -> list[str]:
    """Returns the old files that are there. A sync tool's conflict copies are not among them."""
    names = [name for name in (PLAYERS, POST) if private.has(name)]
    for folder in FOLDERS:
        for name in private.names_in(folder):
            if _SHEETS_FILE.fullmatch(name) or _LETTER_FILE.fullmatch(name):
                names.append(name)
    return names


def sheets_by_round(private: Private) -> dict[str, list[SheetRecord]]:
    """Reads the records of each round's file, in the order of the rounds."""
    matches = []
    for name in private.names_in("sheets"):
        if match := _SHEETS_FILE.fullmatch(name):
            matches.append(match)
    matches.sort(key=lambda match: (int(match["year"]), int(match["race"])))
    return {_round_in(match): private.read(match.string, _SHEET_RECORDS) for match in matches}


def mail_files(private: Private) -> list[MailFile]:
    """Lists the mails that an earlier release has kept."""
    files = []
    for folder in private.names_in("mail"):
        for name in private.names_in(folder):
            if match := _MAIL_FILE.fullmatch(name):
                files.append(MailFile(match["fingerprint"], name, _round_in(match)))
    return files


def _round_in(match: re.Match[str]) -> str:
    return f"{match['year']}/{match['race']}"


def post_entries(private: Private) -> OldPost | None:
    """Reads what `post` kept, or returns None if it was never run."""
    return next(iter(private.read(POST, OldPost)), None)


def draft_of(private: Private, letter: OldLetter) -> Draft | None:
    """Reads the worded text of an old letter, or returns None if its file is gone."""
    name = hashlib.sha256(letter.key.encode()).hexdigest()[:24]
    return next(iter(private.read(f"post/letters/{name}.json", Draft)), None)
