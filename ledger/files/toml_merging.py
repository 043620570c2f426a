"""Puts new keys into a TOML file that somebody has written by hand, and keeps his comments.

tomlkit writes the values, but the lines are moved here. To tomlkit, the comments above a table are
the end of the table before it, so removing that one would take them along.
"""

import codecs
import tomllib
from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from msgspec import to_builtins

from events.errors import IntegrityError
from ledger.files.faults import Key
from ledger.files.given import GivenFile, GivenKeys
from ledger.files.text import printable, read_text
from ledger.files.toml_changes import is_same, matched_entries, rewritten
from ledger.files.toml_statements import Statement, statements_of
from ledger.files.toml_text import line_of_deep_key
from ledger.files.toml_writing import dotted_key, inline_item, is_list_of_tables, tables_text
from projections.core.wording import Wording


class Merged(NamedTuple):
    file: GivenKeys
    warnings: tuple[str, ...] = ()


def merged(
    old_file: GivenFile, new_file: GivenFile, say: Wording, date_keys: Collection[str] = ()
) -> Merged:
    """Returns the old file, changed to have exactly the keys and values of the new one.

    Only a comment on a line that is removed gets lost. If the old file is not valid TOML, its lines
    are kept as comments, with a warning. `date_keys` are the top keys that take a date or its text.
    """
    old_text = read_text(old_file)
    new_text = read_text(new_file)
    new = tomllib.loads(new_text)
    old = _keys_in(old_text)
    if old is None:
        lines = [say("merging.former_file"), *old_text.splitlines()]
        comments = "".join(f"# {printable(line)}".rstrip() + "\n" for line in lines)
        data = _saved_like(old_file, f"{new_text}\n{comments}")
        return Merged(GivenKeys(new_file.name, data), (say("merging.invalid", file=old_file.name),))
    for name in date_keys:
        if isinstance(old.get(name), date) and to_builtins(old[name]) == new.get(name):
            new[name] = old[name]
    if is_same(old, new):
        return Merged(GivenKeys(new_file.name, old_file.data))
    document = _Document(old_text)
    document.change_table((), old, new)
    file = GivenKeys(new_file.name, _saved_like(old_file, document.text()))
    if not is_same(_keys_in(read_text(file)), new):
        raise say.refusal("merging.failed", IntegrityError, file=old_file.name)
    return Merged(file)


def _keys_in(text: str) -> dict[str, Any] | None:
    """Returns the keys of a text, or None if it is not valid TOML."""
    if line_of_deep_key(text):
        return None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _saved_like(old_file: GivenFile, text: str) -> bytes:
    """Returns the text as UTF-8, with Windows' line ends and a byte-order mark if it had them."""
    # In UTF-16, a zero stands between the two bytes.
    if b"\r\n" in old_file.data or b"\r\0\n" in old_file.data:
        text = text.replace("\n", "\r\n")
    marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return text.encode("utf-8-sig" if old_file.data.startswith(marks) else "utf-8")


def _is_within(key: Key, table: Key) -> bool:
    return key[: len(table)] == table


