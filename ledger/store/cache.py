"""cache/: things that can be computed again. Whatever goes wrong here costs only time."""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from ledger.store import disk

SOURCE_ROOT = Path(__file__).parents[2]
CACHED_CODE = (
    *("events/*.py", "events/*/*.py", "ledger/store/*.py", "ledger/core/history.py"),
    *("projections/core/*.py", "projections/*/state.py", "projections/*/state/*.py"),
    *("projections/warehouse/*.py", "projections/*/sql/views.*"),
    *("ledger/journal/*.py", "ledger/*/desk/records.py", "ledger/*/desk/state.py"),
)
_SOURCES = (".py", ".sql", ".toml", ".html", ".css", ".js")
_MARK, _NAME_LENGTH = "made-here", 16
_CHECKSUM = hashlib.sha256().digest_size


@cache
def program_version() -> str:
    """A hash of the code whose results are cached. Two installs from git may share a number."""
    return hash_of_sources(*CACHED_CODE)


def hash_of_sources(*patterns: str) -> str:
    digest = hashlib.sha256()
    for path in sources(*patterns):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def sources(*patterns: str) -> list[Path]:
    found = (path for pattern in patterns for path in SOURCE_ROOT.glob(pattern))
    return sorted(path for path in found if path.suffix in _SOURCES)


class Cache:
    """Without a folder, it holds nothing: that is how an audit reads.

    A cache that came with a copy of the campaign could say anything. So its part is named for the
    inode and times of a mark, which no copy or archive keeps.
    """

    def __init__(self, root: Path | None) -> None:
        self._root = root

    def get(self, key: str) -> bytes | None:
        try:
            stored = (self._own_part(self._root) / key).read_bytes() if self._root else b""
        except OSError:
            return None
        data = stored[_CHECKSUM:]
        return data if stored[:_CHECKSUM] == _checksum(key, data) else None

    def put(self, key: str, data: bytes) -> None:
        if folder := self.folder():
            with suppress(OSError):
                disk.replace_file(folder / key, _checksum(key, data) + data, durable=False)

    def folder(self) -> Path | None:
        """This program's part of the cache, if there can be one."""
        if self._root is None:
            return None
        try:
            if not (self._root / _MARK).exists():
                self._root.mkdir(exist_ok=True)
                with suppress(FileExistsError):
                    (self._root / _MARK).touch(exist_ok=False)
            if not (own := self._own_part(self._root)).is_dir():
                self._remove_parts(self._root, but=own)
                own.mkdir(exist_ok=True)
        except OSError:
            return None
        return own

    def discard(self) -> bool:
        """False if something is left that would still be read."""
        if self._root is None:
            return True
        self._remove_parts(self._root)
        with suppress(OSError):
            (self._root / _MARK).unlink()
        try:
            return not self._own_part(self._root).exists()
        except OSError:
            return True

    @staticmethod
    def _own_part(root: Path) -> Path:
        mark = (root / _MARK).lstat()
        identity = f"{program_version()} {mark.st_ino} {mark.st_ctime_ns} {mark.st_mtime_ns}"
        return root / hashlib.sha256(identity.encode()).hexdigest()[:_NAME_LENGTH]

    @staticmethod
    def _remove_parts(root: Path, but: Path | None = None) -> None:
        for part in root.glob("[0-9a-f]" * _NAME_LENGTH):
            if part != but:
                shutil.rmtree(part, ignore_errors=True)


NO_CACHE = Cache(None)


def _checksum(key: str, data: bytes) -> bytes:
    digest = hashlib.sha256(f"{program_version()} {key}\n".encode())
    digest.update(data)
    return digest.digest()
