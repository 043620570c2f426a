"""What the audit must know of a game whose rounds are single actions, as at a table."""

from abc import abstractmethod
from collections.abc import Sequence

from events.base import Event
from ledger.core.game import Game
from projections.core.fold import S
from projections.core.plays import Play


class ActionGame(Game[S]):
    """A game whose rounds are single actions.

    Only in such a game can a round be undone, and can new rounds share one commit.
    """

    @abstractmethod
    def is_idle(self, before: S, events: Sequence[Event], after: S) -> bool:
        """Tells whether an action has changed nothing, except that the next one gets new dice."""

    @abstractmethod
    def could_be_idle(self, before: S, events: Sequence[Event]) -> bool:
        """Returns False if an action is surely not idle. Unlike `is_idle`, it needs no `after`."""

    @abstractmethod
    def action_as_typed(self, play: Play) -> str:
        """Returns the action's text, which an undo quotes."""

    @abstractmethod
    def faces_typed(self, play: Play) -> int:
        """Counts the dice that were rolled by hand, and typed with the action."""
