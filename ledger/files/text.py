"""Text files as editors, word processors and mail programs save them."""

import codecs
import re
import unicodedata

from events.errors import PitbookError
from ledger.files.faults import RefusalError
from ledger.files.given import GivenFile

MAX_TEXT_BYTES = 1_000_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = {
    b"PK\x03\x04": "Word/ZIP",
    b"\xd0\xcf\x11\xe0": "Word/Outlook",
    b"%PDF": "PDF",
    b"{\\rtf": "RTF",
}
_LINE_END = re.compile(r"\r*\n|[\r\v\f\x85\u2028\u2029]")
# Soft hyphens, zero-width and direction marks, stray byte-order marks, DOS's end of file.
# A joiner stays where it belongs, inside an emoji or a word of another script.
_INVISIBLE = re.compile(
    r"[\x1a\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|(?<![^\x00-\u024f])[\u200c\u200d]+"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_SPACE = re.compile(r"\s")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d", "-")
    | dict.fromkeys("\u2018\u2019\u02bc\xb4`", "'")
)
# What UTF-8 looks like after it was read as Windows-1252 and saved again.
_TWICE_ENCODED = re.compile(r"\xc3[\xa0-\xbf\u201e\u2013\u0153\u0178]|\xe2\u20ac|\xef\xbb\xbf")


def read_text(file: GivenFile) -> str:
    return decode(file.within(MAX_TEXT_BYTES), file.name)


def decode(data: bytes, source: object) -> str:
    """UTF-8, UTF-16 or Windows-1252, with `\\n` line ends and composed accents."""
    for magic, kind in _DOCUMENTS.items():
        if data.startswith(magic):
            raise RefusalError(source, "not_plain_text", kind=kind)
    try:
        text = _decode_wide(data)
    except UnicodeDecodeError as error:
        raise RefusalError(source, "not_text") from error
    if text is None:
        # Line by line, because text pasted from a mail may differ from the rest of a file.
        lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
        text = "".join(map(_decode_narrow, lines))
    text = text.rstrip("\0")
    if "\0" in text:
        raise RefusalError(source, "not_text")
    return normalise(text)


def normalise(text: str) -> str:
    if _TWICE_ENCODED.search(text):
        text = _mend(text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _LINE_END.sub("\n", text)))


def _decode_wide(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    # Without a mark, UTF-16 shows in the zero that pads every Latin letter.
    for padding, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if padding.count(0) > len(padding) * 0.6:
            return data.decode(encoding)
    return None


def _decode_narrow(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def _mend(text: str) -> str:
    try:
        return text.encode("cp1252").decode("utf-8")
    except UnicodeError:
        return text


def printable(line: str) -> str:
    """Every kind of space as a plain one, and nothing that could steer a terminal."""
    return _CONTROL.sub("\ufffd", _SPACE.sub(" ", line))


def one_line(text: str) -> str:
    return " ".join(printable(normalise(text)).split())


def plain_punctuation(text: str) -> str:
    """Undoes the dashes and apostrophes that word processors put in."""
    return text.translate(_TYPOGRAPHY)


def stated_reason(text: str) -> str:
    if not (reason := one_line(text)):
        raise PitbookError("This needs a reason, which all players will see.").remedied_by("reason")
    return reason
