"""One mail, read as the texts that its sender wrote or attached."""

import codecs
import email
import hashlib
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import policy
from email.headerregistry import BaseHeader, HeaderRegistry
from email.message import Message
from functools import cached_property
from typing import NamedTuple

import webencodings

from ledger.files.faults import RefusalError
from ledger.files.given import MAX_FILE_BYTES
from ledger.files.text import MAX_TEXT_BYTES, as_saved, normalise, one_line
from ledger.mail import headers
from ledger.mail.headers import MALFORMED, Unwritten

# Python's mail parser, and any HTML parser, slow down badly on some shapes. No real mail has these.
_MAX_LINES, _MAX_PARTS, _MAX_TAGS, _MAX_HEADER_BYTES = 500_000, 200, 20_000, 4_000
_PARSED_HEADER = re.compile(rb"(?im)^content-(?:type|disposition):.*(?:\n[ \t].*)*")
_STRUCK = re.compile(rb"(?i)<(?:s|strike|del)[ >]|line-through")
# Mail programs say these when they don't know better, so the bytes are looked at instead.
_GUESSES = ("ascii", "utf-8", "iso8859-1", "cp1252", "utf-16-le")
# Unlike a resource fork, this wraps the file itself.
_APPLE_SINGLE = b"\x00\x05\x16\x00"
_REAL_CHARSET = re.compile(r"iso|cp[0-9]|mac-|koi8|utf-(?:7|16|32)|euc|shift|gb|big5")


class _ShortHeaders(HeaderRegistry):
    """The time that it takes to parse a header grows with the square of its length."""

    def __call__(self, name: str, value: str) -> BaseHeader:
        return super().__call__(name, value[:_MAX_HEADER_BYTES])


POLICY = policy.default.clone(header_factory=_ShortHeaders())


class Text(NamedTuple):
    """`versions` has the same text in other forms, such as HTML, should the first hold nothing."""

    name: str
    versions: list[str]


@dataclass
class Mail:
    raw: bytes
    sender: str
    sent: datetime | None
    received: datetime | None = None
    unwritten: Unwritten | None = None
    # Whether it is built like a bounce. One that only comes from a postmaster may be a person's.
    is_report: bool = False
    failed_addresses: list[str] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    unread_attachments: list[str] = field(default_factory=list)
    # The texts of the mails that are attached. They are never orders, but may name a team.
    enclosed: list[str] = field(default_factory=list)
    # Every version of every text as it came, and whether it is HTML.
    parts: list[tuple[str, bool]] = field(default_factory=list)
    converts_html: bool = True
    has_struck_text: bool = False
    # As the first releases read it, for the audit of a sheet that they played.
    as_formerly: bool = False

    @cached_property
    def fingerprint(self) -> str:
        """The same however the mail was saved, and whatever headers it has gained on its way."""
        wording = " ".join(" ".join(text.versions[0].split()) for text in self.texts)
        content = f"{self.sender}\n{self.sent}\n{wording}{' '.join(self.failed_addresses)}"
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32]


