"""Where one play of a round lies in the log."""

from collections.abc import Iterator

import msgspec

from ledger.store.commits import Commit, Span


class PlayRef(msgspec.Struct, eq=False):
    """Points to one play. `after` is the play whose state it started from.

    The announcements between two rounds have a `PlayRef` too, whose `round` is empty.
    """

    round: str
    round_no: int
    edition: int
    commit: Commit
    span: Span
    first_seq: int
    after: "PlayRef | None"

    def __repr__(self) -> str:
        """Names the play alone: showing `after` would bring the whole log with it."""
        return f"<{self.round or 'notice'} in commit {self.commit.number}>"

    @property
    def key(self) -> str:
        """The name under which the cache keeps the state after this play."""
        return f"{self.commit.seal}-{self.span.start}"

    def holds(self, seq: int) -> bool:
        """Tells whether the event with that number belongs to this play."""
        return self.first_seq <= seq < self.first_seq + self.span.events

    def lineage(self) -> Iterator["PlayRef"]:
        """Yields the plays that led to this one, latest first."""
        ref = self.after
        while ref:
            yield ref
            ref = ref.after
