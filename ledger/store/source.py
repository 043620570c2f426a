"""Where commits are read from. All reading, the audit included, needs no more than this."""

import io
import os
import re
from typing import Protocol

from ledger.store.commits import file_name
from ledger.store.folder import Folder
from ledger.store.unzipping import require_sizes, unzipped
from projections.core.wording.errors import error_for

# A file's size, times and inode. While they stay the same, a commit needn't be hashed again.
Stamp = tuple[int, ...]

MAX_ZIPPED_LOG_BYTES = 250_000_000
# Safari unpacks a download, and packing it again can add a folder.
_IN_LOG = re.compile(r"(?:(?!__MACOSX)[^/]+/)?log/[^/]+")


class CommitSource(Protocol):
    """The files of a log, wherever they lie."""

    @property
    def place(self) -> str:
        """Returns what a message calls this log, such as the path of its folder."""

    def file_names(self) -> list[str]: ...

    def stamp(self, number: int) -> Stamp: ...

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes:
        """Returns bytes of a commit's file. If it is missing, raises `OSError` or `KeyError`."""


class LogFolder:
    """The log/ of a campaign's folder.

    It uses `os` with plain strings, and not `pathlib`. A league has thousands of commits, and
    making a Path for each would take longer than the calls to the system.
    """

    def __init__(self, folder: Folder) -> None:
        self.place = str(folder.root.absolute())
        self._log = folder.log
        self._prefix = f"{folder.log}{os.sep}"

    def file_names(self) -> list[str]:
        try:
            return os.listdir(self._log)  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []

    def stamp(self, number: int) -> Stamp:
        """Returns the size, times and inode of a commit's file, which show if it has changed."""
        status = os.stat(self._prefix + file_name(number))  # noqa: PTH116
        # The cache cannot hold the larger inode numbers that some file systems have.
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino % 2**63

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes:
        with open(self._prefix + file_name(number), "rb") as file:  # noqa: PTH123
            file.seek(start)
            return file.read(length)


class ZippedLog:
    """The log/ in a site's log.zip, or in a backup.

    Raises one of backup.py's `BROKEN_ZIP` if the data is no sound archive.
    """

    def __init__(self, place: str, data: bytes) -> None:
        import zipfile

        self.place = place
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                member for member in archive.infolist() if _IN_LOG.fullmatch(member.filename)
            ]
            require_sizes(members, MAX_ZIPPED_LOG_BYTES, place)
            self._files: dict[str, bytes] = {}
            for member in members:
                name = member.filename.rpartition("/")[2]
                self._files[name] = unzipped(archive, member)
        # Of two files with one name, another program might show the one that we did not check.
        if len(self._files) < len(members):
            raise error_for("store.same_name", place=place)

    def file_names(self) -> list[str]:
        return list(self._files)

    def stamp(self, number: int) -> Stamp:
        """Returns an empty stamp, since a file in memory cannot change."""
        return ()

    def read(self, number: int, start: int = 0, length: int = -1) -> bytes:
        data = self._files[file_name(number)]
        return data[start:] if length < 0 else data[start : start + length]
