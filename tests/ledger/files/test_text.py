import pytest

from ledger import PitbookError
from ledger.files.text import decode

TEXT = "SPIELER: Müller\nKONTAKTE: Größe 5 €\n"
FIRST, SECOND = TEXT.splitlines(keepends=True)


@pytest.mark.parametrize(
    "data",
    [
        FIRST.encode() + SECOND.encode("cp1252"),
        TEXT.encode().decode("cp1252").encode(),
        FIRST.encode().decode("cp1252").encode() + SECOND.encode(),
        TEXT.encode("utf-32"),
        TEXT.encode() + b"\0\0",
        TEXT.encode("cp1252") + b"\x1a",
    ],
    ids=["mixed", "twice encoded", "partly twice encoded", "utf-32", "padded", "DOS"],
)
def test_text_is_read_however_it_was_saved(data):
    assert decode(data, "sheet.txt") == TEXT


def test_a_picture_is_no_text():
    with pytest.raises(PitbookError, match=r"logo\.png: this is not text"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "logo.png")
