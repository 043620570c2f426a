"""Tries an action by the real rules, to see whether they allow it and what it would be about."""

from typing import NamedTuple, TypeVar

from events.base import Event
from events.errors import IllegalActionError
from ledger.tabletop.controls.inputs import inputs_of
from ledger.tabletop.controls.lines import LineWriter
from ledger.tabletop.outlook import Outlook
from ledger.tabletop.trials import Trials
from ledger.wide_turns.game import GAME
from projections.core.wording import Wording
from projections.wide_turns.state import State

E = TypeVar("E", bound=Event)


class Trial(NamedTuple):
    """The line that plays an action, with the action's events, or else the rules' refusal."""

    line: str
    events: list[Event]
    refusal: IllegalActionError | None

    @property
    def allowed_line(self) -> str | None:
        return None if self.refusal else self.line

    def first(self, sort: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, sort)), None)


class LineTrials(Trials[State]):
    """Tries actions that are given as a verb and its values, and writes the line for each."""

    def __init__(self, state: State, rules_version: int, say: Wording) -> None:
        super().__init__(GAME, state, rules_version)
        self.say = say

    def of(self, word: str, **values: object) -> Trial:
        """Tries the action that has this verb, and these values in its fields."""
        grammar = self.version.grammar
        verb = grammar.verbs[word]
        inputs = inputs_of(verb, grammar.names(self.state), Outlook())
        line = LineWriter(verb, inputs, grammar, self.state, self.say).line_for(values)
        try:
            return Trial(line, self.events_of(grammar.read(line, self.state)), None)
        except IllegalActionError as refusal:
            return Trial(line, [], refusal)
