"""Decides actions one after another, and stores them only once all of them were legal."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, cast

from events.base import Event
from events.codec import encode
from events.common import LastingAnnouncement, Retracted
from events.errors import IllegalActionError
from events.tabletop import Action
from ledger.core.action_game import ActionGame
from ledger.core.play import play_round, require_sums
from ledger.core.round_in_play import RoundInPlay
from ledger.core.seeding import committer, first_events, promised_master_seed
from ledger.core.writer import Writer
from ledger.tabletop.read_back import as_typed
from projections.tabletop.state import T


class DecidedRound(NamedTuple, Generic[T]):
    """The result of one action, with the state before and after it.

    `round` is empty if the action changed nothing. Such an action is not stored.
    """

    round: str
    events: Sequence[Event]
    before: T
    after: T
    # In an undo, the round that it takes back.
    retracts: str = ""


class _UndoableRound(NamedTuple, Generic[T]):
    round: str
    events: Sequence[Event]
    before: T


class ActionBatch(Generic[T]):
    """Rounds that are decided one after another in memory, until `store` writes them all."""

    def __init__(self, writer: Writer[T], state: T) -> None:
        """Starts an empty batch from `state`.

        That is the log's latest state, or the state after an amendment that the caller commits
        before it stores this batch.
        """
        self.state = state
        self._writer = writer
        self._history = writer.history
        self._game = cast(ActionGame[T], writer.history.game)
        self._master_seed = promised_master_seed(writer, state.open_round)
        self._decided: list[DecidedRound[T]] = []
        self._undoable_in_batch: list[_UndoableRound[T]] = []
        self._undoable_in_log = self._history.undoable(self._history.last)

    def decide(self, inputs: Sequence[Event]) -> RoundInPlay[T]:
        """Returns what the open round would yield with these inputs. The batch stays as it is."""
        return self._decide_from(self.state, inputs)

    def _decide_from(self, before: T, inputs: Sequence[Event], undone: str = "") -> RoundInPlay[T]:
        """Decides the open round from the state `before`, and checks that its sums add up.

        If the round is an undo, `undone` names the round that it takes back.
        """
        label = self.state.open_round
        opening = first_events(self._history, label, self._master_seed, undone=undone)
        played = play_round(self._game, before, [*opening, *inputs], committer(self._master_seed))
        require_sums(self._game, before, played.events, played.state)
        return played

    def play(self, actions: Sequence[Action]) -> DecidedRound[T]:
        """Plays the open round, and adds it to the batch.

        A round that changes nothing is not added, since it would give the next action other dice.
        """
        played = self.decide(actions)
        if self._game.is_idle(self.state, played.events, played.state):
            return DecidedRound("", played.events, self.state, self.state)
        decided = self._add(played)
        self._undoable_in_batch.append(
            _UndoableRound(decided.round, decided.events, decided.before)
        )
        return decided

    def undo(self) -> DecidedRound[T]:
        """Adds a round that takes back the latest action which has not been undone yet.

        Lasting announcements made since that action, such as new house rules, stay in force. So the
        undo is refused if one of them would not be allowed in the state before the action.
        """
        undone = self._pop_undoable()
        open_round = self.state.open_round
        announced_since = (
            *self._history.carried(undone.round, open_round),
            *self._history.announcements(open_round),
        )
        for event in announced_since:
            is_lasting = isinstance(event, LastingAnnouncement)
            if is_lasting and not self._game.can_announce(undone.before, event):
                raise IllegalActionError("", "announced_since")
        retraction = Retracted(undone.round, as_typed(undone.events))
        played = self._decide_from(undone.before, [retraction], undone.round)
        return self._add(played, retracts=undone.round)

    def _pop_undoable(self) -> _UndoableRound[T]:
        """Returns the next round to take back: from this batch or, after those, from the log."""
        if self._undoable_in_batch:
            return self._undoable_in_batch.pop()
        logged = self._undoable_in_log
        # A play that follows no other is the campaign's opening, which cannot be undone.
        if not logged or not logged.after:
            raise IllegalActionError("", "nothing_to_undo")
        self._undoable_in_log = self._history.undoable(logged.after)
        events = self._history.play(logged).events
        return _UndoableRound(logged.round, events, self._history.state_after(logged.after))

    def _add(self, played: RoundInPlay[T], retracts: str = "") -> DecidedRound[T]:
        """Adds a played round to the batch, and makes its result the batch's state."""
        decided = DecidedRound(
            self.state.open_round, played.events, self.state, played.state, retracts
        )
        self._decided.append(decided)
        self.state = played.state
        return decided

    def store(self) -> None:
        """Writes all the rounds in one commit, so that not even a crash can leave a part."""
        if not self._decided:
            return
        rounds = {}
        retracts = {}
        for decided in self._decided:
            rounds[decided.round] = encode(decided.events)
            if decided.retracts:
                retracts[decided.round] = decided.retracts
        self._writer.append(self._game, rounds, self.state, retracts)
