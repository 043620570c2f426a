"""The game master's sheet that waits in private/master/ until its round is played."""

import tomllib
from contextlib import suppress
from typing import Any

from msgspec import to_builtins

from ledger.core.writer import Writer
from ledger.files.given import GivenFile, read_file
from ledger.files.text import read_text
from ledger.store.folder import Folder
from projections.core.report import Report


def _file_names(label: str) -> tuple[str, str]:
    """Returns the sheet's name in private/, and the name that Notepad makes of it unasked."""
    name = f"master/{label.replace('/', '-')}.toml"
    return name, f"{name}.txt"


def waiting_sheet(folder: Folder, label: str) -> GivenFile | None:
    """Returns the game master's sheet for that round, if one is waiting."""
    for name in _file_names(label):
        if (folder.private / name).exists():
            return read_file(folder.private / name)
    return None


def sheet_report(sheet: GivenFile | None, label: str) -> Report:
    """Returns the sheet's text, and its keys. Those are None if the text is not valid TOML."""
    text = read_text(sheet) if sheet else ""
    keys = None
    with suppress(ValueError, RecursionError):
        keys = to_builtins(tomllib.loads(text))
    data = {"round": label, "is_waiting": sheet is not None, "keys": keys}
    return Report(text, data, ok=keys is not None)


def store_sheet(writer: Writer[Any], label: str, sheet: GivenFile) -> None:
    """Makes this the waiting sheet of that round, in place of any other."""
    name, notepads_name = _file_names(label)
    writer.private.store(name, sheet.data)
    writer.private.remove(notepads_name)


def discard_sheet(writer: Writer[Any], label: str) -> None:
    # Notepad's file goes first: once the other is gone, it would count.
    for name in reversed(_file_names(label)):
        writer.private.remove(name)
