"""Reads numbers and moments as people type them, in English or German."""

import re
from datetime import date, datetime, time

_MOST_DIGITS = 18
# 1500000, or with one kind of separator throughout: 1,500,000 or 1.500.000 or 1 500 000.
_WHOLE_NUMBER = re.compile(
    r"[+-]?(\d+|[1-9]\d{0,2}(?P<separator>[.,' ])\d{3}((?P=separator)\d{3})*)", re.ASCII
)
_DECIMAL_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)?|[.,]\d+)", re.ASCII)
_LIST_SEPARATOR = re.compile(r"\s*;\s*|\s*,\s+|\s+,?")


class NotUnderstoodError(ValueError):
    """What was typed is no value of its kind. `reason` is a key below `form.fault`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def _with_plain_signs(typed: str) -> str:
    """Replaces the minus sign and the spaces that come along when a number is copied."""
    return " ".join(typed.replace("\N{MINUS SIGN}", "-").split())


def whole_number(typed: str) -> int:
    typed = _with_plain_signs(typed)
    digits = re.sub(r"[.,' ]", "", typed)
    if not _WHOLE_NUMBER.fullmatch(typed) or len(digits) > _MOST_DIGITS:
        raise NotUnderstoodError("whole_number")
    return int(digits)


def decimal_number(typed: str) -> float:
    """Reads 1.5 or 1,5. A whole number comes back as an int."""
    typed = _with_plain_signs(typed)
    if not _DECIMAL_NUMBER.fullmatch(typed) or len(typed) > _MOST_DIGITS:
        raise NotUnderstoodError("number")
    number = float(typed.replace(",", "."))
    return int(number) if number.is_integer() else number


def whole_numbers(typed: str) -> list[int]:
    """Reads a list like "9, 6, 4" or "9 6 4" or "2,4,8" or "300,000, 200,000".

    It refuses one whose commas or spaces could just as well group the thousands of one number.
    """
    pieces = _LIST_SEPARATOR.split(_with_plain_signs(typed).strip(" ,;"))
    if len(pieces) == 1 and "," in pieces[0]:
        if _WHOLE_NUMBER.fullmatch(pieces[0]):
            raise NotUnderstoodError("unclear_list")
        pieces = pieces[0].split(",")
    if any(re.match(r"0\d", piece) for piece in pieces):
        raise NotUnderstoodError("unclear_list")
    try:
        return [whole_number(piece) for piece in pieces]
    except NotUnderstoodError as error:
        raise NotUnderstoodError("whole_numbers") from error


def moment(day: str, time_of_day: str) -> str:
    """Returns a day, or a time on that day by this computer's clock, in ISO form."""
    try:
        chosen_day = date.fromisoformat(day)
        if not time_of_day:
            return chosen_day.isoformat()
        local = datetime.combine(chosen_day, time.fromisoformat(time_of_day))
        return local.astimezone().isoformat(timespec="seconds")
    except (ValueError, OverflowError, OSError) as error:
        raise NotUnderstoodError("moment") from error


def is_a_day(iso: str) -> bool:
    """Tells whether an ISO text names only a day, and no time."""
    return len(iso) <= len("2027-01-15")


def day_and_time(iso: str) -> tuple[str, str]:
    """Returns the two fields of a form for an ISO day or moment, by this computer's clock."""
    try:
        if is_a_day(iso):
            return date.fromisoformat(iso).isoformat(), ""
        local = datetime.fromisoformat(iso).astimezone()
    except (ValueError, OverflowError, OSError):
        return "", ""
    return local.date().isoformat(), f"{local:%H:%M}"
