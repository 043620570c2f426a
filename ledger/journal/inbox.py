"""The mail that has come, and what was made of each: the records, and their fold."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from ledger.journal.record import Record, Written
from projections.core.wording import Wording

Status = Literal["taken", "held", "refused", "for you", "ignored"]
# Reasons that are no game's own.
UNFETCHED = "unfetched"
DISMISSED = "dismissed"
WANTS_TO_JOIN = "wants_to_join"
_SETTLED = (DISMISSED, "retracted", "erased")
_SHORT_ID_LENGTH = 8
MAIL_FOLDER = "mail"


def mail_file(label: str, name: str) -> str:
    """Where in private/ a mail is kept that comes in that round."""
    return f"{MAIL_FOLDER}/{label.replace('/', '-')}/{name}.eml"


class KeptMail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A mail and its status. `reason` is a key of the game's wording, which `details` fill in."""

    id: str
    # Its name within private/. It has none if only this entry is kept.
    file: str = ""
    arrived: datetime
    sender: str = ""
    subject: str = ""
    # The Message-IDs that an answer refers to.
    thread: tuple[str, ...] = ()
    # The one that was open when it was judged.
    round: str
    status: Status
    reason: str = ""
    details: dict[str, int | str] = {}
    # The teams and rounds of its sheets.
    teams: tuple[str, ...] = ()
    rounds: tuple[str, ...] = ()
    # Each playing team and round for which it may be a move, though it was not taken.
    doubts: tuple[tuple[str, str], ...] = ()
    # Only a later sheet with the same parts settles those doubts.
    has_orders: bool = False
    has_entries: bool = False
    is_addendum: bool = False
    # The playing team at whose address it was sent, if any.
    from_team: str = ""
    # How its sender's own words begin: those around his sheets, or those in their place.
    words: str = ""
    # For a bounce: each team and address that could not be reached.
    bounced: tuple[tuple[str, str], ...] = ()

    @property
    def short_id(self) -> str:
        return self.id[:_SHORT_ID_LENGTH]

    def sender_in_words(self, say: Wording) -> str:
        return self.sender or say("post.unknown_sender")


class MailStored(Record, tag="mail.stored"):
    """A mail was fetched into private/mail/. Nothing has judged it yet."""

    file: str
    arrived: datetime
    # Of a mail that is too large, only the headers are stored.
    is_too_large: bool = False
    is_deleted: bool = False
    # It came before this campaign's mail was read here, so others may have dealt with it.
    is_old: bool = False
    # If the mailbox was rebuilt, the time up to which it had been read before.
    read_until: datetime | None = None


class MailJudged(Record, tag="mail.judged"):
    """It replaces an earlier verdict on the same mail."""

    mail: KeptMail
    # The file of the `MailStored` that it answers, if any.
    stored_as: str = ""
    is_fetched: bool = False
    tells_master: bool = False
    tells_sender: bool = False

    def without(self, address: str) -> Self:
        mail = self.mail
        if mail.sender != address and address not in dict(mail.bounced).values():
            return self
        bare = KeptMail(
            id=mail.id, arrived=mail.arrived, round=mail.round, status="ignored", reason="erased"
        )
        return replace(self, mail=bare, tells_master=False, tells_sender=False)


class MailPassedOver(Record, tag="mail.passed_over"):
    """A stored mail needs no verdict: it is known, or it is old and has no sheet."""

    stored_as: str


class KnownMail(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """`is_settled` if it was ever taken or dismissed, so that handing it in again does nothing."""

    journal_file: int
    is_settled: bool
    # The status and reason that it has got since, as when its sheets were taken back.
    changed_to: tuple[Status, str] | None = None

    def as_it_stands(self, mail: KeptMail) -> KeptMail:
        if not self.changed_to:
            return mail
        status, reason = self.changed_to
        return replace(mail, status=status, reason=reason, details={})


class Inbox(Struct):
    # By ID: those of the last two rounds, and those that still matter.
    mails: dict[str, KeptMail] = {}
    # By ID: all there have been, with the place of the latest verdict.
    known: dict[str, KnownMail] = {}
    # By file, in the order in which they were fetched.
    unjudged: dict[str, MailStored] = {}
    # Stored files that the latest verdicts do not keep.
    unwanted: list[str] = []
    # What `post` has fetched for the game: how many, and the IDs of the latest.
    fetched: int = 0
    latest_fetched: list[str] = []

    def store(self, record: MailStored) -> None:
        self.unjudged[record.file] = record
        self.unwanted = []

    def pass_over(self, stored_as: str) -> None:
        self.unjudged.pop(stored_as, None)
        self.unwanted.append(stored_as)

    def judge(self, record: MailJudged, written: Written) -> None:
        mail = record.mail
        self.mails[mail.id] = mail
        is_settled = mail.status == "taken" or mail.reason in _SETTLED
        if mail.file or mail.status != "ignored" or is_settled:
            self.known[mail.id] = KnownMail(written.file, is_settled)
        if record.stored_as:
            self.unjudged.pop(record.stored_as, None)
        if record.stored_as and not mail.file:
            self.unwanted.append(record.stored_as)
        if record.is_fetched:
            self.fetched += 1
            self.latest_fetched = [*self.latest_fetched[-4:], mail.id]

    def is_settled(self, mail_id: str) -> bool:
        return mail_id in self.known and self.known[mail_id].is_settled

    def settle(self, mail_id: str, status: Status, reason: str) -> None:
        """For a mail whose status follows from what has become of its sheets."""
        if mail_id not in self.known:
            return
        known = KnownMail(self.known[mail_id].journal_file, True, (status, reason))
        self.known[mail_id] = known
        if mail_id in self.mails:
            self.mails[mail_id] = known.as_it_stands(self.mails[mail_id])

    def forget(self, mail_id: str) -> None:
        self.mails.pop(mail_id, None)
        self.known.pop(mail_id, None)

    def drop_old(self, over: Collection[str], but: Collection[str]) -> None:
        """Leaves out the mail of the rounds that are `over`. The journal's files still have it."""
        self.mails = {
            mail.id: mail
            for mail in self.mails.values()
            if mail.id in but
            or mail.reason == UNFETCHED
            or any(label not in over for label in (mail.round, *mail.rounds))
        }
