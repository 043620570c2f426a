"""Decodes the text of one part of a mail: its transfer encoding, its charset and its wrapping."""

import codecs
import quopri
import re
from email.message import Message

import webencodings

from ledger.files.faults import RefusalError

# Mail programs state these when they don't know better, so the bytes are looked at instead.
_GUESSED_CHARSETS = ("ascii", "utf-8", "iso8859-1", "cp1252", "utf-16-le")
# Python also has codecs that are no charsets, such as "idna".
_REAL_CHARSET = re.compile(r"iso|cp[0-9]|mac-|koi8|utf-(?:7|16|32)|euc|shift|gb|big5")
_SIGNATURE_SEPARATOR = "-- "


def bytes_of(part: Message, source: str) -> bytes:
    """Returns the content of a mail's part, with its base64 or quoted-printable encoding undone.

    Unlike the email package, it allows for spaces that a server has added. To do so, it changes the
    part, which must thus be decoded only once. Raises `RefusalError` if some of the content is
    missing.
    """
    encoding = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
    del part["Content-Transfer-Encoding"]
    if encoding == "base64":
        part.set_payload("".join(str(part.get_payload()).split()))
    # `get_payload` decodes by this header, so it is put back in its tidied form. It stays away
    # for quoted-printable, which is decoded below.
    if encoding not in ("", "quoted-printable"):
        part["Content-Transfer-Encoding"] = encoding
    data = part.get_payload(decode=True)
    has_broken_base64 = any("Base64" in type(defect).__name__ for defect in part.defects)
    if not isinstance(data, bytes) or has_broken_base64:
        raise RefusalError(source, "broken_mail")
    if encoding == "quoted-printable":
        # RFC 2045: spaces may follow the "=" that joins two lines.
        return quopri.decodestring(re.sub(rb"=[ \t]+\n", b"=\n", data))
    return data


def stated_charset(part: Message, *, as_formerly: bool) -> str | None:
    """Returns the charset that a part states, or None if that is unknown or not to be believed.

    The charset's name is looked up as browsers do it, and then among Python's codecs, which have a
    few more, such as UTF-7. With `as_formerly`, only Python's count, as in the first releases.
    """
    label = part.get_content_charset("ascii")
    try:
        browser_encoding = None if as_formerly else webencodings.lookup(label)
        codec = browser_encoding.codec_info if browser_encoding else codecs.lookup(label)
    except (LookupError, ValueError):
        return None
    is_believable = codec.name not in _GUESSED_CHARSETS and _REAL_CHARSET.match(codec.name)
    return codec.name if is_believable else None


def unwrapped(text: str, part: Message) -> str:
    """Joins the wrapped lines of a part that says `format=flowed`. Any other text stays as it is.

    By RFC 3676, a line that ends in a space goes on in the next one of the same quoting depth.
    """
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    drops_space = str(part.get_param("delsp", "")).lower() == "yes"
    paragraphs: list[list[str]] = []
    # How many `>` the line above has, if it goes on in the next line. Otherwise this is None.
    depth_of_open_paragraph: int | None = None
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        content = unquoted.removeprefix(" ")
        if depth != depth_of_open_paragraph or content == _SIGNATURE_SEPARATOR:
            paragraphs.append(["> " if depth else ""])
        goes_on = content.endswith(" ") and content != _SIGNATURE_SEPARATOR
        paragraphs[-1].append(content[:-1] if goes_on and drops_space else content)
        depth_of_open_paragraph = depth if goes_on else None
    return "\n".join("".join(pieces) for pieces in paragraphs)
