"""A round while it is being decided."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, Generic, TypeVar

from events.base import MAX_INTEGER, Event
from events.common import DieRolled, LotDrawn, MoneyPaid
from events.errors import IntegrityError, PitbookError
from ledger.dice import Dice
from projections.state.fold import Fold, S

T = TypeVar("T")
E = TypeVar("E", bound=Event)


class Proceedings(Generic[S]):
    """The events so far, and the state that they lead to.

    Rules read `state` and never change it: they `record` an event, and the fold that later reads
    the log applies it. So a round cannot do anything that its events don't say.
    """

    def __init__(self, fold: Fold[S], state: S, inputs: Iterable[Event], dice: Dice) -> None:
        self.state = state
        self.dice = dice
        self.events: list[Event] = []
        self._recorder_for = fold.recorders.get
        self._tickets: dict[str, list[int]] = {}
        for event in inputs:
            self.record(event)
        self._inputs: dict[type[Event], list[tuple[int, Any]]] = {}
        for index, event in enumerate(self.events):
            self._inputs.setdefault(type(event), []).append((index, event))

    def given(self, sort: type[E]) -> list[tuple[int, E]]:
        """The inputs of one sort, each with its index."""
        groups = (group for own, group in self._inputs.items() if issubclass(own, sort))
        return sorted(chain.from_iterable(groups), key=itemgetter(0))

    def record(self, event: Event) -> int:
        """Adds an event and returns its index, which later events give as their cause."""
        if (recorder := self._recorder_for(type(event))) is not None:
            recorder(self.state, event)
        self.events.append(event)
        return len(self.events) - 1

    @property
    def latest(self) -> int:
        return len(self.events) - 1

    def pay(
        self,
        payer: str,
        payee: str,
        amount: int,
        reason: str,
        rule: str,
        cause: int | None = None,
        subject: str = "",
    ) -> None:
        if not 0 <= amount <= MAX_INTEGER:
            raise IntegrityError(f"{payer} would pay {amount} ({reason}), which no log can hold")
        if amount:
            self.record(MoneyPaid(payer, payee, amount, reason, subject, rule=rule, cause=cause))

    def roll(self, stream: str, sides: int, rule: str, cause: int | None) -> int:
        n, face, source = self.dice.roll(stream, sides)
        if face >= sides:
            raise PitbookError(f"The dice for {stream} show 0 to {sides - 1}, not {face}.")
        self.events.append(DieRolled(stream, n, sides, face, source, rule=rule, cause=cause))
        return face

    def by_lot(
        self,
        items: Iterable[T],
        *,
        merit: Callable[[T], int],
        candidate: Callable[[T], str],
        cause: Callable[[T], int],
        lot: str,
        sides: int,
        rule: str,
    ) -> Iterator[T]:
        """Items by falling merit, and ties by lot. One candidate's items keep their order.

        A lot is drawn only once the caller asks for an item that takes part in it.
        """
        for _, group in groupby(sorted(items, key=merit, reverse=True), merit):
            tied: dict[str, list[T]] = {}
            for item in group:
                tied.setdefault(candidate(item), []).append(item)
            causes = {name: cause(own[0]) for name, own in tied.items()}
            for name in self._draw(lot, causes, sides, rule) if len(tied) > 1 else tied:
                yield from tied[name]

    def _draw(self, lot: str, causes: dict[str, int], sides: int, rule: str) -> list[str]:
        """Compares tickets roll by roll. A candidate keeps its ticket throughout the round."""
        tickets = {name: self._tickets.setdefault(f"{lot}/{name}", []) for name in causes}
        undecided, depth = list(causes), 0
        while undecided:
            depth += 1
            for name in undecided:
                if len(tickets[name]) < depth:
                    tickets[name].append(self.roll(f"{lot}/{name}", sides, rule, causes[name]))
            alike = Counter(tuple(tickets[name][:depth]) for name in undecided)
            undecided = [name for name in undecided if alike[tuple(tickets[name][:depth])] > 1]
        order = sorted(tickets, key=tickets.__getitem__, reverse=True)
        shown = tuple(" ".join(map(str, tickets[name])) for name in order)
        self.record(LotDrawn(lot, tuple(order), shown, rule=rule, cause=causes[order[0]]))
        return order
