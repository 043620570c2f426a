"""TOML files, checked by pydantic, with every fault named by file, line and key."""

import re
import tomllib
from collections import Counter
from datetime import date, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from events.errors import PitbookError
from events.names import near_miss
from ledger.files.given import GivenFile
from ledger.files.text import normalise, one_line, printable, read_text

Key = tuple[str | int, ...]

_TABLE = re.compile(r"\s*(\[\[?)\s*([\w. ]+?)\s*\]\]?\s*(?:#.*)?")
# tomllib's time and memory grow with the square of a key's parts.
_MOST_DOTS = 100
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{_MOST_DOTS + 1}}}")
_ASSIGNMENT = re.compile(r"""([\w\s"'.-]{1,200})=""")
_DOTTED_DATE = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})(?:,? (\d\d?):(\d\d)(?: Uhr)?)?", re.ASCII)
_BARE_DATE = re.compile(
    r"=\s*(?:\d\d?[./-] ?\d\d?[./-] ?\d\d(?:\d\d)?(?!\d)|\d{4}[./-]\d\d?[./-]\d)"
)
_LIKE_A_DATE = "like 2027-01-15, or 2027-01-15T20:00:00+01:00"
_TOML_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_GROUPED_NUMBER = re.compile(r"=[^\"'#]*\d[.,' ]\d{3}(?!\d)")
_MAX_FAULTS = 20
_PLAIN_WORDS = {
    "missing": "this key is missing",
    "int_type": "expected a whole number, without quotes or separators (600000 or 600_000)",
    "string_type": 'expected text in straight quotes, like "this"',
    "bool_type": "expected true or false",
    "list_type": "expected a list in [brackets], or a [[table]] with double brackets",
    "model_type": "expected a [table], with single brackets",
}


