"""A folder that Pitbook shares with its user, and the list of what Pitbook wrote there."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from events.errors import PitbookError
from ledger.store import disk


class Written(msgspec.Struct):
    """`key` names what the file was made from. Both are empty where that isn't known."""

    key: str = ""
    sha256: str = ""


def hash_of(path: Path) -> str:
    with suppress(FileNotFoundError):
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return ""


def claim(manifest: Path, names: Collection[str]) -> dict[str, Written]:
    """Lists files before they are written, so that an interrupted run can be repeated.

    Returns the list as it was.
    """
    if (folder := manifest.parent).is_file():
        raise PitbookError(f"{folder} is a file. Name a folder.")
    earlier = _read(manifest)
    for name in names:
        if name not in earlier and (folder / name).exists():
            raise PitbookError(
                f"{folder / name} was not written by Pitbook, and would be replaced. "
                "Move it away, or name another folder."
            )
    disk.make_folder(folder)
    save(manifest, {name: Written() for name in names} | earlier)
    return earlier


def save(manifest: Path, written: dict[str, Written]) -> None:
    disk.replace_file(manifest, msgspec.json.encode(written))


def _read(manifest: Path) -> dict[str, Written]:
    try:
        listed = msgspec.json.decode(manifest.read_bytes(), type=dict[str, Written])
    except FileNotFoundError:
        return {}
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise PitbookError(f"{manifest} is damaged. Name a new folder.") from error
    folder = manifest.parent.resolve()
    return {
        name: written
        for name, written in listed.items()
        if (folder / PurePosixPath(name)).resolve().is_relative_to(folder)
    }
