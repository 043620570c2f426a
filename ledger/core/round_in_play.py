"""A round while it is being decided."""

from collections.abc import Iterable
from itertools import chain
from operator import itemgetter
from typing import Any, Generic, TypeVar

from events.base import Event
from ledger.core.dice import Dice
from ledger.core.steps import Replacements
from projections.core.fold import Fold, S

E = TypeVar("E", bound=Event)


class RoundInPlay(Generic[S]):
    """The events so far, and the state that they lead to.

    Rules read `state` and never change it: they `record` an event, and the fold that later reads
    the log applies it. So a round cannot do anything that its events don't say.
    """

    def __init__(
        self,
        fold: Fold[S],
        state: S,
        inputs: Iterable[Event],
        dice: Dice,
        replacements: Replacements,
    ) -> None:
        self.state = state
        self.dice = dice
        self.replacements = replacements
        self.events: list[Event] = []
        self._recorder_for = fold.recorders.get
        for event in inputs:
            self.record(event)
        self._inputs: dict[type[Event], list[tuple[int, Any]]] = {}
        for index, event in enumerate(self.events):
            self._inputs.setdefault(type(event), []).append((index, event))

    def given(self, sort: type[E]) -> list[tuple[int, E]]:
        """Returns the round's inputs of a type or its subtypes, in order, each with its index."""
        groups = (group for kind, group in self._inputs.items() if issubclass(kind, sort))
        return sorted(chain.from_iterable(groups), key=itemgetter(0))

    def record(self, event: Event) -> int:
        """Adds an event and returns its index, which later events give as their cause."""
        if (recorder := self._recorder_for(type(event))) is not None:
            recorder(self.state, event)
        self.events.append(event)
        return len(self.events) - 1

    @property
    def latest(self) -> int:
        """The index of the event that was recorded last."""
        return len(self.events) - 1
