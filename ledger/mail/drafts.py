"""A mail for the game master's own mail program to send."""

import re
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from typing import NamedTuple

from ledger.files.text import one_line
from ledger.mail.addresses import for_sending, mail_addresses
from ledger.mail.headers import DRAFT_HEADER

KINDS = ("receipt", "reminder", "gazette", "letter")


# A thread's headers are set raw: folding would encode a long Message-ID beyond recognition.
_ASCII, _UTF8 = (own.clone(refold_source="none") for own in (policy.SMTP, policy.SMTPUTF8))


class Draft(NamedTuple):
    kind: str
    round: str
    about: str
    name: str
    address: str
    subject: str
    body: str
    form: str = ""
    # Each with its file name.
    attachments: tuple[tuple[str, str], ...] = ()
    # The Message-IDs of the thread that it answers, oldest first.
    thread: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w.-]", "-", f"{self.round}-{self.kind}-{self.about}") + ".eml"


def kind_of_file(name: str) -> str | None:
    """The first word in a draft's file name that is no part of its round."""
    return next((word for word in name.split("-") if word in KINDS), None)


def message_of(draft: Draft, sender: str | None, now: datetime, message_id: str = "") -> bytes:
    """With a `message_id`, it is for Pitbook itself to send."""
    recipients = [for_sending(address) for address in mail_addresses(draft.address)[:1]]
    # An address with an umlaut before its @ has no encoded form.
    plain = (sender or "").isascii() and all(user.isascii() for user, _ in recipients)
    message = EmailMessage(policy=_ASCII if plain else _UTF8)
    if not message_id:
        # Outlook and Apple Mail open a message with this header for editing, not for reading.
        message["X-Unsent"] = "1"
    message[DRAFT_HEADER] = draft.kind
    if message_id:
        message["Message-ID"] = message_id
        # RFC 3834: other robots leave such a mail unanswered.
        message["Auto-Submitted"] = "auto-replied" if draft.thread else "auto-generated"
    if draft.thread:
        message.set_raw("In-Reply-To", draft.thread[-1])
        message.set_raw("References", "\n ".join(draft.thread))
    if sender:
        message["From"] = sender
    for user, domain in recipients:
        message["To"] = Address(_header_text(draft.name)[:60], user, domain)
    message["Subject"] = _header_text(draft.subject)
    message["Date"] = now.astimezone()
    message.set_content(draft.body, cte="quoted-printable")
    if draft.form:
        message.add_attachment(draft.form, filename=f"{draft.about}.txt", cte="base64")
    for name, text in draft.attachments:
        sort = "html" if name.endswith(".html") else "plain"
        message.add_attachment(text, subtype=sort, filename=name, cte="base64")
    return message.as_bytes()


def _header_text(text: str) -> str:
    """`=?` would start an encoded word, in which a line break can hide."""
    return one_line(text).replace("=?", "= ?")
