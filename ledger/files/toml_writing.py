"""Writes a dict as TOML, so that it is read and checked exactly as a typed file is."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ledger.files.faults import FaultyFileError, Key, Place, fault_at
from ledger.files.given import GivenKeys
from projections.hosting.wording import ENGLISH


def toml_of(keys: Mapping[str, Any], name: str) -> GivenKeys:
    """Returns the keys as a TOML file of that name. A key whose value is None is left out."""
    unwritable: list[Key] = []
    table = _writable(keys, (), unwritable)
    if unwritable:
        faults = [fault_at(Place(name, key=key), ENGLISH, "dict.no_value") for key in unwritable]
        raise FaultyFileError(faults, ENGLISH)
    return GivenKeys(name, tomlkit.dumps(table).encode(errors="replace"))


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
    try:
        tomlkit.item(value)  # This only tests whether TOML can hold the value.
    except TOMLKitError:
        unwritable.append(key)
    return value
