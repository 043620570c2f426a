"""Writes a dict as TOML, so that it is read and checked exactly as a typed file is."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Item, String, StringType, Trivia

from ledger.files.faults import FaultyFileError, Key, Place, fault_at
from ledger.files.given import GivenKeys
from ledger.files.text import mended, normalise
from projections.hosting.wording import ENGLISH

_SHORT_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "\\": r"\\"}
_NEEDS_ESCAPE_ON_ONE_LINE = re.compile(r'["\\\x00-\x1f\x7f]')
# Between three quotes, a quote needs none unless it could be taken for a part of the closing three.
_NEEDS_ESCAPE_ON_SEVERAL_LINES = re.compile(r'"(?="|\Z)|[\\\x00-\x09\x0b-\x1f\x7f]')
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Control characters, invisible ones, and line ends.
_HIDDEN_CATEGORIES = ("Cc", "Cf", "Zl", "Zp")


def toml_of(keys: Mapping[str, Any], name: str) -> GivenKeys:
    """Returns the keys as a TOML file of that name. A key whose value is None is left out."""
    unwritable: list[Key] = []
    table = _writable(keys, (), unwritable)
    if unwritable:
        faults = [fault_at(Place(name, key=key), ENGLISH, "dict.no_value") for key in unwritable]
        raise FaultyFileError(faults, ENGLISH)
    return GivenKeys(name, tomlkit.dumps(table).encode(errors="replace"))


def is_list_of_tables(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(entry, dict) for entry in value)


def dotted_key(key: Key) -> str:
    """Returns a key as TOML writes it, which is without the indexes of any [[tables]]."""
    return tomlkit.key([name for name in key if isinstance(name, str)]).as_string()


def tables_text(key: Key, tables: Any) -> str:
    """Returns a table, or a list of tables, with the headers that it has at that key."""
    if isinstance(tables, dict):
        return _table_text(f"[{dotted_key(key)}]", key, tables)
    return "\n".join(_table_text(f"[[{dotted_key(key)}]]", key, table) for table in tables)


def _table_text(header: str, key: Key, table: dict[str, Any]) -> str:
    lines = [f"{header}\n"]
    inner_tables = []
    for name, value in table.items():
        if is_list_of_tables(value):
            inner_tables.append(tables_text((*key, name), value))
        else:
            lines.append(f"{dotted_key((name,))} = {inline_item(value).as_string()}\n")
    return "\n".join(["".join(lines), *inner_tables])


def inline_item(value: Any) -> Item:
    """Returns a value as it stands after an equals sign."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        for name, inner in value.items():
            table[name] = inline_item(inner)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(inline_item(inner) for inner in value)
        return array
    if isinstance(value, str):
        return _string_item(value)
    written: Item = tomlkit.item(value)
    return written


def _writable(value: Any, key: Key, unwritable: list[Key]) -> Any:
    """Returns the value as plain dicts and lists, without the keys whose value is None.

    `key` is where the value stands. The key of each value that TOML cannot hold is added to
    `unwritable`.
    """
    if isinstance(value, Mapping):
        return {
            str(name): _writable(inner, (*key, str(name)), unwritable)
            for name, inner in value.items()
            if inner is not None
        }
    if isinstance(value, list | tuple):
        return [_writable(inner, (*key, index), unwritable) for index, inner in enumerate(value)]
    if isinstance(value, str):
        return _string_item(value)
    try:
        tomlkit.item(value)  # This only tests whether TOML can hold the value.
    except TOMLKitError:
        unwritable.append(key)
    return value


def _string_item(text: str) -> String:
    """Returns a text as a TOML string, which has several lines if the text has.

    Reading a file drops invisible characters, composes accents and mends wrong encodings. What that
    would change is escaped, so that the text comes back exactly.
    """
    if "\n" in text:
        kind = StringType.MLB
        # TOML ignores a line break right after the opening quotes.
        written = "\n" + _NEEDS_ESCAPE_ON_SEVERAL_LINES.sub(_escaped, text)
    else:
        kind = StringType.SLB
        written = _NEEDS_ESCAPE_ON_ONE_LINE.sub(_escaped, text)
    if not written.isascii():
        written = _NOT_ASCII.sub(_escaped_if_hidden, written)
        quoted = f'"{written}"'
        if normalise(mended(quoted)) != quoted:
            written = _NOT_ASCII.sub(_escaped, written)
    return String(kind, text, written, Trivia())


def _escaped_if_hidden(match: re.Match[str]) -> str:
    return _escaped(match) if unicodedata.category(match[0]) in _HIDDEN_CATEGORIES else match[0]


def _escaped(match: re.Match[str]) -> str:
    character = match[0]
    if character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[character]
    if unicodedata.category(character) == "Cs":
        # Half of a surrogate pair is no character, and TOML has no escape for it.
        return "?"
    code = ord(character)
    return f"\\u{code:04x}" if code.bit_length() <= 16 else f"\\U{code:08x}"