def read_mail(
    raw: bytes, source: str, *, converts_html: bool = True, as_formerly: bool = False
) -> Mail:
    if len(raw) > MAX_FILE_BYTES:
        raise RefusalError(source, "too_large", megabytes=MAX_FILE_BYTES // 1_000_000)
    lines = raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    _require_ordinary(lines, source)
    try:
        message = email.message_from_bytes(lines.lstrip(b"\n"), policy=POLICY)
        given = headers.raw_headers(message)
        times = (headers.sent_at(given), headers.received_at(given))
        mail = Mail(raw, headers.sender_of(message), *times, headers.unwritten(message, given))
        mail.converts_html = converts_html
        mail.as_formerly = as_formerly
        mail.is_report = headers.is_report(message, given)
        if mail.unwritten == "bounce":
            mail.failed_addresses = headers.failed_addresses(message, given)
        if mail.unwritten in (None, "ours"):
            mail.texts += _texts_in(message, mail, source)
        elif not mail.is_report:
            # Its headers may be wrong about a sheet. If they are right, a flaw in it is no matter.
            with suppress(RefusalError, *MALFORMED):
                mail.texts = list(_texts_in(message, mail, source))
    except MALFORMED as error:
        raise RefusalError(source, "broken_mail") from error
    if sum(len(text.versions[0]) for text in mail.texts) > MAX_TEXT_BYTES:
        raise RefusalError(source, "text_too_large", megabytes=MAX_TEXT_BYTES // 1_000_000)
    return mail


def _require_ordinary(lines: bytes, source: str) -> None:
    too_long = lines.count(b"\n") > _MAX_LINES or lines.count(b"\n--") > 10 * _MAX_PARTS
    headers = [] if too_long else _PARSED_HEADER.findall(lines)
    if too_long or len(headers) > _MAX_PARTS or any(len(h) > _MAX_HEADER_BYTES for h in headers):
        raise RefusalError(source, "tangled_mail")


def _texts_in(part: Message, mail: Mail, source: str) -> Iterator[Text]:
    sort, name = part.get_content_type(), one_line(part.get_filename(""))[:80]
    if _is_resource_fork(part, name):
        return
    if sort == "multipart/alternative":
        yield from _alternatives_in(part, mail, source)
    elif part.get_content_maintype() == "multipart":
        children = _children_of(part, source)
        yield from _joined([text for own in children for text in _texts_in(own, mail, source)])
    elif sort in ("text/plain", "text/html") or _is_text_file(sort, name):
        try:
            attached = name or "attachment" * (part.get_content_disposition() == "attachment")
            yield Text(attached, [_text_of(part, mail, f"{source} {name}".strip())])
        except RefusalError as refusal:
            if refusal.reason != "not_plain_text" or not name:
                raise
            mail.unread_attachments.append(name)
    elif "signature" not in sort:
        if sort == "message/rfc822":
            name = name or "mail.eml"
        mail.unread_attachments.append(name or one_line(sort)[:80])
        if sort == "message/rfc822" or name.lower().endswith(".eml"):
            mail.enclosed += _enclosed_in(part)


def _is_text_file(sort: str, name: str) -> bool:
    return name.lower().endswith((".txt", ".text")) and sort != "application/applefile"


def _is_resource_fork(part: Message, name: str) -> bool:
    """A Mac sends a file's icon and attributes as a part of their own, under the file's name."""
    if part.get_content_type() != "application/applefile":
        return name.startswith("._")
    data = part.get_payload(decode=True)
    return not (isinstance(data, bytes) and data.startswith(_APPLE_SINGLE))


def _enclosed_in(part: Message) -> Iterator[str]:
    for inner in part.walk():
        if inner is part or inner.get_content_maintype() == "text":
            data = inner.get_payload(decode=True)
            if isinstance(data, bytes):
                yield data[:MAX_TEXT_BYTES].decode(errors="replace")


def _joined(texts: list[Text]) -> list[Text]:
    """A picture in a mail's body cuts it into parts, which are one text all the same."""
    pieces = [text.versions for text in texts if not text.name]
    count = max(map(len, pieces), default=0)
    body = ["\n".join(own[min(n, len(own) - 1)] for own in pieces) for n in range(count)]
    return [*[Text("", body)] * bool(body), *(text for text in texts if text.name)]


def _children_of(part: Message, source: str) -> list[Message]:
    if not isinstance(payload := part.get_payload(), list):
        raise RefusalError(source, "broken_mail")
    return [child for child in payload if isinstance(child, Message)]


def _alternatives_in(part: Message, mail: Mail, source: str) -> Iterator[Text]:
    """One text in several versions, and whatever is attached to any of them."""
    children = _children_of(part, source)
    # Only the HTML shows what is struck through, so then it is the one to believe.
    if _has_struck_text(part):
        mail.has_struck_text = True
        children.reverse()
    forms = [list(_texts_in(child, mail, source)) for child in children]
    bodies = ["\n".join(text.versions[0] for text in form if not text.name) for form in forms]
    yield Text("", bodies or [""])
    yield from (text for form in forms for text in form if text.name)


def _has_struck_text(part: Message) -> bool:
    pages = (p.get_payload(decode=True) for p in part.walk() if p.get_content_subtype() == "html")
    return any(isinstance(page, bytes) and _STRUCK.search(page) for page in pages)


def _text_of(part: Message, mail: Mail, source: str) -> str:
    encoding = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
    del part["Content-Transfer-Encoding"]
    if encoding == "base64":
        part.set_payload("".join(str(part.get_payload()).split()))
    if encoding not in ("", "quoted-printable"):
        part["Content-Transfer-Encoding"] = encoding
    data, is_html = part.get_payload(decode=True), part.get_content_type() == "text/html"
    if encoding == "quoted-printable" and isinstance(data, bytes):
        # RFC 2045: a line may gain spaces on its way, which the email package doesn't allow for.
        data = quopri.decodestring(re.sub(rb"=[ \t]+\n", b"=\n", data))
    # A wrong base64 length or character means that some of the text is missing.
    if not isinstance(data, bytes) or any("Base64" in type(d).__name__ for d in part.defects):
        raise RefusalError(source, "broken_mail")
    if is_html:
        data = re.sub(rb'src="data:[^"]*"', b"", data)
    if len(data) > MAX_TEXT_BYTES:
        raise RefusalError(source, "text_too_large", megabytes=MAX_TEXT_BYTES // 1_000_000)
    mail.parts.append((saved := as_saved(data, source, _stated_charset(part, mail)), is_html))
    text = normalise(saved)
    if is_html:
        shows_gaps = not mail.as_formerly
        return text_of_html(text, source, shows_gaps=shows_gaps) if mail.converts_html else ""
    if str(part.get_param("format", "")).lower() == "flowed":
        return _unflow(text, drop_space=str(part.get_param("delsp", "")).lower() == "yes")
    return text


def text_of_html(markup: str, source: str, *, shows_gaps: bool = True) -> str:
    from ledger.mail.html_text import html_to_text

    if markup.count("<") > _MAX_TAGS or re.search(r"<[^<>]{20000}", markup):
        raise RefusalError(source, "tangled_mail")
    return normalise(html_to_text(markup, shows_gaps=shows_gaps))


def _stated_charset(part: Message, mail: Mail) -> str | None:
    """Reads the label as browsers do. Python knows a few more that mail has, such as UTF-7."""
    label = part.get_content_charset("ascii")
    with suppress(LookupError, ValueError):
        encoding = None if mail.as_formerly else webencodings.lookup(label)
        name = (encoding.codec_info if encoding else codecs.lookup(label)).name
        if name not in _GUESSES and _REAL_CHARSET.match(name):
            return name
    return None


def _unflow(text: str, *, drop_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one of the same quoting depth."""
    paragraphs: list[list[str]] = []
    flowing: int | None = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        if flowing != depth or content == "-- ":
            paragraphs.append(["> " * min(depth, 1)])
        flowing = depth if content.endswith(" ") and content != "-- " else None
        paragraphs[-1].append(content[:-1] if drop_space and flowing is not None else content)
    return "\n".join(map("".join, paragraphs))
