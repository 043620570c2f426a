"""What it takes to answer a mail, from its headers alone, however broken the rest may be."""

import re
from contextlib import suppress
from email.parser import BytesHeaderParser
from typing import NamedTuple

from ledger.files.text import one_line
from ledger.mail.headers import MALFORMED, raw_headers, sender_of
from ledger.mail.reading import POLICY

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


def envelope_of(raw: bytes) -> Envelope:
    with suppress(*MALFORMED):
        message = BytesHeaderParser(policy=POLICY).parsebytes(raw[:_MAX_HEADER_BYTES])
        given, sender, subject = raw_headers(message), sender_of(message), ""
        with suppress(*MALFORMED):
            subject = one_line(str(message.get("Subject", "")))[:200]
        own = _MESSAGE_ID.findall(given.get("message-id", ""))[:1]
        thread = own and [*_MESSAGE_ID.findall(given.get("references", "")), *own]
        is_list = any(name in given for name in _LIST_HEADERS) or given.get("precedence") == "list"
        is_robot = bool(_NO_PERSON.match(sender))
        return Envelope(sender, subject, tuple(thread[-_LONGEST_THREAD:]), is_list or is_robot)
    return Envelope()
