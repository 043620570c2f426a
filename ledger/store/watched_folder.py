"""A campaign's folder that has each of its writers watched."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from ledger.store.folder import Folder


@dataclass(frozen=True)
class WatchedFolder(Folder):
    """A folder that is inside `watch` for as long as it holds the writers' lock.

    So `watch` can refuse any write, and no other writer can come between the two.
    """

    watch: Callable[[], AbstractContextManager[None]]

    @contextmanager
    def locked(self) -> Iterator[None]:
        with super().locked(), self.watch():
            yield


def unwatched(folder: Folder) -> Folder:
    return Folder(folder.root)
