"""Reads one mail as the texts that its sender wrote or attached."""

import codecs
import email
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import policy
from email.headerregistry import BaseHeader, HeaderRegistry
from email.message import EmailMessage, Message
from functools import cached_property
from typing import NamedTuple

from ledger.files.faults import RefusalError
from ledger.files.given import MAX_FILE_BYTES
from ledger.files.text import MAX_TEXT_BYTES, as_saved, normalise, one_line
from ledger.mail import decoding, headers
from ledger.mail.headers import MALFORMED, Unwritten

# Python's mail parser, and any HTML parser, slow down badly on some shapes. No real mail has these.
_MAX_LINES = 500_000
_MAX_PARTS = 200
_MAX_BOUNDARIES = 10 * _MAX_PARTS
_MAX_HEADER_BYTES = 4_000
_MAX_TAGS = 20_000
_OVERLONG_TAG = re.compile(r"<[^<>]{20000}")
# The headers that the parser reads in every part, each with the indented lines that continue it.
_PART_HEADER = re.compile(rb"(?im)^content-(?:type|disposition):.*(?:\n[ \t].*)*")

_STRUCK_THROUGH = re.compile(rb"(?i)<(?:s|strike|del)[ >]|line-through")
_EMBEDDED_PICTURE = re.compile(rb'src="data:[^"]*"')
# An AppleSingle file starts so. Unlike a resource fork, it wraps the file itself.
_APPLE_SINGLE = b"\x00\x05\x16\x00"
_LONGEST_FILE_NAME = 80


class _ShortHeaders(HeaderRegistry):
    """Cuts a header short, since the time to parse it grows with the square of its length."""

    def __call__(self, name: str, value: str) -> BaseHeader:
        return super().__call__(name, value[:_MAX_HEADER_BYTES])


POLICY = policy.default.clone(header_factory=_ShortHeaders())


class Text(NamedTuple):
    """A mail's body, or a text that is attached to it."""

    # An attachment's name. The body has none.
    name: str
    # The same text in each form that the mail has, such as plain and HTML. The best comes first.
    versions: list[str]


@dataclass
class Mail:
    """A mail that has come in, and what was found in it."""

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
    has_struck_text: bool = False

    @cached_property
    def fingerprint(self) -> str:
        """Returns a hash by which the same mail is recognised, however it was saved.

        It covers the sender, the time of sending, the words, and any addresses that bounced.
        """
        words = " ".join(" ".join(text.versions[0].split()) for text in self.texts)
        content = f"{self.sender}\n{self.sent}\n{words}{' '.join(self.failed_addresses)}"
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32]


