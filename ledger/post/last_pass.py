"""How the last pass went, for `status`. Nothing else goes by it, so it is not in the journal."""

from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from events.errors import PitbookError
from ledger.store import disk
from ledger.store.folder import Folder
from ledger.store.private import Private, encoded

FILE = "post/last-pass.json"


class LastPass(Struct, frozen=True, kw_only=True, omit_defaults=True):
    time: datetime | None = None
    last_fetch: datetime | None = None
    # Since when the mailbox has been out of reach.
    failing_since: datetime | None = None
    faults: tuple[str, ...] = ()
    held: str | None = None


def read_last_pass(folder: Folder) -> LastPass:
    with suppress(PitbookError):
        return next(iter(Private(folder.private).read(FILE, LastPass)), LastPass())
    return LastPass()


def write_last_pass(folder: Folder, last_pass: LastPass) -> None:
    """The caller holds the lock of the passes. A full disk must not hide the pass's own fault."""
    path = folder.private / FILE
    with suppress(OSError):
        disk.sweep(path.parent)
        disk.replace_file(path, encoded([last_pass]), disk.OWNER_ONLY, durable=False)
