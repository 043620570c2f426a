"""Tries an action by the real rules, to see whether they allow it and what it would be about."""

from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from events.base import Event
from events.errors import IllegalActionError
from ledger.core.dice import Dice
from ledger.core.round_in_play import RoundInPlay
from ledger.tabletop.controls.inputs import inputs_of
from ledger.tabletop.controls.lines import LineWriter
from ledger.tabletop.game import TableVersion
from ledger.tabletop.outlook import Outlook
from ledger.tabletop.rules import Referee
from projections.core.wording import Wording
from projections.wide_turns.state import FOLD, State

E = TypeVar("E", bound=Event)
# A trial must not betray the campaign's dice.
_MADE_UP_SEED = bytes(32)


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


class Trials(NamedTuple):
    """Tries actions in one state, which stays as it is."""

    version: TableVersion[State]
    state: State
    say: Wording

    def of(self, word: str, **values: object) -> Trial:
        """Tries the action that has this verb, and these values in its fields."""
        grammar = self.version.grammar
        verb = grammar.verbs[word]
        inputs = inputs_of(verb, grammar.names(self.state), Outlook())
        line = LineWriter(verb, inputs, grammar, self.state, self.say).line_for(values)
        # Without its text, the action asks for no dice from the table.
        action = replace(grammar.read(line, self.state), text="")
        dice = Dice(_MADE_UP_SEED)
        state = FOLD.copy(self.state)
        in_play = RoundInPlay(FOLD, state, [action], dice, self.version.replacements)
        judge = self.version.rulebook.judges[verb.action]
        try:
            judge(Referee(in_play, 0, action), action)
        except IllegalActionError as refusal:
            return Trial(line, [], refusal)
        return Trial(line, in_play.events, None)
