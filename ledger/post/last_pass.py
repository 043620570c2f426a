"""How the last pass went, for `status`. That is about this copy only, so the journal lacks it."""

from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from events.errors import PitbookError
from ledger.store import disk
from ledger.store.folder import Folder
from ledger.store.private import Private, encoded
from projections.hosting.messages import Message, untranslated

FILE = "post/last-pass.json"


class LastPass(Struct, frozen=True, kw_only=True, omit_defaults=True):
    time: datetime | None = None
    # When the mailbox was last read to its end, and since when it has been out of reach.
    last_fetch: datetime | None = None
    failing_since: datetime | None = None
    fault_messages: tuple[Message, ...] = ()
    # Why a round that was due was not played, and which round that is.
    held_message: Message | None = None
    held_round: str | None = None
    # An earlier release wrote sentences instead of messages. `read_last_pass` converts them.
    faults: tuple[str, ...] = ()
    held: str | None = None


def read_last_pass(folder: Folder) -> LastPass:
    """Returns the record of the last pass. It is blank if the file is missing or damaged."""
    with suppress(PitbookError):
        if records := Private(folder.private).read(FILE, LastPass):
            return _with_messages(records[0])
    return LastPass()


def _with_messages(record: LastPass) -> LastPass:
    """Returns the record with a message in place of each sentence of an earlier release."""
    if record.faults:
        messages = tuple(untranslated(fault) for fault in record.faults)
        record = replace(record, fault_messages=messages, faults=())
    if record.held:
        record = replace(record, held_message=untranslated(record.held), held=None)
    return record


def write_last_pass(folder: Folder, last_pass: LastPass) -> None:
    """Replaces the record of the last pass. The caller must be within `no_other_pass`.

    It never raises. If the disk is full, that error must not hide the one that the pass itself has
    met.
    """
    path = folder.private / FILE
    with suppress(OSError):
        disk.sweep(path.parent)
        disk.replace_file(path, encoded([last_pass]), disk.OWNER_ONLY, durable=False)
