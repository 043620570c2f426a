"""Tries actions on a table game's rules. Nothing is stored, and the state stays as it is."""

from typing import Generic

from msgspec.structs import replace

from events.base import Event
from events.common import RoundOpened
from events.errors import IllegalActionError
from events.tabletop import Action
from ledger.core.play import dice_for
from ledger.core.round_in_play import RoundInPlay
from ledger.tabletop.game import TableGame
from ledger.tabletop.rules import Referee
from projections.tabletop.state import T


class Trials(Generic[T]):
    """Its dice come from made-up seeds, so that no trial can betray the campaign's coming dice."""

    def __init__(self, game: TableGame[T], state: T, rules_version: int) -> None:
        self.version = game.version(rules_version)
        self.state = state
        self._fold = game.fold
        self._packed_state = game.fold.pack(state)
        self._rules_version = rules_version

    def begin(self, action: Action, seed: int = 0) -> RoundInPlay[T]:
        """Returns the open round on a copy of the state, with the action as its last event."""
        inputs = [RoundOpened(self.state.open_round, self._rules_version, f"{seed:02x}"), action]
        state = self._fold.unpack(self._packed_state)
        return RoundInPlay(self._fold, state, inputs, dice_for(inputs), self.version.replacements)

    def events_of(self, action: Action) -> list[Event]:
        """Returns the events that an action could have, or raises `IllegalActionError`."""
        # Without its text, the action asks for no dice from the table.
        action = replace(self.version.grammar.completed(action, self.state), text="")
        in_play = self.begin(action)
        self.version.rulebook.judge(Referee(in_play, in_play.latest, action), action)
        return in_play.events

    def allows(self, action: Action) -> bool:
        """Tells whether the rules would take this action."""
        try:
            self.events_of(action)
        except IllegalActionError:
            return False
        return True
