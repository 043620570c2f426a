"""TOML files, checked by pydantic, with every fault named by file, line and key."""

import re
import tomllib
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from events.errors import FileFault
from ledger.files.faults import FaultyFileError, Key, Place, RefusalError, fault_at, fault_in_words
from ledger.files.given import GivenFile, GivenKeys
from ledger.files.text import read_text
from ledger.files.toml_causes import cause_of, key_of
from ledger.files.toml_text import (
    MOST_DOTS,
    key_lines,
    line_of_deep_key,
    line_of_unclosed_text,
    syntax_hint,
)
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

# How tomllib's messages end. Before Python 3.14, it gives the line in no other way.
_TOMLLIB_POSITION = re.compile(r" \(at (?:line (?P<line>\d+), column \d+|end of document)\)")


def _add_to_schema(schema: dict[str, Any], model: type[Any]) -> None:
    """Adds to a table's JSON schema what `toml_keys` needs to describe its keys."""
    schema["topics"] = [vars(base)["topic"] for base in model.__mro__ if "topic" in vars(base)]
    schema["tables_of_changes"] = list(model.tables_of_changes)


class TomlTable(BaseModel):
    """A table of a TOML file. A misspelt key or a number in quotes is an error, not a guess."""

    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, json_schema_extra=_add_to_schema
    )

    # The table of the wording's keys.toml that describes these keys. A key that is not described
    # there is looked up in the topics of the base classes.
    topic: ClassVar[str]
    # The tables in this one that list only what changes. A key that they leave out stays as it is.
    tables_of_changes: ClassVar[tuple[str, ...]] = ()


M = TypeVar("M", bound=BaseModel)


class TomlFile:
    """A TOML file that is being read. It collects its faults, to raise them all together."""

    def __init__(self, file: GivenFile | None, say: Wording = ENGLISH) -> None:
        """Reads the file's text. None counts as an empty file. `say` words the faults."""
        self.name = file.name if file else ""
        self.say = say
        # A caller that learns the campaign's language can have the warnings worded in that.
        self.warning_say = say
        # A warning that speaks for itself needs no place, if there is no file to look into.
        self.warnings_have_place = True
        self._names_lines = not isinstance(file, GivenKeys)
        self._faults: list[FileFault] = []
        try:
            self._text = read_text(file) if file else ""
        except RefusalError as refusal:
            raise FaultyFileError([refusal.fault(say)], say) from refusal
        if line := line_of_deep_key(self._text):
            raise self._unreadable_at(line, "toml.too_deep", limit=MOST_DOTS)
        self._lines = key_lines(self._text)

    def load(self, model: type[M], **current_tables: dict[str, Any]) -> M:
        """Returns the file's content as a `model`, or raises all the faults that pydantic finds.

        `current_tables` has the present values of some tables, by name. If the file has such a
        table, they fill in the keys that it leaves out.
        """
        data = self.parse()
        for name, current_table in current_tables.items():
            if isinstance(data.get(name), dict):
                data[name] = current_table | data[name]
        try:
            return model.model_validate(data)
        except ValidationError as error:
            for fault in error.errors():
                cause = cause_of(fault, model)
                self.refuse(key_of(fault), cause.reason, **cause.details)
            raise self._error() from error

    def line(self, *key: str | int) -> int:
        """Returns the line of a key or, failing that, of the nearest table around it."""
        while key and key not in self._lines:
            key = key[:-1]
        return self._lines.get(key, 1)

    def key_on_line(self, line: int) -> Key:
        """Returns the key or the table that begins on that line, or () if none does."""
        keys = [key for key, number in self._lines.items() if number == line]
        # The first [[credit]] begins both ("credit",) and ("credit", 0). The longer is more exact.
        return max(keys, key=len, default=())

    def refuse(self, key: Key, reason: str, /, **details: object) -> None:
        """Notes a fault at that key. `reason` is a key of the file's wording."""
        self._faults.append(fault_at(self.place_of(key), self.say, reason, **details))

    def add_fault(self, fault: FileFault) -> None:
        """Notes a fault that is worded already."""
        self._faults.append(fault)

    def about(self, key: Key, message: str) -> str:
        """Returns a warning that begins with the place of that key."""
        if not self.warnings_have_place:
            return message[:1].upper() + message[1:]
        return f"{self.place_of(key).in_words(self.warning_say)}: {message}"

    def raise_faults(self) -> None:
        """Raises the faults that were noted, if there are any."""
        if self._faults:
            raise self._error()

    def place_of(self, key: Key) -> Place:
        return self._place(self.line(*key), key)

    def _place(self, line: int, key: Key = ()) -> Place:
        return Place(self.name, line if self._names_lines else None, key)

    def _error(self) -> FaultyFileError:
        """Returns the error that has each noted fault once, from the top of the file down."""

        def position(fault: FileFault) -> tuple[int, str]:
            return self.line(*fault.key), fault_in_words(fault, self.say)

        distinct_faults = dict.fromkeys(self._faults)
        return FaultyFileError(sorted(distinct_faults, key=position), self.say)

    def _unreadable_at(self, line: int, reason: str, **details: object) -> FaultyFileError:
        """Returns the error for a line that keeps the whole file from being read."""
        return FaultyFileError([fault_at(self._place(line), self.say, reason, **details)], self.say)

    def parse(self) -> dict[str, Any]:
        """Parses the TOML. A syntax error is raised with its line, and a hint if one fits."""
        try:
            return tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            lines = self._text.split("\n")
            position = _TOMLLIB_POSITION.search(str(error))
            number = int(position["line"]) if position and position["line"] else len(lines)
            cause = _TOMLLIB_POSITION.sub("", str(error))
            hint = syntax_hint(lines, number)
            is_at_end = position is not None and not position["line"]
            if is_at_end and (opening_line := line_of_unclosed_text(lines)):
                number = opening_line
                hint = "unclosed"
            raise self._unreadable_at(number, "toml.syntax", cause=cause, hint=hint) from error
