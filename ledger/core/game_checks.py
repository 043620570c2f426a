"""What the audit must know of a game, beyond deciding its rounds again."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, NamedTuple

from projections.core.fold import S

if TYPE_CHECKING:
    from events.base import Event
    from projections.core.plays import Play


class Discrepancy(NamedTuple):
    """Something that is not as it should be, at the event with index `at` in its round."""

    at: int
    what: str
    expected: object
    found: object


class GameChecks(ABC, Generic[S]):
    """A game's checks of logged inputs. What follows from the inputs is checked by the rules."""

    # The events that a setup can state.
    opening_events: tuple[type[Event], ...]
    # The inputs by which the game master uses his discretion. An audit lists them.
    discretion: tuple[type[Event], ...]

    def opening_faults(self, play: Play) -> Iterable[Discrepancy]:
        """Finds what stands in the opening although no setup could have stated it."""
        return ()

    @abstractmethod
    def input_faults(self, before: S, play: Play, replaced: Play | None) -> Iterable[Discrepancy]:
        """Finds inputs that Pitbook would never log, such as an order that differs from its text.

        `replaced` is the earlier edition of the round, if this play amends one.
        """

    def sheet_hashes(self, play: Play) -> list[str]:
        """Lists the hashes of the play's sheets, which its gazette and its receipts print."""
        return []
