"""Reads from a mail's headers what it takes to answer it, however broken the rest may be."""

import re
from datetime import datetime
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from typing import Literal, NamedTuple

from ledger.files.text import one_line
from ledger.mail.addresses import mail_addresses
from ledger.mail.headers import MALFORMED, raw_headers, sender_of, sent_at
from ledger.mail.reading import POLICY

Addressee = Literal["us", "another tag", "no tag"]

_MAX_HEADER_BYTES = 200_000
_LONGEST_THREAD = 10
_LONGEST_SUBJECT = 200
# Printable ASCII characters in angle brackets.
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_LIST_HEADERS = ("list-id", "list-post", "list-unsubscribe", "mailing-list")
_ROBOTS_ADDRESS = re.compile(
    r"(?:no|do[-_.]?not)[-_.]?reply|bounces?[-+@]|owner-|[^@]*-(?:request|bounces)@"
)


class Envelope(NamedTuple):
    """Who has sent a mail, to whom, when, and about what."""

    sender: str = ""
    subject: str = ""
    # The Message-IDs of its thread, which end in the mail's own.
    thread: tuple[str, ...] = ()
    is_from_list_or_robot: bool = False
    # The addresses that its sender wrote, and those that servers say they delivered it to.
    written_to: tuple[str, ...] = ()
    delivered_to: tuple[str, ...] = ()
    sent: datetime | None = None


def envelope_of(raw: bytes) -> Envelope:
    """Reads who sent a mail, to whom, when, and about what.

    Returns an empty `Envelope` if the headers cannot be read.
    """
    try:
        message = BytesHeaderParser(policy=POLICY).parsebytes(raw[:_MAX_HEADER_BYTES])
        headers = raw_headers(message)
        sender = sender_of(message)
        return Envelope(
            sender,
            _subject_of(message),
            _thread_in(headers),
            is_from_list_or_robot=_is_from_list(headers) or bool(_ROBOTS_ADDRESS.match(sender)),
            written_to=_addresses_in(headers, "to", "cc"),
            delivered_to=_addresses_in(headers, "delivered-to", "x-original-to", "envelope-to"),
            sent=sent_at(headers),
        )
    except MALFORMED:
        return Envelope()


def _subject_of(message: EmailMessage) -> str:
    """Returns the subject, which is empty if it is missing or cannot be read."""
    try:
        return one_line(str(message.get("Subject", "")))[:_LONGEST_SUBJECT]
    except MALFORMED:
        return ""


def _thread_in(headers: dict[str, str]) -> tuple[str, ...]:
    """Returns the latest Message-IDs of a mail's thread, ending in the mail's own.

    Returns none if the mail has no ID itself.
    """
    message_id = _MESSAGE_ID.search(headers.get("message-id", ""))
    if not message_id:
        return ()
    earlier_ids = _MESSAGE_ID.findall(headers.get("references", ""))
    return (*earlier_ids, message_id[0])[-_LONGEST_THREAD:]


def _is_from_list(headers: dict[str, str]) -> bool:
    """Tells whether the headers are those of a mail from a mailing list."""
    return any(name in headers for name in _LIST_HEADERS) or headers.get("precedence") == "list"


def _addresses_in(headers: dict[str, str], *names: str) -> tuple[str, ...]:
    """Returns the addresses in the headers with these names."""
    text = " ".join(headers.get(name, "") for name in names)
    return tuple(mail_addresses(one_line(text)))


def addressee_of(envelope: Envelope, address: str) -> Addressee:
    """Says whether a mail is for the campaign at `address`, or for another user of its mailbox.

    Campaigns can share a mailbox by tags, as in `club+turbo@example.org`. "another tag" means that
    the mail went to that mailbox with a different tag. "no tag" means that it went there with none,
    although `address` has one. Any other mail is for "us", even one that names the mailbox nowhere,
    such as a forwarded one.
    """
    if address in envelope.written_to:
        return "us"
    mailbox = _untagged(address)
    recipients = (*envelope.written_to, *envelope.delivered_to)
    in_this_mailbox = {recipient for recipient in recipients if _untagged(recipient) == mailbox}
    tagged_recipients = in_this_mailbox - {mailbox}
    if address in tagged_recipients:
        return "us"
    if tagged_recipients:
        return "another tag"
    return "no tag" if in_this_mailbox and is_tagged(address) else "us"


def is_tagged(address: str) -> bool:
    """Tells whether the address has a tag, like the "+turbo" of `club+turbo@example.org`."""
    return address != _untagged(address)


def _untagged(address: str) -> str:
    user, _, domain = address.rpartition("@")
    return f"{user.partition('+')[0]}@{domain}"
