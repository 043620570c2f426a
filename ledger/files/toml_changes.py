"""Compares the old and the new values of a TOML file, and rewrites those that differ."""

import tomllib
from collections.abc import Sequence
from itertools import product
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from ledger.files.toml_writing import inline_item


def is_same(old: Any, new: Any) -> bool:
    """Tells whether two values are the same to TOML, where 1, 1.0 and true all differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(is_same(old[name], new[name]) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_same, old, new))
    return repr(old) == repr(new)


def matched_entries(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """Finds which entry of the old list each entry of the new one was, and returns their indexes.

    The entries that are most alike are matched first, and none changes its order. A new entry
    without a match was added, and an old one was removed.
    """

    def rank(pair: tuple[int, int]) -> tuple[int, int]:
        new_index, old_index = pair
        return -_likeness(old[old_index], new[new_index]), abs(new_index - old_index)

    matches: dict[int, int] = {}
    for new_index, old_index in sorted(product(range(len(new)), range(len(old))), key=rank):
        if new_index in matches or old_index in matches.values():
            continue
        keeps_order = all(
            (other_new < new_index) == (other_old < old_index)
            for other_new, other_old in matches.items()
        )
        if keeps_order:
            matches[new_index] = old_index
    return matches


def _likeness(old: Any, new: Any) -> int:
    """Counts the values that two entries share, and one more if they are the same altogether."""
    shared = 0
    if isinstance(old, dict) and isinstance(new, dict):
        shared = len([name for name in old.keys() & new.keys() if is_same(old[name], new[name])])
    return shared + 1 if is_same(old, new) else shared


def rewritten(text: str, old: Any, new: Any) -> str:
    """Returns the text of a value, changed from `old` to `new`.

    A list or an inline table keeps its layout, and the comments in it.
    """
    if isinstance(old, list | dict):
        edited: str = _edited(tomlkit.value(text), old, new).as_string()
        if _reads_as(edited, new):
            return edited
    return inline_item(new).as_string()


def _reads_as(text: str, value: Any) -> bool:
    """Tells whether tomlkit has written the value, which it may not if a key in it has dots."""
    try:
        return is_same(tomllib.loads(f"value = {text}")["value"], value)
    except tomllib.TOMLDecodeError:
        return False


def _edited(written: Any, old: Any, new: Any) -> Any:
    """Returns tomlkit's form of the new value, made from that of the old one if they are alike."""
    if isinstance(written, InlineTable) and isinstance(new, dict):
        for name in old.keys() - new.keys():
            del written[name]
        for name, value in new.items():
            if name not in old:
                written[name] = inline_item(value)
            elif not is_same(old[name], value):
                written[name] = _edited(written[name], old[name], value)
        return written
    if isinstance(written, Array) and isinstance(new, list):
        _edit_list(written, old, new)
        return written
    return inline_item(new)


def _edit_list(written: Array, old: list[Any], new: list[Any]) -> None:
    matches = matched_entries(old, new)
    for old_index in reversed(range(len(old))):
        if old_index not in matches.values():
            del written[old_index]
    for index, value in enumerate(new):
        if index not in matches:
            written.insert(index, inline_item(value))
        elif not is_same(old[matches[index]], value):
            written[index] = _edited(written[index], old[matches[index]], value)