def read_mail(
    raw: bytes, source: str, *, converts_html: bool = True, as_formerly: bool = False
) -> Mail:
    """Reads a mail from its bytes. Raises `RefusalError` if it is too large, tangled or broken.

    `source` names the mail in a refusal. Without `converts_html`, the text of an HTML part is left
    empty. `as_formerly` reads the mail as the first releases did, for the audit of a sheet that
    they played.
    """
    if len(raw) > MAX_FILE_BYTES:
        raise RefusalError(source, "too_large", megabytes=MAX_FILE_BYTES // 1_000_000)
    data = raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if _is_tangled(data):
        raise RefusalError(source, "tangled_mail")
    try:
        message = email.message_from_bytes(data.lstrip(b"\n"), policy=POLICY)
        mail = _mail_without_texts(raw, message)
        reader = _PartReader(mail, source, converts_html, as_formerly)
        if mail.unwritten in (None, "ours"):
            mail.texts = reader.texts_in(message)
        elif not mail.is_report:
            # The headers say that the mail is automatic, deleted or a bounce. They may be wrong,
            # so its texts are read. But they are probably right, so a flaw causes no refusal.
            with suppress(RefusalError, *MALFORMED):
                mail.texts = reader.texts_in(message)
    except MALFORMED as error:
        raise RefusalError(source, "broken_mail") from error
    _require_small_text(sum(len(text.versions[0]) for text in mail.texts), source)
    return mail


def _is_tangled(data: bytes) -> bool:
    """Tells whether a mail has too many lines or parts, or too long headers, to be parsed."""
    if data.count(b"\n") > _MAX_LINES or data.count(b"\n--") > _MAX_BOUNDARIES:
        return True
    part_headers = _PART_HEADER.findall(data)
    if len(part_headers) > _MAX_PARTS:
        return True
    return any(len(header) > _MAX_HEADER_BYTES for header in part_headers)


def _require_small_text(length: int, source: str) -> None:
    if length > MAX_TEXT_BYTES:
        raise RefusalError(source, "text_too_large", megabytes=MAX_TEXT_BYTES // 1_000_000)


def _mail_without_texts(raw: bytes, message: EmailMessage) -> Mail:
    """Returns a `Mail` that has what the headers say. Its texts are still to be filled in."""
    raw_headers = headers.raw_headers(message)
    mail = Mail(
        raw,
        sender=headers.sender_of(message),
        sent=headers.sent_at(raw_headers),
        received=headers.received_at(raw_headers),
        unwritten=headers.why_unwritten(message, raw_headers),
        is_report=headers.is_report(message, raw_headers),
    )
    if mail.unwritten == "bounce":
        mail.failed_addresses = headers.failed_addresses(message, raw_headers)
    return mail


@dataclass(frozen=True)
class _PartReader:
    """Finds the texts in the parts of one mail. Whatever else it finds, it notes in `mail`."""

    mail: Mail
    source: str
    converts_html: bool
    as_formerly: bool

    def texts_in(self, part: Message) -> list[Text]:
        """Returns the texts in a part and in all the parts within it."""
        content_type = part.get_content_type()
        file_name = one_line(part.get_filename(""))[:_LONGEST_FILE_NAME]
        if _is_resource_fork(part, file_name):
            return []
        if content_type == "multipart/alternative":
            return self._texts_in_alternatives(part)
        if part.get_content_maintype() == "multipart":
            texts = []
            for child in self._children_of(part):
                texts += self.texts_in(child)
            return _with_one_body(texts)
        if _is_text(content_type, file_name):
            return self._texts_in_text_part(part, file_name)
        is_digital_signature = "signature" in content_type
        if not is_digital_signature:
            self._note_unread(part, file_name)
        return []

    def _children_of(self, part: Message) -> list[Message]:
        payload = part.get_payload()
        if not isinstance(payload, list):
            raise RefusalError(self.source, "broken_mail")
        return [child for child in payload if isinstance(child, Message)]

    def _texts_in_alternatives(self, part: Message) -> list[Text]:
        """Returns the texts of a part that holds one body in several versions, such as HTML.

        The body comes first, as one `Text`. The attachments of all its versions follow.
        """
        children = self._children_of(part)
        # Only the HTML shows what is struck through. It is the last version, so the order is
        # reversed to make it the first, which is the one that is believed.
        if _has_struck_text(part):
            self.mail.has_struck_text = True
            children.reverse()
        versions = []
        attachments = []
        for child in children:
            texts = self.texts_in(child)
            versions.append("\n".join(text.versions[0] for text in texts if not text.name))
            attachments += [text for text in texts if text.name]
        return [Text("", versions if versions else [""]), *attachments]

    def _texts_in_text_part(self, part: Message, file_name: str) -> list[Text]:
        """Returns the part's one text, or none if an attached file is not plain text after all."""
        name = file_name
        if not name and part.get_content_disposition() == "attachment":
            name = "attachment"
        try:
            text = self._decode(part, f"{self.source} {file_name}".strip())
        except RefusalError as refusal:
            if refusal.reason != "not_plain_text" or not file_name:
                raise
            self.mail.unread_attachments.append(file_name)
            return []
        return [Text(name, [text])]

    def _decode(self, part: Message, source: str) -> str:
        """Returns a part as plain text. Also adds its text, unconverted, to `self.mail.parts`."""
        data = decoding.bytes_of(part, source)
        is_html = part.get_content_type() == "text/html"
        if is_html:
            data = _EMBEDDED_PICTURE.sub(b"", data)
        _require_small_text(len(data), source)
        charset = decoding.stated_charset(part, as_formerly=self.as_formerly)
        text_as_it_came = as_saved(data, source, charset)
        self.mail.parts.append((text_as_it_came, is_html))
        text = normalise(text_as_it_came)
        if not is_html:
            return decoding.unwrapped(text, part)
        if not self.converts_html:
            return ""
        return text_of_html(text, source, shows_gaps=not self.as_formerly)

    def _note_unread(self, part: Message, file_name: str) -> None:
        """Notes an attachment that is no text. If it is a mail, the texts in it are kept too."""
        content_type = part.get_content_type()
        if file_name:
            name = file_name
        elif content_type == "message/rfc822":
            name = "mail.eml"
        else:
            name = one_line(content_type)[:_LONGEST_FILE_NAME]
        self.mail.unread_attachments.append(name)
        if content_type == "message/rfc822" or file_name.lower().endswith(".eml"):
            self.mail.enclosed += _texts_in_attached_mail(part)


def _is_text(content_type: str, file_name: str) -> bool:
    """Tells whether a part is text, by its type or else by its name."""
    if content_type in ("text/plain", "text/html"):
        return True
    return file_name.lower().endswith((".txt", ".text")) and content_type != "application/applefile"


def _is_resource_fork(part: Message, file_name: str) -> bool:
    """Tells whether the part is only a file's icon and attributes, which a Mac sends beside it."""
    if part.get_content_type() != "application/applefile":
        return file_name.startswith("._")
    data = part.get_payload(decode=True)
    holds_file_itself = isinstance(data, bytes) and data.startswith(_APPLE_SINGLE)
    return not holds_file_itself


def _texts_in_attached_mail(attachment: Message) -> Iterator[str]:
    """Yields the texts of a mail that is attached to another.

    If it is attached as a plain file, it is not parsed, and all of it is yielded as one text.
    """
    for part in attachment.walk():
        if part is attachment or part.get_content_maintype() == "text":
            data = part.get_payload(decode=True)
            if isinstance(data, bytes):
                yield data[:MAX_TEXT_BYTES].decode(errors="replace")


def _with_one_body(texts: list[Text]) -> list[Text]:
    """Returns the texts with all pieces of the body joined into one, and then the attachments.

    A body comes in pieces if a picture stands within it. A piece is a text without a name.
    """
    pieces = [text for text in texts if not text.name]
    attachments = [text for text in texts if text.name]
    if not pieces:
        return attachments
    versions = []
    for index in range(max(len(piece.versions) for piece in pieces)):
        versions.append("\n".join(_version_or_last(piece, index) for piece in pieces))
    return [Text("", versions), *attachments]


def _version_or_last(text: Text, index: int) -> str:
    return text.versions[index] if index < len(text.versions) else text.versions[-1]


def _has_struck_text(part: Message) -> bool:
    """Tells whether any HTML within the part has text that is struck through."""
    for inner_part in part.walk():
        if inner_part.get_content_subtype() == "html":
            markup = inner_part.get_payload(decode=True)
            if isinstance(markup, bytes) and _STRUCK_THROUGH.search(markup):
                return True
    return False


def text_of_html(markup: str, source: str, *, shows_gaps: bool = True) -> str:
    """Returns the text that a reader of the HTML sees.

    With `shows_gaps`, it has an empty line wherever he sees one between paragraphs. Raises
    `RefusalError` if the HTML has too many tags, or too long a tag, to be parsed in good time.
    """
    from ledger.mail.html_text import html_to_text

    if markup.count("<") > _MAX_TAGS or _OVERLONG_TAG.search(markup):
        raise RefusalError(source, "tangled_mail")
    return normalise(html_to_text(markup, shows_gaps=shows_gaps))
