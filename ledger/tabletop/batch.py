"""Actions that are decided one after another, and stored only once all of them were legal."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from events.base import Event
from events.codec import encode
from events.common import LastingAnnouncement, Retracted
from events.errors import IllegalActionError
from events.tabletop import Action
from ledger.core.play import require_sums
from ledger.core.round_in_play import RoundInPlay
from ledger.core.seeding import play_seeded, promised_master_seed
from ledger.core.writer import Writer
from ledger.tabletop.read_back import as_typed
from projections.tabletop.state import T


class DecidedRound(NamedTuple, Generic[T]):
    round: str
    events: Sequence[Event]
    before: T
    after: T
    retracts: str


class ActionBatch(Generic[T]):
    def __init__(self, writer: Writer[T], state: T) -> None:
        """`state` is the latest, or that after an amendment which will be stored first."""
        self._writer, history = writer, writer.history
        self.history, self.game = history, history.game
        self.state = state
        self._master_seed = promised_master_seed(writer, state.open_round)
        self._decided: list[DecidedRound[T]] = []
        self._undoable: list[DecidedRound[T]] = []
        self._undoable_in_log = history.undoable(history.last)

    def decide(
        self, inputs: Sequence[Event], state: T | None = None, undone: str = ""
    ) -> RoundInPlay[T]:
        """What the open round would yield."""
        label, before = self.state.open_round, state or self.state
        played = play_seeded(self.history, before, label, self._master_seed, inputs, undone=undone)
        require_sums(self.game, before, played)
        return played

    def play(self, actions: Sequence[Action]) -> DecidedRound[T]:
        """One that changes nothing gets no round: it would give the next action other dice."""
        played = self.decide(actions)
        if self.game.is_idle(self.state, played.events, played.state):
            return DecidedRound("", played.events, self.state, self.state, "")
        self._undoable.append(self._add(played))
        return self._undoable[-1]

    def undo(self) -> DecidedRound[T]:
        if self._undoable:
            label, events, before, *_ = self._undoable.pop()
        elif (ref := self._undoable_in_log) and ref.after:
            label, events = ref.round, self.history.play(ref).events
            before = self.history.state_after(ref.after)
            self._undoable_in_log = self.history.undoable(ref.after)
        else:
            raise IllegalActionError("", "nothing_to_undo")
        now = self.state.open_round
        for event in (*self.history.carried(label, now), *self.history.announcements(now)):
            if isinstance(event, LastingAnnouncement) and not self.game.can_announce(before, event):
                raise IllegalActionError("", "announced_since")
        return self._add(self.decide([Retracted(label, as_typed(events))], before, label), label)

    def _add(self, played: RoundInPlay[T], retracts: str = "") -> DecidedRound[T]:
        decided = DecidedRound(
            self.state.open_round, played.events, self.state, played.state, retracts
        )
        self._decided.append(decided)
        self.state = played.state
        return decided

    def store(self) -> None:
        """In one commit, so that not even a crash can leave a part."""
        if decided := self._decided:
            rounds = {own.round: encode(own.events) for own in decided}
            retracts = {own.round: own.retracts for own in decided if own.retracts}
            self._writer.append(self.game, rounds, self.state, retracts)
