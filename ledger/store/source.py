"""Where commits are read from. All reading, the audit included, needs no more than this."""

import os
from typing import Protocol

from ledger.store.commits import file_name
from ledger.store.folder import Folder

# While it stays the same, a commit needn't be hashed again.
Stamp = tuple[int, ...]


class CommitSource(Protocol):
    @property
    def place(self) -> str:
        """What to call it in a message."""

    def file_names(self) -> list[str]: ...

    def stamp(self, number: int) -> Stamp: ...

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes: ...


class LogFolder:
    """The log/ of a campaign's folder."""

    def __init__(self, folder: Folder) -> None:
        self.place, self._log = str(folder.root.absolute()), folder.log
        self._prefix = f"{folder.log}{os.sep}"

    def file_names(self) -> list[str]:
        try:
            with os.scandir(self._log) as files:
                return [file.name for file in files]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def stamp(self, number: int) -> Stamp:
        # A league has thousands of commits, and making a Path takes longer than the stat.
        status = os.stat(self._prefix + file_name(number))  # noqa: PTH116
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino % 2**63

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes:
        with (self._log / file_name(number)).open("rb") as file:
            file.seek(start)
            return file.read(length)
