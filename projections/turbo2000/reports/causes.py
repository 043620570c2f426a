"""Causes in a round that has lots."""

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
        return self.where(
            lambda event: (
                type(event) is LotDrawn
                and any(f"{event.lot}/{name}" in streams for name in event.candidates)
            )
        )
