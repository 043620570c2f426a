"""What all records of the journal have in common."""

from datetime import UTC, datetime
from typing import NamedTuple, Self

from msgspec import Struct

# It stands for a time before anything that a campaign has seen.
LONG_AGO = datetime(1990, 1, 1, tzinfo=UTC)


class Record(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """One thing that happened at the order desk. Later releases must go on reading it."""

    def without(self, address: str) -> Self:
        """Returns the record without what it says of the person at that mail address."""
        return self


class Written(NamedTuple):
    """When a record was written, and into which of the journal's files."""

    time: datetime
    file: int
