"""TOML files, checked by pydantic, with every fault named by file, line and key."""

import re
import tomllib
from collections import Counter
from datetime import date, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

from events.errors import PitbookError
from events.names import near_miss
from ledger.files.given import GivenFile
from ledger.files.text import normalise, one_line, printable, read_text
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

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
_TOML_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_GROUPED_NUMBER = re.compile(r"=[^\"'#]*\d[.,' ]\d{3}(?!\d)")
_MAX_FAULTS = 20


class TomlTable(BaseModel):
    """A table of a TOML file. A misspelt key or a number in quotes is an error, not a guess."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


M = TypeVar("M", bound=BaseModel)


def _not_empty(text: str) -> str:
    if not text:
        raise PydanticCustomError("empty", "it must not be empty")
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
        raise PydanticCustomError("date", "expected a date")
    return value.isoformat()


Text = Annotated[str, AfterValidator(one_line)]
Words = Annotated[Text, AfterValidator(_not_empty)]
Paragraphs = Annotated[str, AfterValidator(_paragraphs)]
Moment = Annotated[str, BeforeValidator(_moment)]


class TomlFile:
    def __init__(self, file: GivenFile | None, say: Wording = ENGLISH) -> None:
        """No file is like an empty one. `say` words its faults."""
        self.name, self._text = (file.name, read_text(file)) if file else ("", "")
        self.say = say
        if deep := _DEEP_KEY.search(self._text):
            number = self._text.count("\n", 0, deep.start()) + 1
            raise PitbookError(f"{self._place(number)}: {say('toml.too_deep', limit=_MOST_DOTS)}")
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
                self.fault(detail["loc"], _in_words(detail, model, self.say))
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
        return f"{self._place(self.line(*key))}: {name}: {message}"

    def _place(self, line: int) -> str:
        return self.say("toml.place", file=self.name, line=line)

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
            sentences = [self.say("toml.syntax", cause=cause)]
            if hint := _syntax_hint(lines[number - 1]):
                sentences.append(self.say(f"toml.hint.{hint}"))
            raise PitbookError(f"{self._place(number)}: {' '.join(sentences)}") from error


def _syntax_hint(line: str) -> str | None:
    """The key of the hint that fits a faulty line."""
    if re.search("[\u201c\u201d\u201e\u2018\u2019]", line):
        return "quotes"
    if re.search("[\xa0\u202f\u2009\u3000]", line):
        return "space"
    if _BARE_DATE.search(line):
        return "date"
    if _GROUPED_NUMBER.search(line):
        return "number"
    if "\\" in line:
        return "backslash"
    if re.search(r"=\s*(?:[^\W\d]|\d+/)", line):
        return "text"
    if re.search(r'=\s*"[^"]*\Z', line):
        return "lines"
    return None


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


def _in_words(detail: ErrorDetails, model: type[BaseModel], say: Wording) -> str:
    if detail["type"] == "extra_forbidden":
        key, known = str(detail["loc"][-1]), _keys_at(model, detail["loc"][:-1])
        if key in model.model_fields:
            return say("toml.misplaced")
        meant = near_miss(key, known)
        return say("toml.unknown", key=key, meant=meant, known=None if meant else known)
    if say.templates(plain_words := f"toml.value.{detail['type']}"):
        # A template cannot hold double brackets itself.
        return say(plain_words, double="[[table]]", **detail.get("ctx", {}))
    cause = detail["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
    return say("toml.other", cause=cause)


def _keys_at(model: type[BaseModel], table: Key) -> list[str]:
    for name in table:
        if name in model.model_fields:
            model = _table_in(model.model_fields[str(name)].annotation) or model
    return list(model.model_fields)


def _table_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_table_in, getattr(annotation, "__args__", ()))), None)
