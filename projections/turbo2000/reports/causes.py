"""Causes in a round that has lots."""

from functools import cached_property

from events.turbo2000.lots import LotDrawn
from projections.core.story import Causes


class CausesWithLots(Causes):
    """A lot belongs to all of its candidates, and not to its winner alone."""

    def cause(self, index: int) -> int | None:
        return None if type(self.events[index]) is LotDrawn else super().cause(index)

    def leading_to(self, index: int) -> set[int]:
        if type(lot := self.events[index]) is not LotDrawn:
            return super().leading_to(index)
        streams = {f"{lot.lot}/{name}" for name in lot.candidates}
        tickets = self.where(lambda event: getattr(event, "stream", None) in streams)
        return self.with_causes(tickets) | {index}

    def lots_among(self, chosen: set[int]) -> set[int]:
        """The lots that one of these events had a ticket in."""
        streams = {getattr(self.events[index], "stream", None) for index in chosen}
        return {index for stream in streams for index in self._lots.get(stream, ())}

    @cached_property
    def _lots(self) -> dict[str | None, list[int]]:
        """By the stream of a ticket."""
        lots: dict[str | None, list[int]] = {}
        for index, lot in enumerate(self.events):
            if type(lot) is LotDrawn:
                for name in lot.candidates:
                    lots.setdefault(f"{lot.lot}/{name}", []).append(index)
        return lots
