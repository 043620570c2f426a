"""The game master's sheet that waits in private/master/ until its round is played."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from ledger.core.writer import Writer
from ledger.files.given import GivenFile, GivenKeys, StoredFile, read_file
from ledger.files.text import read_text
from ledger.store.folder import Folder
from projections.core.report import Report
from projections.core.wording import Wording

if TYPE_CHECKING:
    from ledger.files.toml_merging import Merged


def _file_names(label: str) -> tuple[str, str]:
    """Returns the two names that the game master's sheet for a round may have in private/.

    The second ends in .txt, which Notepad adds unasked.
    """
    name = f"master/{label.replace('/', '-')}.toml"
    return name, f"{name}.txt"


def waiting_path(folder: Folder, label: str) -> Path | None:
    """Returns where the game master's sheet for that round lies, if one is waiting."""
    for name in _file_names(label):
        if (folder.private / name).exists():
            return folder.private / name
    return None


def waiting_sheet(folder: Folder, label: str) -> GivenFile | None:
    """Returns the game master's sheet for that round, if one is waiting."""
    path = waiting_path(folder, label)
    return StoredFile(*read_file(path)) if path else None


def sheet_report(sheet: GivenFile | None, label: str) -> Report:
    """Returns the game master's sheet as a report: its text, and its TOML keys as data.

    If the text is not valid TOML, the keys are None and the report fails.
    """
    text = read_text(sheet) if sheet else ""
    keys = None
    with suppress(ValueError, RecursionError):
        keys = to_builtins(tomllib.loads(text))
    data = {"round": label, "is_waiting": sheet is not None, "keys": keys}
    return Report(text, data, ok=keys is not None)


def merged_sheet(folder: Folder, label: str, keys: GivenKeys, say: Wording) -> "Merged":
    """Returns a sheet with exactly these keys, and the comments of the one that is waiting."""
    from ledger.files.toml_merging import Merged, merged

    waiting = waiting_sheet(folder, label)
    if waiting is None:
        return Merged(keys)
    return merged(waiting, keys, say, date_keys=("deadline",))


def store_sheet(writer: Writer[Any], label: str, sheet: GivenFile) -> None:
    """Makes this the waiting sheet of that round, in place of any other."""
    name, notepads_name = _file_names(label)
    writer.private.store(name, sheet.data)
    writer.private.remove(notepads_name)


def discard_sheet(writer: Writer[Any], label: str) -> None:
    """Removes the game master's waiting sheet for that round, under both of its names."""
    # The .txt file goes first. If only the .toml file were gone, the .txt file would be played.
    for name in reversed(_file_names(label)):
        writer.private.remove(name)
