"""The `expecting` blocks that are open on a campaign."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledger.campaign.expectation import Expectation

_BLOCKS_OF_THREAD: "ContextVar[tuple[tuple[OpenBlocks, Expectation], ...]]" = ContextVar(
    "blocks_of_thread", default=()
)


class OpenBlocks:
    """The blocks of one `Campaign` object. Threads that share the object each see their own."""

    @contextmanager
    def block(self, expectation: "Expectation") -> Iterator[None]:
        expectation.require_met()
        outer_blocks = _BLOCKS_OF_THREAD.set((*_BLOCKS_OF_THREAD.get(), (self, expectation)))
        try:
            yield
        finally:
            _BLOCKS_OF_THREAD.reset(outer_blocks)

    def require_met(self) -> None:
        """Raises `CampaignChangedError` if the campaign is not as every block expects it."""
        for expectation in self._expectations():
            expectation.require_met()

    @contextmanager
    def checked_write(self) -> Iterator[None]:
        """Checks a write before it begins, and then keeps it from counting as a change.

        The caller holds the writers' lock.
        """
        self.require_met()
        try:
            yield
        finally:
            for expectation in self._expectations():
                expectation.accept_own_write()

    def _expectations(self) -> "list[Expectation]":
        return [expectation for owner, expectation in _BLOCKS_OF_THREAD.get() if owner is self]
