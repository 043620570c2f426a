"""cache/: things that can be computed again. Whatever goes wrong here costs only time."""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from ledger.store import disk

_ROOT = Path(__file__).parents[2]
CACHED_CODE = (
    *("events/*.py", "events/*/*.py", "ledger/store/*.py", "ledger/core/history.py"),
    *("projections/core/*.py", "projections/*/state.py", "projections/*/state/*.py"),
    *("projections/warehouse/*.py", "projections/*/sql/views.*"),
)
_SOURCES = (".py", ".sql", ".toml", ".html", ".css", ".js")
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
    found = (path for pattern in patterns for path in _ROOT.glob(pattern))
    return sorted(path for path in found if path.suffix in _SOURCES)


class Cache:
    """Without a folder, it holds nothing: that is how an audit reads."""

    def __init__(self, root: Path | None) -> None:
        self._root = root

    def get(self, key: str) -> bytes | None:
        if self._root is None:
            return None
        try:
            stored = (self._root / program_version() / key).read_bytes()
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
        own = self._root / program_version()
        try:
            if not own.is_dir():
                self._root.mkdir(exist_ok=True)
                for outdated in self._root.glob("[0-9a-f]" * len(own.name)):
                    if outdated != own:
                        shutil.rmtree(outdated, ignore_errors=True)
                own.mkdir(exist_ok=True)
        except OSError:
            return None
        return own


NO_CACHE = Cache(None)


def _checksum(key: str, data: bytes) -> bytes:
    digest = hashlib.sha256(f"{program_version()} {key}\n".encode())
    digest.update(data)
    return digest.digest()
