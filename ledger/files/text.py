"""Text files as editors, word processors and mail programs save them."""

import re
import unicodedata

from ledger.files.faults import RefusalError
from ledger.files.given import GivenFile
from projections.core.wording.errors import error_for

MAX_TEXT_BYTES = 1_000_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# ftfy's codec reads the five bytes that Windows leaves unassigned, as Windows itself does.
_LENIENT = {"Windows-1252": "sloppy-windows-1252"}
_DOS_END_OF_FILE = b"\x1a"
_DOCUMENTS = {
    b"PK\x03\x04": "Word/ZIP",
    b"\xd0\xcf\x11\xe0": "Word/Outlook",
    b"%PDF": "PDF",
    b"{\\rtf": "RTF",
}
_LINE_END = re.compile(r"\r*\n|[\r\v\f\x85\u2028\u2029]")
# Soft hyphens, zero-width and direction marks, stray byte-order marks, padding, DOS's end of file.
# A joiner stays where it belongs, inside an emoji or a word of another script.
_INVISIBLE = re.compile(
    r"[\x00\x1a\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    r"|(?<![^\x00-\u024f])[\u200c\u200d]+"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_SPACE = re.compile(r"\s")
_DASH = re.compile("[\u2010-\u2015\u2212\ufe63\uff0d]")
_APOSTROPHE = re.compile("[\u2018\u2019\u02bc\xb4`]")


def read_text(file: GivenFile) -> str:
    return decode(file.within(MAX_TEXT_BYTES), file.name)


def decode(data: bytes, source: object, encoding: str | None = None) -> str:
    """Returns a file's bytes as text, with `\\n` line ends and composed accents."""
    return normalise(as_saved(data, source, encoding))


def as_saved(data: bytes, source: object, encoding: str | None = None) -> str:
    """Returns a file's bytes as text, and unlike `decode` leaves invisible characters in.

    Without an `encoding`, it guesses one. Raises `RefusalError` if the bytes are no plain text.
    """
    # Both are slow to import, and most commands read no text.
    import chardet
    import ftfy.bad_codecs  # noqa: F401 (The import registers the codec in `_LENIENT`.)

    for magic, kind in _DOCUMENTS.items():
        if data.startswith(magic):
            raise RefusalError(source, "not_plain_text", kind=kind)
    data = data.removesuffix(_DOS_END_OF_FILE)
    if encoding is None:
        unpadded = data.rstrip(b"\0")
        guess = chardet.detect(unpadded, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
        encoding = guess["encoding"]
    if encoding is None:
        raise RefusalError(source, "not_text")
    try:
        text = data.decode(_LENIENT.get(encoding, encoding))
        return mended(_LINE_END.sub("\n", text))
    except UnicodeError as error:
        raise RefusalError(source, "not_text") from error


def mended(text: str) -> str:
    """Repairs UTF-8 that was once read in another encoding: "MÃ¼ller" becomes "Müller"."""
    import ftfy

    return ftfy.fix_encoding(text)


def normalise(text: str) -> str:
    """Makes all line ends `\\n`, drops invisible characters, and composes accents."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _LINE_END.sub("\n", text)))


def printable(line: str) -> str:
    """Makes every kind of space a plain one, and replaces control characters.

    Those could steer the terminal on which the line is shown.
    """
    return _CONTROL.sub("\ufffd", _SPACE.sub(" ", line))


def one_line(text: str) -> str:
    return " ".join(printable(normalise(text)).split())


def plain_punctuation(text: str) -> str:
    """Replaces the typographic dashes and apostrophes of word processors with plain ones."""
    return _DASH.sub("-", _APOSTROPHE.sub("'", text))


def stated_reason(text: str) -> str:
    """Returns the game master's reason on one line, and raises if he has given none."""
    if not (reason := one_line(text)):
        raise error_for("campaign.no_reason").remedied_by("reason")
    return reason
