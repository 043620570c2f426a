"""The mail that has come, and what was made of each: the records, and their fold."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from ledger.journal.record import Record, Written
from projections.core.wording import Wording

Status = Literal["taken", "held", "refused", "for you", "ignored"]
# The reasons for a status that every game has.
UNFETCHED = "unfetched"
DISMISSED = "dismissed"
WANTS_TO_JOIN = "wants_to_join"
# A mail with one of these reasons is not judged again.
_SETTLING_REASONS = (DISMISSED, "retracted", "erased")
_LATEST_FETCHED_KEPT = 5
_SHORT_ID_LENGTH = 8
MAIL_FOLDER = "mail"


def mail_file(label: str, name: str) -> str:
    """Returns the file name within private/ for a mail that arrives in the round `label`."""
    return f"{MAIL_FOLDER}/{label.replace('/', '-')}/{name}.eml"


class KeptMail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A mail and its status. `reason` is a key of the game's wording, which `details` fill in."""

    id: str
    # The name of its file within private/. That is empty if only this entry is kept.
    file: str = ""
    arrived: datetime
    sender: str = ""
    subject: str = ""
    # The Message-IDs that an answer refers to.
    thread: tuple[str, ...] = ()
    # The round that was open when it was judged.
    round: str
    status: Status
    reason: str = ""
    details: dict[str, int | str] = {}
    # The teams and rounds of its sheets.
    teams: tuple[str, ...] = ()
    rounds: tuple[str, ...] = ()
    # Each team and round for which it may be a move, though it was not taken.
    doubts: tuple[tuple[str, str], ...] = ()
    # What kinds of sheet it has. Only a later mail with the same kinds settles those doubts.
    has_orders: bool = False
    has_entries: bool = False
    is_addendum: bool = False
    # The playing team from whose address it was sent, if any.
    from_team: str = ""
    # How its sender's own words begin: those around his sheets, or those in their place.
    words: str = ""
    # For a bounce: each team and address that could not be reached.
    bounced: tuple[tuple[str, str], ...] = ()

    @property
    def short_id(self) -> str:
        return self.id[:_SHORT_ID_LENGTH]

    @property
    def awaits_master(self) -> bool:
        """Tells whether the game master has still to decide on it, or to read its words."""
        if self.status == "taken":
            return bool(self.words)
        return self.status != "ignored"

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
    """A mail got its status. This replaces an earlier verdict on the same mail."""

    mail: KeptMail
    # The file of the `MailStored` that it answers, if any.
    stored_as: str = ""
    # Whether `post` has fetched it for the game.
    is_fetched: bool = False
    # Whether the game master is owed a note about it, and its sender an answer.
    tells_master: bool = False
    tells_sender: bool = False

    def without(self, address: str) -> Self:
        """Returns the verdict, emptied if its mail came from that address or bounced off it.

        Only the mail's ID, time of arrival and round are left then, and nobody is told of it.
        """
        mail = self.mail
        has_bounced_off_him = address in dict(mail.bounced).values()
        if mail.sender != address and not has_bounced_off_him:
            return self
        erased_mail = KeptMail(
            id=mail.id, arrived=mail.arrived, round=mail.round, status="ignored", reason="erased"
        )
        return replace(self, mail=erased_mail, tells_master=False, tells_sender=False)


class MailPassedOver(Record, tag="mail.passed_over"):
    """A stored mail needs no verdict: it is known, or it is old and has no sheet."""

    stored_as: str


class KnownMail(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The little that is remembered of every mail, however old it is."""

    # The number of the file that has its latest verdict.
    journal_file: int
    # Whether it was ever taken or dismissed, so that handing it in again does nothing.
    is_settled: bool
    # The status and reason that it has got since, as when its sheets were taken back.
    changed_to: tuple[Status, str] | None = None
    awaits_master: bool = False

    def as_it_stands(self, mail: KeptMail) -> KeptMail:
        """Returns the mail with its present status, which may have changed since it was judged."""
        if not self.changed_to:
            return mail
        status, reason = self.changed_to
        return replace(mail, status=status, reason=reason, details={})


class Inbox(Struct):
    """The mail that has come in."""

    # By ID: the mails of the last two rounds, and those that still matter.
    mails: dict[str, KeptMail] = {}
    # By ID: all the mails that there have been.
    known: dict[str, KnownMail] = {}
    # By file, in the order in which they were fetched.
    unjudged: dict[str, MailStored] = {}
    # Stored files that the latest verdicts do not keep.
    unwanted: list[str] = []
    # What `post` has fetched for the game: how many, and the IDs of the latest.
    fetched: int = 0
    latest_fetched: list[str] = []

    def store(self, record: MailStored) -> None:
        """Queues a fetched mail for judging."""
        self.unjudged[record.file] = record
        # A pass deletes the unwanted files before it fetches mail, so those listed are gone.
        self.unwanted = []

    def pass_over(self, stored_as: str) -> None:
        """Takes a stored mail out of the queue unjudged, and marks its file for deletion."""
        self.unjudged.pop(stored_as, None)
        self.unwanted.append(stored_as)

    def judge(self, record: MailJudged, written: Written) -> None:
        """Files a mail with the status that it was given, and takes it out of the queue."""
        mail = record.mail
        self.mails[mail.id] = mail
        is_settled = mail.status == "taken" or mail.reason in _SETTLING_REASONS
        # `known` holds an ID for ever, so it leaves out ignored mail of which no file is kept.
        is_worth_remembering = is_settled or mail.status != "ignored" or bool(mail.file)
        if is_worth_remembering:
            self.known[mail.id] = KnownMail(
                written.file, is_settled, awaits_master=mail.awaits_master
            )
        if record.stored_as:
            self.unjudged.pop(record.stored_as, None)
            if not mail.file:
                self.unwanted.append(record.stored_as)
        if record.is_fetched:
            self.fetched += 1
            self.latest_fetched = [*self.latest_fetched, mail.id][-_LATEST_FETCHED_KEPT:]

    def is_settled(self, mail_id: str) -> bool:
        """Tells whether the mail was dealt with for good, so that it is not judged again."""
        return mail_id in self.known and self.known[mail_id].is_settled

    def settle(self, mail_id: str, status: Status, reason: str) -> None:
        """Gives a known mail a final status, for example because its sheets were retracted."""
        if mail_id not in self.known:
            return
        known = KnownMail(
            self.known[mail_id].journal_file, is_settled=True, changed_to=(status, reason)
        )
        self.known[mail_id] = known
        if mail_id in self.mails:
            self.mails[mail_id] = known.as_it_stands(self.mails[mail_id])

    def forget(self, mail_id: str) -> None:
        self.mails.pop(mail_id, None)
        self.known.pop(mail_id, None)

    def drop_old(self, played_rounds: Collection[str], needed_ids: Collection[str]) -> None:
        """Drops from `mails` those that concern only played rounds. The journal's files keep them.

        A mail stays if it is among `needed_ids`, or if it has still to be fetched.
        """
        for mail in list(self.mails.values()):
            is_needed = mail.id in needed_ids or mail.reason == UNFETCHED
            is_old = all(label in played_rounds for label in (mail.round, *mail.rounds))
            if is_old and not is_needed:
                del self.mails[mail.id]
