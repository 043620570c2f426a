"""Reads what a mail's headers say of it: who sent it and when, and whether a person did."""

import re
from datetime import UTC, datetime
from email.errors import MessageError
from email.message import EmailMessage, Message
from email.utils import parsedate_to_datetime
from typing import Literal

from ledger.files.text import one_line
from ledger.mail.addresses import mail_addresses

# Every mail that Pitbook writes has this header.
DRAFT_HEADER = "X-Pitbook-Draft"
# Why a mail does not count as written by a player. "ours" is for one that Pitbook has written.
Unwritten = Literal["deleted", "automatic", "bounce", "ours"]
# The email package reports most defects, and raises any of these on the rest.
MALFORMED = (
    MessageError, RecursionError, ValueError, TypeError, LookupError, AttributeError, OverflowError
)  # fmt: skip

_DAEMON = re.compile(r"(?i)mailer-daemon|postmaster@|mail delivery (?:sub)?system")
# The subject of an automatic reply, in several languages.
_AWAY = re.compile(
    r"(?i)\s*(?:auto(?:matic|matische?|matisk)?[ -]?(?:reply|antwort|svar|antwoord|response)"
    r"|out of (?:the )?office(?: auto ?reply)?|abwesenheits\w+|r\xe9ponse automatique"
    r"|respuesta autom\xe1tica|risposta automatica) ?(?::|\Z)"
)
# By header, the bit that Thunderbird or Evolution sets on a deleted mail.
_DELETED_BITS = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000, "x-evolution": 0x2}
# Those flags are a hexadecimal number. Evolution puts another number and a dash before it.
_FLAGS = re.compile(r"(?i)(?:\A|-)([0-9a-f]{4,8})\Z")
_BIN_LABELS = ("trash", "bin", "papierkorb")
_AUTOMATIC_REPLY_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder")
_LONGEST_HEADER = 1000
_PLAUSIBLE_YEARS = range(1991, 3000)
_BYTES_SEARCHED_IN_BOUNCE = 2000


def raw_headers(message: Message) -> dict[str, str]:
    """Returns the value of each header, by its name in lower case. Of several, the first counts.

    The values are not parsed, since for most headers it only matters whether they are there.
    """
    headers: dict[str, str] = {}
    for name, value in message.raw_items():
        headers.setdefault(name.lower(), str(value)[:_LONGEST_HEADER].strip())
    return headers


def sender_of(message: EmailMessage) -> str:
    """Returns the sender's address in lower case, valid or not. It is "" if none can be read."""
    try:
        senders = [sender.addr_spec for sender in message["From"].addresses if sender.domain]
        if not senders:
            return ""
        # An umlaut in an address comes as raw UTF-8 bytes, which the parser leaves undecoded.
        decoded = senders[0].encode(errors="surrogateescape").decode(errors="replace")
        address = one_line(decoded).lower()
        valid_addresses = mail_addresses(address)
        return valid_addresses[0] if valid_addresses else address
    except MALFORMED:
        return ""


def _read_time(text: str) -> datetime | None:
    """Reads a header's date as a time in UTC. Returns None if it is unreadable or absurd."""
    try:
        time = parsedate_to_datetime(text)
        if time.tzinfo is None:
            time = time.replace(tzinfo=UTC)
        time = time.astimezone(UTC)
    except MALFORMED:
        return None
    return time if time.year in _PLAUSIBLE_YEARS else None


def sent_at(headers: dict[str, str]) -> datetime | None:
    return _read_time(headers.get("date", ""))


def received_at(headers: dict[str, str]) -> datetime | None:
    """Returns when the game master's own server got the mail, if its headers say so.

    That server is the last on the way, so its Received line is the topmost.
    """
    time_stamp = headers.get("received", "").rpartition(";")[2]
    return _read_time(time_stamp) or _read_time(headers.get("delivery-date", ""))


def why_unwritten(message: EmailMessage, headers: dict[str, str]) -> Unwritten | None:
    """Says why a mail does not count as written by a player. Returns None if it does count."""
    if _is_deleted(headers):
        return "deleted"
    if is_report(message, headers) or _DAEMON.search(headers.get("from", "")):
        return "automatic" if _is_only_delayed(message) else "bounce"
    if DRAFT_HEADER.lower() in headers:
        return "ours"
    return "automatic" if _is_automatic(message, headers) else None


def _is_deleted(headers: dict[str, str]) -> bool:
    """Tells whether a mail program has marked the mail as deleted, or put it into the bin."""
    for name, bit in _DELETED_BITS.items():
        hex_flags = _FLAGS.search(headers.get(name, "").partition(";")[0])
        if hex_flags and int(hex_flags[1], 16) & bit:
            return True
    labels = headers.get("x-gmail-labels", "").lower().split(",")
    is_in_bin = any(label.strip() in _BIN_LABELS for label in labels)
    has_deleted_status = "D" in headers.get("x-status", "")
    return is_in_bin or has_deleted_status


def is_report(message: EmailMessage, headers: dict[str, str]) -> bool:
    """Tells whether the mail has the form in which a server reports a failed or late delivery."""
    report_type = str(message.get_param("report-type", "")).lower()
    return "delivery-status" in report_type or "x-failed-recipients" in headers


def _recipient_reports(message: EmailMessage) -> list[dict[str, str]]:
    """Returns the block of headers that a delivery report has for each recipient (RFC 3464)."""
    return [raw_headers(part) for part in message.walk() if "Final-Recipient" in part]


def _has_failed(report: dict[str, str]) -> bool:
    return report.get("action", "failed").lower() == "failed"


def _is_only_delayed(message: EmailMessage) -> bool:
    """Tells whether a delivery report names recipients, and says of none that delivery failed."""
    reports = _recipient_reports(message)
    return bool(reports) and not any(_has_failed(report) for report in reports)


def _is_automatic(message: EmailMessage, headers: dict[str, str]) -> bool:
    """Tells whether a program has written the mail, such as an out-of-office reply."""
    if not headers.get("auto-submitted", "no").lower().startswith("no"):
        return True
    if any(name in headers for name in _AUTOMATIC_REPLY_HEADERS):
        return True
    precedence = headers.get("precedence", "").lower()
    # A mailing list marks what people write as "bulk" too.
    is_bulk_without_list = precedence == "bulk" and "list-id" not in headers
    if precedence in ("auto_reply", "junk") or is_bulk_without_list:
        return True
    takes_no_answer = headers.get("return-path") == "<>"
    if takes_no_answer or message.get_content_type() == "multipart/report":
        return True
    return bool(_AWAY.match(str(message.get("Subject", ""))))


def failed_addresses(message: EmailMessage, headers: dict[str, str]) -> list[str]:
    """Returns the addresses that a bounce says could not be reached, each of them once.

    If its headers name none, the addresses at the start of its text are taken.
    """
    recipients = []
    for report in _recipient_reports(message):
        if _has_failed(report):
            recipients += [report["final-recipient"], report.get("original-recipient", "")]
    recipients.append(headers.get("x-failed-recipients", ""))
    text = " ".join(recipients).strip()
    if not text:
        text = _first_lines_of(message)
    return list(dict.fromkeys(mail_addresses(text)))


def _first_lines_of(message: EmailMessage) -> str:
    first_part = next(part for part in message.walk() if not part.is_multipart())
    body = first_part.get_payload(decode=True)
    if not isinstance(body, bytes):
        return ""
    return body[:_BYTES_SEARCHED_IN_BOUNCE].decode(errors="replace")
