"""Causes in a round that has lots."""

from functools import cached_property

from events.turbo2000.lots import LotDrawn
from projections.core.story import Causes


class CausesWithLots(Causes):
    """The causes of a round's events, where a lot belongs to all of its candidates.

    The log gives a lot only one cause, which is its winner's.
    """

    def cause(self, index: int) -> int | None:
        return None if type(self.events[index]) is LotDrawn else super().cause(index)

    def leading_to(self, index: int) -> set[int]:
        """Returns the events that explain this one. For a lot, these are all candidates' rolls."""
        event = self.events[index]
        if type(event) is not LotDrawn:
            return super().leading_to(index)
        streams = _ticket_streams(event)
        rolls = self.where(lambda roll: getattr(roll, "stream", None) in streams)
        return self.with_causes(rolls) | {index}

    def lots_among(self, chosen: set[int]) -> set[int]:
        """Returns the lots for which one of the chosen events was a roll."""
        lots: set[int] = set()
        for index in chosen:
            if stream := getattr(self.events[index], "stream", None):
                lots.update(self._lots_by_stream.get(stream, ()))
        return lots

    @cached_property
    def _lots_by_stream(self) -> dict[str, list[int]]:
        lots: dict[str, list[int]] = {}
        for index, event in enumerate(self.events):
            if type(event) is LotDrawn:
                for stream in _ticket_streams(event):
                    lots.setdefault(stream, []).append(index)
        return lots


def _ticket_streams(lot: LotDrawn) -> set[str]:
    """Returns the names of the streams of dice from which the candidates rolled their tickets."""
    return {f"{lot.lot}/{candidate}" for candidate in lot.candidates}
