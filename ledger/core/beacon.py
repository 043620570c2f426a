"""One public value must give one set of dice, so a beacon's numbers are logged in one form."""

import re
import unicodedata

from ledger.files.text import one_line

_FIGURE = re.compile(
    r"(?P<whole>[0-9]{1,3}(?P<mark>[.,'\u2019])[0-9]{3}(?:(?P=mark)[0-9]{3})*|[0-9]+)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
# 1 234 567 may be three numbers or one.
_SPACED_FIGURE = re.compile(r"[0-9]{1,3}(?: [0-9]{3})+")
# Marks and format characters: they cannot be seen, or only adorn another character.
_UNSEEN = ("Mn", "Me", "Cf")


def as_logged(typed: str) -> str:
    return _numbers_in(typed) or one_line(typed)


def leaves_no_choice(beacon: str) -> bool:
    """Whether every other way to write its value would have been logged the same."""
    return beacon == _numbers_in(beacon) and not _SPACED_FIGURE.fullmatch(beacon)


def _numbers_in(typed: str) -> str | None:
    """A draw's numbers in rising order, or one figure without its grouping. None for free text."""
    text = "".join(
        str(unicodedata.decimal(sign, sign))
        for sign in unicodedata.normalize("NFKC", typed)
        if unicodedata.category(sign) not in _UNSEEN
    )
    if any(map(str.isalpha, text)) or not (found := re.search("[0-9](?:.*[0-9])?", text, re.S)):
        return None
    if figure := _FIGURE.fullmatch(found[0]):
        whole = _unpadded(re.sub("[^0-9]", "", figure["whole"]))
        return f"{whole}.{figure['fraction'] or ''}".rstrip("0").rstrip(".")
    numbers = map(_unpadded, re.findall("[0-9]+", text))
    return " ".join(sorted(numbers, key=lambda number: (len(number), number)))


def _unpadded(digits: str) -> str:
    return digits.lstrip("0") or "0"