class _Document:
    """A file that is being changed. Every key has the indexes that it had in the old file.

    A statement that is removed only loses its text, so that it still marks its place.
    """

    def __init__(self, text: str) -> None:
        if text and not text.endswith("\n"):
            text += "\n"
        self._statements = statements_of(text)

    def text(self) -> str:
        return "".join(statement.text for statement in self._statements)

    def change_table(self, table: Key, old: dict[str, Any], new: dict[str, Any]) -> None:
        for name in old.keys() - new.keys():
            self._remove((*table, name))
        for name, value in new.items():
            if name not in old:
                self._add(table, name, value)
            elif not is_same(old[name], value):
                self._change(table, name, old[name], value)

    def _change(self, table: Key, name: str, old: Any, new: Any) -> None:
        key = (*table, name)
        statement = next((line for line in self._statements if line.key == key), None)
        # A table without a header exists only through its keys, so it cannot be left empty.
        stays_a_table = isinstance(old, dict) and isinstance(new, dict) and bool(new or statement)
        if statement and statement.kind == "assignment":
            start, end = statement.value_span
            value = rewritten(statement.text[start:end], old, new)
            statement.text = statement.text[:start] + value + statement.text[end:]
        elif stays_a_table:
            self.change_table(key, old, new)
        elif isinstance(old, list) and is_list_of_tables(new):
            self._change_repeated_tables(key, old, new)
        else:
            self._remove(key)
            self._add(table, name, new)

    def _change_repeated_tables(self, key: Key, old: list[Any], new: list[Any]) -> None:
        matches = matched_entries(old, new)
        # By the index of the old table that they follow. None is for those before the first.
        added: dict[int | None, list[Any]] = {}
        previous = None
        for index, table in enumerate(new):
            if index in matches:
                previous = matches[index]
                self.change_table((*key, previous), old[previous], table)
            else:
                added.setdefault(previous, []).append(table)
        for previous, tables in added.items():
            if previous is None:
                self._insert_tables(self._place_before((*key, 0)), key, tables)
            else:
                self._insert_tables(self._place_after((*key, previous)), key, tables)
        for index in set(range(len(old))) - set(matches.values()):
            self._remove((*key, index))

    def _remove(self, key: Key) -> None:
        for index, statement in enumerate(self._statements):
            if statement.is_code and _is_within(statement.key, key):
                statement.text = ""
                line_above = self._statements[max(index - 1, 0)]
                if statement.kind == "header" and line_above.kind == "blank":
                    line_above.text = ""

    def _add(self, table: Key, name: str, value: Any) -> None:
        key = (*table, name)
        if isinstance(value, dict) or is_list_of_tables(value):
            place = self._place_after(table) if table else len(self._statements)
            self._insert_tables(place, key, value)
            return
        section = self._section_of(table)
        line = f"{dotted_key(key[len(section) :])} = {inline_item(value).as_string()}\n"
        statement = Statement("assignment", line, section, key)
        self._statements.insert(self._end_of_keys(section), statement)

    def _insert_tables(self, place: int, key: Key, tables: Any) -> None:
        """Inserts a table or a list of them, with a blank line on either side."""
        text = tables_text(key, tables)
        above = [statement.text for statement in self._statements[:place] if statement.text]
        below = [statement.text for statement in self._statements[place:] if statement.text]
        if above and not above[-1].endswith("\n\n") and above[-1].strip():
            text = f"\n{text}"
        if below and below[0].strip():
            text = f"{text}\n"
        self._statements.insert(place, Statement("header", text, key, key))

    def _section_of(self, table: Key) -> Key:
        """Returns the table under whose header that table's keys stand, with dots if need be."""
        headers = [statement.key for statement in self._statements if statement.kind == "header"]
        return max((key for key in headers if _is_within(table, key)), key=len, default=())

    def _end_of_keys(self, section: Key) -> int:
        """Returns the place after the last key under that header, or else after the header.

        The first key of a file goes below its opening comment. Further down, it would get into any
        table whose # is taken off later, as in the printed form.
        """
        for index, statement in reversed(list(enumerate(self._statements))):
            if statement.is_code and statement.section == section:
                return index + 1
        return self._past_comments(0)

    def _place_after(self, table: Key) -> int:
        """Returns the place after a table and all tables in it."""
        for index, statement in reversed(list(enumerate(self._statements))):
            if statement.is_code and _is_within(statement.section, table):
                return self._past_comments(index + 1)
        return self._past_comments(self._end_of_keys(self._section_of(table)))

    def _place_before(self, table: Key) -> int:
        """Returns the place before a table's header, and before the comments right above it."""
        place = [statement.key for statement in self._statements].index(table)
        while place and self._statements[place - 1].kind == "comment":
            place -= 1
        return place

    def _past_comments(self, place: int) -> int:
        """Returns the place after the comments that begin here, unless they head what follows."""
        for index in range(place, len(self._statements)):
            if self._statements[index].kind == "blank":
                return index
            if self._statements[index].is_code:
                return place
        return len(self._statements)
