"""What sets one copy of a campaign apart: that it was restored, taken over or handed over.

This is about the copy and not about the campaign, so it is no part of the journal.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from events.errors import PitbookError
from ledger.store.private import Private

FILE = "standing.json"
Kind = Literal["restored", "taken over", "retired"]


class Standing(Struct, frozen=True):
    """`commits` is how long the log was when the backup was made."""

    kind: Kind
    commits: int
    # Whether the new game master has been through the settings of `post`.
    is_set_up: bool = False
    # A takeover stays on record once the copy is in use, since steps of it may be left.
    is_resumed: bool = False


def standing_of(private: Private) -> Standing | None:
    """None for a copy that is simply in use."""
    return next((found for found in private.read(FILE, Standing) if not found.is_resumed), None)


def takeover_of(private: Private) -> Standing | None:
    """None unless this copy came from another game master."""
    return next(
        (found for found in private.read(FILE, Standing) if found.kind == "taken over"), None
    )


def take_into_use(private: Private) -> None:
    takeover = takeover_of(private)
    set_standing(private, replace(takeover, is_resumed=True) if takeover else None)


def set_standing(private: Private, standing: Standing | None) -> None:
    if standing:
        private.write(FILE, [standing])
    else:
        private.remove(FILE)


def require_not_retired(private: Private) -> None:
    standing = standing_of(private)
    if standing and standing.kind == "retired":
        raise PitbookError(
            "This campaign was handed over to another game master, so this copy can only be read."
        ).remedied_by("take_back")
