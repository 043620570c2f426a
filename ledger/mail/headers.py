"""What a mail's headers say of it: who sent it and when, and whether a person did."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import MessageError
from email.message import EmailMessage, Message
from email.utils import parsedate_to_datetime
from typing import Literal

from ledger.files.text import one_line
from ledger.mail.addresses import mail_addresses

DRAFT_HEADER = "X-Pitbook-Draft"
# Why a mail is no letter from a player.
Unwritten = Literal["deleted", "automatic", "bounce", "ours"]
# The email package reports most defects, and raises any of these on the rest.
MALFORMED = (
    MessageError, RecursionError, ValueError, TypeError, LookupError, AttributeError, OverflowError
)  # fmt: skip

_DAEMON = re.compile(r"(?i)mailer-daemon|postmaster@|mail delivery (?:sub)?system")
_AWAY = re.compile(
    r"(?i)\s*(?:auto(?:matic|matische?|matisk)?[ -]?(?:reply|antwort|svar|antwoord|response)"
    r"|out of (?:the )?office(?: auto ?reply)?|abwesenheits\w+|r\xe9ponse automatique"
    r"|respuesta autom\xe1tica|risposta automatica) ?(?::|\Z)"
)
# By header, the bit that Thunderbird or Evolution sets on a deleted mail.
_DELETED_BITS = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000, "x-evolution": 0x2}


def raw_headers(message: Message) -> dict[str, str]:
    """The first of each name, unparsed: most are only looked for."""
    pairs = [(name.lower(), str(value)[:1000].strip()) for name, value in message.raw_items()]
    return dict(reversed(pairs))


def sender_of(message: EmailMessage) -> str:
    with suppress(*MALFORMED):
        spec = next((own.addr_spec for own in message["From"].addresses if own.domain), "")
        # An umlaut in an address comes as bare UTF-8.
        spec = one_line(spec.encode(errors="surrogateescape").decode(errors="replace")).lower()
        return next(iter(mail_addresses(spec)), spec)
    return ""


def _moment(text: str) -> datetime | None:
    with suppress(*MALFORMED):
        moment = parsedate_to_datetime(text)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        return moment if 1990 < moment.year < 3000 else None
    return None


def sent_at(headers: dict[str, str]) -> datetime | None:
    return _moment(headers.get("date", ""))


def received_at(headers: dict[str, str]) -> datetime | None:
    """The topmost line is that of the last server, which is the game master's own."""
    stamp = headers.get("received", "").rpartition(";")[2]
    return _moment(stamp) or _moment(headers.get("delivery-date", ""))


def unwritten(message: EmailMessage, headers: dict[str, str]) -> Unwritten | None:
    if _is_deleted(headers):
        return "deleted"
    if is_report(message, headers) or _DAEMON.search(headers.get("from", "")):
        return "automatic" if _is_only_delayed(message) else "bounce"
    if DRAFT_HEADER.lower() in headers:
        return "ours"
    return "automatic" if _is_automatic(message, headers) else None


def _is_deleted(headers: dict[str, str]) -> bool:
    for name, bit in _DELETED_BITS.items():
        flags = re.search(r"(?i)(?:\A|-)([0-9a-f]{4,8})\Z", headers.get(name, "").partition(";")[0])
        if flags and int(flags[1], 16) & bit:
            return True
    labels = headers.get("x-gmail-labels", "").lower().split(",")
    in_bin = any(label.strip() in ("trash", "bin", "papierkorb") for label in labels)
    return in_bin or "D" in headers.get("x-status", "")


def is_report(message: EmailMessage, headers: dict[str, str]) -> bool:
    """Whether it has the form in which a server reports on a mail that it could not deliver."""
    report_type = str(message.get_param("report-type", "")).lower()
    return "delivery-status" in report_type or "x-failed-recipients" in headers


def _reports(message: EmailMessage) -> list[dict[str, str]]:
    """RFC 3464 has one for each recipient."""
    return [raw_headers(part) for part in message.walk() if "Final-Recipient" in part]


def _is_only_delayed(message: EmailMessage) -> bool:
    actions = {report.get("action", "failed").lower() for report in _reports(message)}
    return bool(actions) and "failed" not in actions


def _is_automatic(message: EmailMessage, headers: dict[str, str]) -> bool:
    precedence = headers.get("precedence", "").lower()
    return (
        not headers.get("auto-submitted", "no").lower().startswith("no")
        or any(name in headers for name in ("x-autoreply", "x-autorespond", "x-autoresponder"))
        or precedence in ("auto_reply", "junk")
        or (precedence == "bulk" and "list-id" not in headers)
        or headers.get("return-path") == "<>"
        or message.get_content_type() == "multipart/report"
        or bool(_AWAY.match(str(message.get("Subject", ""))))
    )


def failed_addresses(message: EmailMessage, headers: dict[str, str]) -> list[str]:
    """Of a bounce. One that has no form for it names them in its first lines."""
    failed = (own for own in _reports(message) if own.get("action", "failed").lower() == "failed")
    named = [f"{own['final-recipient']} {own.get('original-recipient', '')}" for own in failed]
    text = " ".join([*named, headers.get("x-failed-recipients", "")]).strip()
    if not text:
        first = next(part for part in message.walk() if not part.is_multipart())
        body = first.get_payload(decode=True)
        text = body[:2000].decode(errors="replace") if isinstance(body, bytes) else ""
    return list(dict.fromkeys(mail_addresses(text)))
