"""Follows the causes of events in Turbo 2000, where a tie is broken by drawing a lot."""

from functools import cached_property

from events.turbo2000.lots import LotDrawn
from projections.core.story import Causes


class CausesWithLots(Causes):
    """The causes of a round's events, where a lot belongs to all of its candidates.

    In a lot, tied candidates roll dice to break their tie. The log gives a lot only one cause,
    which is its winner's.
    """

    def cause(self, index: int) -> int | None:
        """Returns the index of an event's cause, or None if it has none.

        A lot counts as having none. Its logged cause would tie it to its winner alone.
        """
        return None if type(self.events[index]) is LotDrawn else super().cause(index)

    def leading_to(self, index: int) -> set[int]:
        """Returns the indexes of the events that explain the one at `index`.

        For a lot, these are the lot itself and all candidates' rolls, with their causes.
        """
        event = self.events[index]
        if type(event) is not LotDrawn:
            return super().leading_to(index)
        streams = _candidate_streams(event)
        rolls = self.where(lambda roll: getattr(roll, "stream", None) in streams)
        return self.with_causes(rolls) | {index}

    def lots_among(self, chosen: set[int]) -> set[int]:
        """Returns the indexes of the lots in which one of the chosen events was a die roll."""
        lots: set[int] = set()
        for index in chosen:
            if stream := getattr(self.events[index], "stream", None):
                lots.update(self._lots_by_stream.get(stream, ()))
        return lots

    @cached_property
    def _lots_by_stream(self) -> dict[str, list[int]]:
        """Returns, for each stream of dice, the indexes of the lots that were rolled from it."""
        lots: dict[str, list[int]] = {}
        for index, event in enumerate(self.events):
            if type(event) is LotDrawn:
                for stream in _candidate_streams(event):
                    lots.setdefault(stream, []).append(index)
        return lots


def _candidate_streams(lot: LotDrawn) -> set[str]:
    """Returns the name of each candidate's stream of dice, from which he rolled in this lot."""
    return {f"{lot.lot}/{candidate}" for candidate in lot.candidates}
