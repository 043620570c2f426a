"""A round as it stands in the log."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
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
    # The plays that led to it, latest first.
    earlier: Callable[[], Iterable["Play"]] = tuple

    def all(self, sort: type[E] | tuple[type[E], ...]) -> list[E]:
        return cast(list[E], [self.events[index] for index in self.indexes(sort)])

    def indexes(self, sort: type[Event] | tuple[type[Event], ...]) -> list[int]:
        # On msgspec's classes, isinstance is several times slower than this lookup.
        return sorted(chain(*(at for own, at in self._places.items() if issubclass(own, sort))))

    @cached_property
    def _places(self) -> dict[type[Event], list[int]]:
        places = defaultdict(list)
        for place, sort in enumerate(map(type, self.events)):
            places[sort].append(place)
        return places

    def first(self, sort: type[E]) -> E | None:
        return next(iter(self.all(sort)), None)

    def numbered(self) -> Iterator[tuple[int, Event]]:
        return enumerate(self.events, self.first_seq)

    def origin(self, event: Event) -> Event:
        """Where an event's chain of causes begins: as a rule, at an order line."""
        latest = len(self.events)
        # A cause comes before its effect. In a forged log it may not, and could run in a circle.
        while (cause := getattr(event, "cause", None)) is not None and 0 <= cause < latest:
            event, latest = self.events[cause], cause
        return event
