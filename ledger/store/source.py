"""Where commits are read from. All reading, the audit included, needs no more than this."""

import io
import os
import re
from typing import Protocol

from events.errors import PitbookError
from ledger.store.commits import file_name
from ledger.store.folder import Folder
from ledger.store.unzipping import require_sizes, unzipped

# While it stays the same, a commit needn't be hashed again.
Stamp = tuple[int, ...]

MAX_ZIPPED_LOG_BYTES = 250_000_000
# Safari unpacks a download, and packing it again can add a folder.
_IN_LOG = re.compile(r"(?:(?!__MACOSX)[^/]+/)?log/[^/]+")


class CommitSource(Protocol):
    @property
    def place(self) -> str:
        """What to call it in a message."""

    def file_names(self) -> list[str]: ...

    def stamp(self, number: int) -> Stamp: ...

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes: ...


class LogFolder:
    """The log/ of a campaign's folder.

    A league has thousands of commits, and making a Path takes longer than asking the system.
    """

    def __init__(self, folder: Folder) -> None:
        self.place, self._log = str(folder.root.absolute()), folder.log
        self._prefix = f"{folder.log}{os.sep}"

    def file_names(self) -> list[str]:
        try:
            return os.listdir(self._log)  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []

    def stamp(self, number: int) -> Stamp:
        status = os.stat(self._prefix + file_name(number))  # noqa: PTH116
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino % 2**63

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes:
        with open(self._prefix + file_name(number), "rb") as file:  # noqa: PTH123
            file.seek(start)
            return file.read(length)


class ZippedLog:
    """A site's log.zip, or a backup. Raises one of `BROKEN_ZIP` if it is no sound archive."""

    def __init__(self, place: str, data: bytes) -> None:
        import zipfile

        self.place = place
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [m for m in archive.infolist() if _IN_LOG.fullmatch(m.filename)]
            require_sizes(members, MAX_ZIPPED_LOG_BYTES, place)
            self._files = {m.filename.rpartition("/")[2]: unzipped(archive, m) for m in members}
        # Another reader could take the other one.
        if len(self._files) < len(members):
            raise PitbookError(f"{place} holds two files of the same name in log/.")

    def file_names(self) -> list[str]:
        return list(self._files)

    def stamp(self, number: int) -> Stamp:
        return ()

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes:
        return self._files[file_name(number)][start : None if length < 0 else start + length]
