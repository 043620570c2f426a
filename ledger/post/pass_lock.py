"""The lock that lets only one pass run at a time. It is not the writers' lock."""

from collections.abc import Iterator
from contextlib import contextmanager

import filelock

from events.errors import PitbookError
from ledger.store import disk
from ledger.store.folder import LOCK_WAIT_SECONDS, Folder, writing
from projections.hosting.wording import ENGLISH


class PassUnderWayError(PitbookError):
    """Another pass has the lock."""


@contextmanager
def no_other_pass(folder: Folder, wait_seconds: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
    """Holds the lock of the passes. Raises if another pass keeps it for over `wait_seconds`."""
    folder.require_private()
    lock_file = folder.private / "post" / "lock"
    with writing(folder):
        disk.make_folder(lock_file.parent, 0o700)
        try:
            lock = filelock.FileLock(lock_file).acquire(timeout=wait_seconds)
        except filelock.Timeout as error:
            raise ENGLISH.refusal("post.under_way", PassUnderWayError) from error
        with lock:
            yield
