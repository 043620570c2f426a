"""Writes a mail, for Pitbook or for the game master's own mail program to send."""

import re
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from typing import NamedTuple

from ledger.files.text import one_line
from ledger.mail.addresses import first_address, for_sending
from ledger.mail.headers import DRAFT_HEADER

KINDS = ("receipt", "reminder", "gazette", "notice", "letter")
_LONGEST_NAME = 60

# A thread's headers are set raw: folding would encode a long Message-ID beyond recognition.
_ASCII_POLICY = policy.SMTP.clone(refold_source="none")
_UTF8_POLICY = policy.SMTPUTF8.clone(refold_source="none")


class Draft(NamedTuple):
    """A mail that is worded, and not yet sent."""

    kind: str
    round: str
    # What its file and its form are named for, which is mostly a team.
    about: str
    # The recipient's name and address.
    name: str
    address: str
    subject: str
    body: str
    # The text of a form to attach.
    form: str = ""
    # The file name and the text of each further attachment.
    attachments: tuple[tuple[str, str], ...] = ()
    # The Message-IDs of the thread that it answers, oldest first.
    thread: tuple[str, ...] = ()
    # The team whose player it is for, if any.
    team: str = ""

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w.-]", "-", f"{self.round}-{self.kind}-{self.about}") + ".eml"


def kind_of_file(name: str) -> str | None:
    """Returns the kind in a draft's file name, such as "receipt", or None if it has none."""
    return next((word for word in name.split("-") if word in KINDS), None)


def message_of(draft: Draft, sender: str | None, now: datetime, message_id: str = "") -> bytes:
    """Returns a draft as the bytes of a mail.

    With a `message_id`, Pitbook is to send the mail itself. Without one, the game master is to open
    and send it in his own mail program.
    """
    recipient = _recipient_of(draft)
    # An address with an umlaut before its @ cannot be written in ASCII, so it needs UTF-8 headers.
    sender_is_ascii = sender is None or sender.isascii()
    recipient_is_ascii = recipient is None or recipient.username.isascii()
    is_ascii = sender_is_ascii and recipient_is_ascii
    message = EmailMessage(policy=_ASCII_POLICY if is_ascii else _UTF8_POLICY)
    if not message_id:
        # Outlook and Apple Mail open a message with this header for editing, not for reading.
        message["X-Unsent"] = "1"
    message[DRAFT_HEADER] = draft.kind
    if message_id:
        message["Message-ID"] = message_id
        # This header keeps other programs from sending an automatic reply (RFC 3834).
        message["Auto-Submitted"] = "auto-replied" if draft.thread else "auto-generated"
    if draft.thread:
        message.set_raw("In-Reply-To", draft.thread[-1])
        message.set_raw("References", "\n ".join(draft.thread))
    if sender:
        message["From"] = sender
    if recipient:
        message["To"] = recipient
    message["Subject"] = _header_text(draft.subject)
    message["Date"] = now.astimezone()
    message.set_content(draft.body, cte="quoted-printable")
    if draft.form:
        message.add_attachment(draft.form, filename=f"{draft.about}.txt", cte="base64")
    for name, text in draft.attachments:
        subtype = "html" if name.endswith(".html") else "plain"
        message.add_attachment(text, subtype=subtype, filename=name, cte="base64")
    return message.as_bytes()


def _recipient_of(draft: Draft) -> Address | None:
    """Returns the draft's first valid address with its name, or None if it has no such address."""
    address = first_address(draft.address)
    if not address:
        return None
    user, domain = for_sending(address)
    return Address(_header_text(draft.name)[:_LONGEST_NAME], user, domain)


def _header_text(text: str) -> str:
    """Makes text safe for a header. `=?` would start an encoded word, which can hide a new line."""
    return one_line(text).replace("=?", "= ?")
