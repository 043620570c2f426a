"""What sets one copy of a campaign apart: that it was restored, taken over or handed over.

This is about the copy and not about the campaign, so it is no part of the journal.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ledger.store.private import Private
from projections.core.wording.errors import error_for

FILE = "standing.json"
Kind = Literal["restored", "taken over", "retired"]


class Standing(Struct, frozen=True):
    """How this copy came to be, or that it was handed over and so is retired."""

    kind: Kind
    # How long the log was when the backup was made.
    commits: int
    # Whether the new game master has been through the settings of `post`.
    is_set_up: bool = False
    # A takeover stays on record once the copy is in use, since steps of it may be left.
    is_resumed: bool = False


def standing_of(private: Private) -> Standing | None:
    """Returns this copy's mark as restored, taken over or retired, or None if it is in use."""
    for standing in private.read(FILE, Standing):
        if not standing.is_resumed:
            return standing
    return None


def takeover_of(private: Private) -> Standing | None:
    """Returns the takeover by which this copy came from another game master, if it did."""
    for standing in private.read(FILE, Standing):
        if standing.kind == "taken over":
            return standing
    return None


def take_into_use(private: Private) -> None:
    """Takes off this copy's mark as restored, taken over or retired.

    The record of a takeover is kept and marked as resumed, since the new game master may have steps
    left to do.
    """
    takeover = takeover_of(private)
    set_standing(private, replace(takeover, is_resumed=True) if takeover else None)


def set_standing(private: Private, standing: Standing | None) -> None:
    """Stores this copy's standing. None removes it."""
    if standing:
        private.write(FILE, [standing])
    else:
        private.remove(FILE)


def require_not_retired(private: Private) -> None:
    standing = standing_of(private)
    if standing and standing.kind == "retired":
        raise error_for("store.handed_over").remedied_by("take_back")