class TomlTable(BaseModel):
    """A table of a TOML file. A misspelt key or a number in quotes is an error, not a guess."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


M = TypeVar("M", bound=BaseModel)


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("it must not be empty")
    return text


def _paragraphs(text: str) -> str:
    return "\n".join(printable(line).rstrip() for line in normalise(text).split("\n")).strip("\n")


def _moment(value: object) -> str:
    if isinstance(value, str):
        if dotted := _DOTTED_DATE.fullmatch(value.strip()):
            day, month, year, hour, minute = dotted.groups()
            value = f"{year}-{month:0>2}-{day:0>2}" + (f"T{hour:0>2}:{minute}" if hour else "")
        try:
            value = (date if len(value) <= len("2027-01-15") else datetime).fromisoformat(value)
        except ValueError:
            value = None
    if not isinstance(value, date):
        raise ValueError(f"expected a date {_LIKE_A_DATE}")
    return value.isoformat()


Text = Annotated[str, AfterValidator(one_line)]
Words = Annotated[Text, AfterValidator(_not_empty)]
Paragraphs = Annotated[str, AfterValidator(_paragraphs)]
Moment = Annotated[str, BeforeValidator(_moment)]


class TomlFile:
    def __init__(self, file: GivenFile | None) -> None:
        """No file is like an empty one."""
        self.name, self._text = (file.name, read_text(file)) if file else ("", "")
        if deep := _DEEP_KEY.search(self._text):
            number = self._text.count("\n", 0, deep.start()) + 1
            raise PitbookError(
                f"{self.name}, line {number}: a key has more than the limit of {_MOST_DOTS} dots."
            )
        self._lines = _key_lines(self._text)
        self._faults: list[tuple[int, str]] = []

    def load(self, model: type[M], **so_far: dict[str, Any]) -> M:
        """A table that is named in `so_far` need only give the keys that change."""
        data = self._parse()
        for name, table in so_far.items():
            if isinstance(data.get(name), dict):
                data[name] = table | data[name]
        try:
            return model.model_validate(data)
        except ValidationError as error:
            for detail in error.errors():
                self.fault(detail["loc"], _in_words(detail, model))
            raise self._error() from error

    def line(self, *key: str | int) -> int:
        """The line of a key or, failing that, of the nearest table around it."""
        while key and key not in self._lines:
            key = key[:-1]
        return self._lines.get(key, 1)

    def fault(self, key: Key, message: str) -> None:
        self._faults.append((self.line(*key), self.about(key, message)))

    def about(self, key: Key, message: str) -> str:
        name = ".".join(part for part in key if isinstance(part, str) and part != "[key]")
        return f"{self.name}, line {self.line(*key)}: {name}: {message}"

    def raise_faults(self) -> None:
        if self._faults:
            raise self._error()

    def _error(self) -> PitbookError:
        faults = sorted(set(self._faults))[:_MAX_FAULTS]
        return PitbookError("\n".join(text for _, text in faults))

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            lines, position = self._text.split("\n"), _TOML_POSITION.search(str(error))
            number = int(position[1]) if position and position[1] else len(lines)
            cause = _TOML_POSITION.sub("", str(error))
            raise PitbookError(
                f"{self.name}, line {number}: this is not valid TOML: {cause}."
                + _syntax_hint(lines[number - 1])
            ) from error


def _syntax_hint(line: str) -> str:
    if re.search("[\u201c\u201d\u201e\u2018\u2019]", line):
        return ' Use straight quotes ("), not typographic ones.'
    if re.search("[\xa0\u202f\u2009\u3000]", line):
        return " The line has a no-break space: type a plain one."
    if _BARE_DATE.search(line):
        return f" Write a date {_LIKE_A_DATE}."
    if _GROUPED_NUMBER.search(line):
        return " Write numbers without separators: 600000 or 600_000."
    if "\\" in line:
        return " Put text with a backslash in 'single quotes'."
    if re.search(r"=\s*(?:[^\W\d]|\d+/)", line):
        return ' Text needs quotes, like "this"; true and false are lower case.'
    return ""


def _key_lines(text: str) -> dict[Key, int]:
    """tomllib keeps no positions, so tables and keys are looked up in the text."""
    lines: dict[Key, int] = {}
    seen: Counter[Key] = Counter()
    table: Key = ()
    in_long_string = False
    for number, line in enumerate(text.split("\n"), 1):
        if in_long_string:
            pass
        elif len(line) < 200 and (header := _TABLE.fullmatch(line)):
            table = ()
            names = [name.strip() for name in header[2].split(".")]
            for depth, name in enumerate(names, 1):
                table += (name,)
                lines.setdefault(table, number)
                seen[table] += header[1] == "[[" and depth == len(names)
                if seen[table]:
                    table += (seen[table] - 1,)
            lines.setdefault(table, number)
        elif assignment := _ASSIGNMENT.match(line):
            names = [name.strip(" \t\"'") for name in assignment[1].split(".")]
            for depth in range(1, len(names) + 1):
                lines.setdefault((*table, *names[:depth]), number)
        if not line.lstrip().startswith("#"):
            in_long_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
    return lines


def _in_words(detail: ErrorDetails, model: type[BaseModel]) -> str:
    if detail["type"] == "extra_forbidden":
        key, known = str(detail["loc"][-1]), _keys_at(model, detail["loc"][:-1])
        if key in model.model_fields:
            return "this key belongs at the top of the file, above the first [table]."
        meant = near_miss(key, known)
        hint = f"Did you mean {meant}?" if meant else f"Known here: {', '.join(known)}."
        return f"unknown key {key}. {hint}"
    message = _PLAIN_WORDS.get(detail["type"], detail["msg"])
    return message.removeprefix("Value error, ").replace("Input should be", "expected") + "."


def _keys_at(model: type[BaseModel], table: Key) -> list[str]:
    for name in table:
        if name in model.model_fields:
            model = _table_in(model.model_fields[str(name)].annotation) or model
    return list(model.model_fields)


def _table_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_table_in, getattr(annotation, "__args__", ()))), None)
