"""A folder that Pitbook shares with its user, and the list of what Pitbook wrote there.

Pitbook replaces only a file that is on the list, and deletes one only if nobody has changed it.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from events.errors import PitbookError
from ledger.store import disk


class OwnFile(NamedTuple):
    """`write` fills the path that it is given. With a `key`, it runs only when that has changed."""

    name: str
    write: Callable[[Path], object]
    key: str = ""


class _Written(msgspec.Struct):
    """`key` names what the file was made from. Both are empty where that isn't known."""

    key: str = ""
    sha256: str = ""


def _hash_of(path: Path) -> str:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


class OwnFiles:
    """Each `purpose` has a list of its own, so that a site and an export can share a folder."""

    def __init__(self, folder: Path, purpose: str) -> None:
        if folder.is_file():
            raise PitbookError(f"{folder} is a file. Name a folder.")
        self._folder, self._list = folder, folder / f".pitbook-{purpose}.json"
        self.is_new, self._written = not self._list.exists(), self._read_list()

    def has(self, name: str) -> bool:
        return name in self._written

    def is_current(self, name: str, key: str) -> bool:
        return self._written.get(name) == _Written(key, _hash_of(self._folder / name))

    def is_intact(self) -> bool:
        return all(self.is_current(name, own.key) for name, own in self._written.items())

    def has_key(self, name: str, key: str) -> bool:
        return self._written.get(name, _Written()).key == key

    def adopt(self, name: str) -> None:
        self._written.setdefault(name, _Written("", _hash_of(self._folder / name)))

    def write(
        self,
        files: Sequence[OwnFile],
        is_outdated: Callable[[str], bool],
        report: Callable[[int, int], None] | None = None,
    ) -> None:
        """Of the listed files that are not among these, those that are outdated go."""
        self._claim([file.name for file in files])
        for done, file in enumerate(files, 1):
            self._write(file)
            if report:
                report(done, len(files))
        for name in filter(is_outdated, self._written.keys() - {file.name for file in files}):
            if self._written.pop(name).sha256 == _hash_of(self._folder / name):
                self._delete(self._folder / name)
        self._save_list()

    def _delete(self, path: Path) -> None:
        """Takes its folder too, if that is then empty."""
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()

    def _claim(self, names: list[str]) -> None:
        """Lists files before they are written, so that an interrupted run can be repeated."""
        for name in names:
            if name not in self._written and (self._folder / name).exists():
                raise PitbookError(
                    f"{self._folder / name} was not written by Pitbook, and would be replaced. "
                    "Move it away, or name another folder."
                )
        disk.make_folder(self._folder)
        self._written = {name: _Written() for name in names} | self._written
        self._save_list()

    def _write(self, file: OwnFile) -> None:
        path = self._folder / file.name
        present = _hash_of(path)
        if file.key and self._written[file.name] == _Written(file.key, present):
            return
        disk.make_folder(path.parent)
        with disk.draft_in(path.parent) as draft:
            file.write(draft)
            self._written[file.name] = _Written(file.key, digest := _hash_of(draft))
            # A file that keeps its date is not uploaded again.
            if digest != present:
                draft.replace(path)

    def _save_list(self) -> None:
        disk.replace_file(self._list, msgspec.json.encode(self._written, order="sorted"))

    def _read_list(self) -> dict[str, _Written]:
        try:
            listed = msgspec.json.decode(self._list.read_bytes(), type=dict[str, _Written])
        except FileNotFoundError:
            return {}
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise PitbookError(f"{self._list} is damaged. Name a new folder.") from error
        folder = self._folder.resolve()
        return {
            name: written
            for name, written in listed.items()
            if (folder / PurePosixPath(name)).resolve().is_relative_to(folder)
        }
