"""private/: what only the game master may see."""

from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from events.errors import PitbookError
from ledger.store import disk
from ledger.store.cache import Cache

T = TypeVar("T")
SEEDS = "seeds.json"
CACHE = "cache"


class _File(msgspec.Struct):
    format: int
    items: msgspec.Raw


def encoded(items: list[Any]) -> bytes:
    """The bytes of a file that `Private.read` can read."""
    return msgspec.json.encode({"format": 1, "items": items}) + b"\n"


class Private:
    """A file is named by its path within private/, like "journal/000012.json"."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # What is computed from private data is private too, so it stays out of cache/.
        self.cache = Cache(root / CACHE)

    def read(self, name: str, sort: type[T]) -> list[T]:
        """Decodes a file's items. A file that is missing has none."""
        path = self.root / name
        try:
            stored = msgspec.json.decode(self.load(name), type=_File)
            if stored.format != 1:
                raise PitbookError(f"{path} was written by a newer Pitbook: please upgrade.")
            return msgspec.json.decode(stored.items, type=list[sort])  # type: ignore[valid-type]
        except FileNotFoundError:
            return []
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            damage = PitbookError(f"{path} is damaged ({error}).")
            raise damage.remedied_by("seed_file" if name == SEEDS else "private_file") from error

    def write(self, name: str, items: list[Any]) -> None:
        self.store(name, encoded(items))

    def load(self, name: str) -> bytes:
        return (self.root / name).read_bytes()

    def has(self, name: str) -> bool:
        try:
            (self.root / name).stat()
        except FileNotFoundError:
            return False
        return True

    def names_in(self, folder: str) -> list[str]:
        """The names of all that lies directly in a folder, sorted."""
        try:
            return sorted(f"{folder}/{path.name}" for path in (self.root / folder).iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []

    def remove(self, name: str) -> None:
        path = self.root / name
        with suppress(FileNotFoundError):
            path.unlink()
            disk.sync_folder(path.parent)

    def remove_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            (self.root / folder).rmdir()

    def store(self, name: str, data: bytes) -> None:
        path = self.root / name
        disk.make_folder(path.parent, 0o700)
        disk.replace_file(path, data, disk.OWNER_ONLY, drafts=self.root)

    def create(self, name: str, data: bytes) -> None:
        """Stores a file that must not be there yet. The caller holds the writers' lock."""
        path = self.root / name
        disk.make_folder(path.parent, 0o700)
        disk.create_file(path, data, drafts=self.root, mode=disk.OWNER_ONLY)

    def keep_in_cache(self, key: str, data: bytes) -> None:
        self.cache.put(key, data)

    def add_master_seed(self, seed: bytes) -> None:
        """Older seeds are kept: if the commit for this one fails, the log still needs them."""
        try:
            older = self.read(SEEDS, str)
        except PitbookError:
            # A new seed is the cure for a damaged file, which is kept in case it can be rescued.
            self.store(f"damaged-{SEEDS}", (self.root / SEEDS).read_bytes())
            older = []
        self.write(SEEDS, [*older, seed.hex()])


class UnsavedPrivate(Private):
    """private/ for a reader or a dry run. Whatever is changed stays in memory."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        # None stands for a file that was removed.
        self.changed: dict[str, bytes | None] = {}

    def load(self, name: str) -> bytes:
        if name not in self.changed:
            return super().load(name)
        data = self.changed[name]
        if data is None:
            raise FileNotFoundError(name)
        return data

    def has(self, name: str) -> bool:
        if name in self.changed:
            return self.changed[name] is not None
        return super().has(name)

    def names_in(self, folder: str) -> list[str]:
        added = {name for name in self.changed if name.rpartition("/")[0] == folder}
        names = added.union(super().names_in(folder))
        return sorted(name for name in names if self.changed.get(name, b"") is not None)

    def remove(self, name: str) -> None:
        self.changed[name] = None

    def remove_if_empty(self, folder: str) -> None:
        pass

    def store(self, name: str, data: bytes) -> None:
        self.changed[name] = data

    def create(self, name: str, data: bytes) -> None:
        self.changed[name] = data

    def keep_in_cache(self, key: str, data: bytes) -> None:
        pass
