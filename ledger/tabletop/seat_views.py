"""What a game with secret orders shows of its seats. `seats.py` decides who may see what."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic

from events.tabletop import Action
from projections.core.wording import Wording
from projections.tabletop.state import T


class SeatViews(ABC, Generic[T]):
    @abstractmethod
    def players(self, state: T) -> dict[str, dict[str, Any]]:
        """Returns, by name, what everybody may know of each player of the latest match."""

    @abstractmethod
    def table(self, state: T, say: Wording) -> dict[str, Any]:
        """Returns what everybody may know of the table, such as its board."""

    @abstractmethod
    def pad(self, state: T, orders: Mapping[str, Action | None], say: Wording) -> dict[str, Any]:
        """Returns what a player can order. `orders` has his keys, each with its waiting order."""
