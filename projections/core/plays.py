"""A round as it stands in the log."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

from events.base import Event

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class Play:
    """One play of one round. `first_seq` is its first event's number in the whole log."""

    round: str
    edition: int
    commit: int
    seal: str
    first_seq: int
    events: Sequence[Event]
    # This yields the plays that led to this one, latest first. The default, `tuple()`, has none.
    earlier: Callable[[], Iterable["Play"]] = tuple

    def all(self, event_type: type[E] | tuple[type[E], ...]) -> list[E]:
        """Returns the events of this type or these types, in their order."""
        return cast(list[E], [self.events[index] for index in self.indexes(event_type)])

    def indexes(self, event_type: type[Event] | tuple[type[Event], ...]) -> list[int]:
        """Returns the indexes in `events` of the events of this type or these types, in order."""
        # On msgspec's classes, isinstance is several times slower than this lookup.
        indexes = []
        for logged_type, indexes_of_type in self._indexes_by_type.items():
            if issubclass(logged_type, event_type):
                indexes += indexes_of_type
        return sorted(indexes)

    @cached_property
    def _indexes_by_type(self) -> dict[type[Event], list[int]]:
        indexes = defaultdict(list)
        for index, event_type in enumerate(map(type, self.events)):
            indexes[event_type].append(index)
        return indexes

    def first(self, event_type: type[E]) -> E | None:
        """Returns the first event of this type, or None if there is none."""
        events = self.all(event_type)
        return events[0] if events else None

    def numbered(self) -> Iterator[tuple[int, Event]]:
        """Yields each event with its `seq`, which is its number in the whole log."""
        return enumerate(self.events, self.first_seq)

    def origin(self, event: Event) -> Event:
        """Returns the event that begins this event's chain of causes: usually an order line."""
        index = len(self.events)
        while True:
            cause: int | None = getattr(event, "cause", None)
            # A cause comes before its effect. In a forged log it may not, and could run in circles.
            if cause is None or not 0 <= cause < index:
                return event
            index = cause
            event = self.events[index]
