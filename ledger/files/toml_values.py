"""The kinds of text that the keys of a TOML file hold, and how a check refuses a value."""

import re
from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, WithJsonSchema

from ledger.files.text import normalise, one_line, printable

# A date as Germans write it: 15.1.2027, or 15. 01. 2027, 20:00 Uhr.
_DOTTED_DATE = re.compile(
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})"
    r"(?:,? (?P<hour>\d\d?):(?P<minute>\d\d)(?: Uhr)?)?",
    re.ASCII,
)
_LENGTH_OF_A_DAY = len("2027-01-15")


class BadValueError(ValueError):
    """A validator refuses a value. `reason` is a key of the wording that the file is read with."""

    def __init__(self, reason: str, /, **details: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details


def described_as_name(max_length: int) -> WithJsonSchema:
    """Returns an annotation that tells a form how long a name can be. It checks nothing."""
    return WithJsonSchema({"type": "string", "minLength": 1, "maxLength": max_length})


def _require_text(text: str) -> str:
    if not text:
        raise BadValueError("toml.value.empty")
    return text


def _tidy_paragraphs(text: str) -> str:
    """Returns the text with its line breaks kept, and its control characters replaced."""
    lines = [printable(line).rstrip() for line in normalise(text).split("\n")]
    return "\n".join(lines).strip("\n")


def _iso_moment(value: object) -> str:
    """Returns a day or a moment in ISO form. It can be given as a TOML date, or as text."""
    if isinstance(value, str):
        value = _read_moment(value)
    if not isinstance(value, date):
        raise BadValueError("toml.value.date")
    return value.isoformat()


def _read_moment(text: str) -> date:
    """Reads a day, or a day with a time, in ISO form or with dots."""
    if dotted := _DOTTED_DATE.fullmatch(text.strip()):
        text = f"{dotted['year']}-{dotted['month']:0>2}-{dotted['day']:0>2}"
        if dotted["hour"]:
            text += f"T{dotted['hour']:0>2}:{dotted['minute']}"
    try:
        if len(text) <= _LENGTH_OF_A_DAY:
            return date.fromisoformat(text)
        return datetime.fromisoformat(text)
    except ValueError as error:
        raise BadValueError("toml.value.date") from error


# One line of text, which may be empty.
Text = Annotated[str, AfterValidator(one_line)]
# One line of text, which must not be empty.
Words = Annotated[
    Text, AfterValidator(_require_text), WithJsonSchema({"type": "string", "minLength": 1})
]
Paragraphs = Annotated[
    str,
    AfterValidator(_tidy_paragraphs),
    WithJsonSchema({"type": "string", "format": "paragraphs"}),
]
Moment = Annotated[
    str, BeforeValidator(_iso_moment), WithJsonSchema({"type": "string", "format": "moment"})
]
