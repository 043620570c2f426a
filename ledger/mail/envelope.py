"""What it takes to answer a mail, from its headers alone, however broken the rest may be."""

import re
from contextlib import suppress
from datetime import datetime
from email.parser import BytesHeaderParser
from typing import Literal, NamedTuple

from ledger.files.text import one_line
from ledger.mail.addresses import mail_addresses
from ledger.mail.headers import MALFORMED, raw_headers, sender_of, sent_at
from ledger.mail.reading import POLICY

Addressee = Literal["us", "another tag", "no tag"]

_MAX_HEADER_BYTES, _LONGEST_THREAD = 200_000, 10
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_LIST_HEADERS = ("list-id", "list-post", "list-unsubscribe", "mailing-list")
_NO_PERSON = re.compile(
    r"(?:no|do[-_.]?not)[-_.]?reply|bounces?[-+@]|owner-|[^@]*-(?:request|bounces)@"
)


class Envelope(NamedTuple):
    """`thread` ends in the mail's own Message-ID."""

    sender: str = ""
    subject: str = ""
    thread: tuple[str, ...] = ()
    is_from_list_or_robot: bool = False
    # The addresses that its sender wrote, and those that servers say they delivered it to.
    written_to: tuple[str, ...] = ()
    delivered_to: tuple[str, ...] = ()
    sent: datetime | None = None


def envelope_of(raw: bytes) -> Envelope:
    with suppress(*MALFORMED):
        message = BytesHeaderParser(policy=POLICY).parsebytes(raw[:_MAX_HEADER_BYTES])
        given = raw_headers(message)
        sender = sender_of(message)
        subject = ""
        with suppress(*MALFORMED):
            subject = one_line(str(message.get("Subject", "")))[:200]
        message_id = _MESSAGE_ID.findall(given.get("message-id", ""))[:1]
        thread = message_id and [*_MESSAGE_ID.findall(given.get("references", "")), *message_id]
        is_list = any(name in given for name in _LIST_HEADERS) or given.get("precedence") == "list"
        return Envelope(
            sender,
            subject,
            tuple(thread[-_LONGEST_THREAD:]),
            is_from_list_or_robot=is_list or bool(_NO_PERSON.match(sender)),
            written_to=_addresses_in(given, "to", "cc"),
            delivered_to=_addresses_in(given, "delivered-to", "x-original-to", "envelope-to"),
            sent=sent_at(given),
        )
    return Envelope()


def _addresses_in(headers: dict[str, str], *names: str) -> tuple[str, ...]:
    return tuple(mail_addresses(one_line(" ".join(headers.get(name, "") for name in names))))


def addressee_of(envelope: Envelope, address: str) -> Addressee:
    """Whom a mail is for, in a mailbox that `address` may share with other +tags of its own."""
    untagged = _untagged(address)
    if address in envelope.written_to:
        return "us"
    recipients = (*envelope.written_to, *envelope.delivered_to)
    in_this_mailbox = {other for other in recipients if _untagged(other) == untagged}
    tagged = in_this_mailbox - {untagged}
    if address in tagged:
        return "us"
    if tagged:
        return "another tag"
    return "no tag" if in_this_mailbox and is_tagged(address) else "us"


def is_tagged(address: str) -> bool:
    return address != _untagged(address)


def _untagged(address: str) -> str:
    user, _, domain = address.rpartition("@")
    return f"{user.partition('+')[0]}@{domain}"
