"""One public value must give one set of dice, so a beacon's numbers are logged in one form."""

import re
import unicodedata

from ledger.files.text import one_line

# One number, perhaps with marks between its thousands and with a fraction, like 1,234.5.
_FIGURE = re.compile(
    r"(?P<whole>[0-9]{1,3}(?P<mark>[.,'\u2019])[0-9]{3}(?:(?P=mark)[0-9]{3})*|[0-9]+)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
# 1 234 567 may be three numbers or one.
_SPACED_FIGURE = re.compile(r"[0-9]{1,3}(?: [0-9]{3})+")
# Marks and format characters: they cannot be seen, or only adorn another character.
_UNSEEN = ("Mn", "Me", "Cf")


def as_logged(typed: str) -> str:
    """Returns the one form in which a typed beacon is logged. Free text is only put on one line."""
    return _numbers_in(typed) or one_line(typed)


def leaves_no_choice(beacon: str) -> bool:
    """Tells whether every other way to type this beacon would have been logged the same.

    If not, the game master could have picked the spelling that gives the dice he likes.
    """
    return beacon == _numbers_in(beacon) and not _SPACED_FIGURE.fullmatch(beacon)


def _numbers_in(typed: str) -> str | None:
    """Returns the numbers of a typed beacon in their one logged form.

    Several numbers, as from a lottery, are put in rising order. A single figure loses the marks
    between its thousands. Text that has a letter, or no digit, gives None.
    """
    # The digits of any script become 0 to 9, and invisible characters are dropped.
    text = "".join(
        str(unicodedata.decimal(sign, sign))
        for sign in unicodedata.normalize("NFKC", typed)
        if unicodedata.category(sign) not in _UNSEEN
    )
    first_to_last_digit = re.search("[0-9](?:.*[0-9])?", text, re.DOTALL)
    if not first_to_last_digit or any(sign.isalpha() for sign in text):
        return None
    if figure := _FIGURE.fullmatch(first_to_last_digit[0]):
        whole = _unpadded(re.sub("[^0-9]", "", figure["whole"]))
        fraction = (figure["fraction"] or "").rstrip("0")
        return f"{whole}.{fraction}" if fraction else whole
    numbers = map(_unpadded, re.findall("[0-9]+", text))
    return " ".join(sorted(numbers, key=lambda number: (len(number), number)))


def _unpadded(digits: str) -> str:
    return digits.lstrip("0") or "0"
