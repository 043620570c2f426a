"""Turns what a caller gives (a path, a name with bytes, or a dict) into an operation's input."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard, cast

from ledger.files.given import GivenFile, read_file
from ledger.files.text import printable

if TYPE_CHECKING:
    from ledger.mail.submission import Submissions

PathLike = str | os.PathLike[str]
# A file's name and its content. The name is only for messages: nothing is opened by it.
NamedBytes = tuple[str, bytes]
FileLike = PathLike | NamedBytes
TomlLike = FileLike | Mapping[str, Any]


def is_named_bytes(given: object) -> TypeGuard[NamedBytes]:
    if not isinstance(given, tuple) or len(given) != 2:
        return False
    return isinstance(given[1], bytes | bytearray | memoryview)


def path_or_file(given: FileLike) -> Path | GivenFile:
    """Returns a path as a `Path`, without reading it, and a name with bytes as a `GivenFile`."""
    if is_named_bytes(given):
        name, data = given
        return GivenFile(printable(str(name)), bytes(data))
    if isinstance(given, str | os.PathLike):
        return Path(given)
    raise TypeError(f"expected a path, or a pair of a name and bytes, not {type(given).__name__}")


def given_file(given: FileLike) -> GivenFile:
    source = path_or_file(given)
    return read_file(source) if isinstance(source, Path) else source


def given_toml(given: TomlLike, name_of_dict: str) -> GivenFile:
    """Returns a TOML file. A dict is turned into one, which messages call `name_of_dict`."""
    if isinstance(given, Mapping):
        from ledger.files.toml_writing import toml_of

        return toml_of(given, name_of_dict)
    return given_file(given)


def optional_file(given: FileLike | None) -> GivenFile | None:
    return None if given is None else given_file(given)


def optional_master_sheet(given: TomlLike | None) -> GivenFile | None:
    return None if given is None else given_toml(given, "the game master's sheet")


def submissions(files: Iterable[FileLike]) -> "Submissions":
    from ledger.mail.mailboxes import submissions_in

    return submissions_in([path_or_file(file) for file in files])


def one_or_several(given: FileLike | Iterable[FileLike]) -> list[FileLike]:
    """Returns the files as a list, even if the caller has given a single one without a list."""
    if is_named_bytes(given) or isinstance(given, str | os.PathLike):
        return [given]
    return list(cast(Iterable[FileLike], given))
