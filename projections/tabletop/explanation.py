"""Explains why an action went as it did, or a whole match for one who took part."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from msgspec.structs import asdict

from events.base import Event, tag_of
from events.common import DiceCommitted, RoundAnnounced, RoundOpened
from events.names import name_key
from events.tabletop import Action
from projections.core.event_listing import names_concerned
from projections.core.fold import Fold
from projections.core.known_names import participant_named
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.story import Causes, Question, Summary, ToldEvent, steps, story
from projections.core.wording import Wording
from projections.tabletop.commentary import match_up_to
from projections.tabletop.state import T, TableState
from projections.tabletop.wording import TableWording

E = TypeVar("E", bound=Event)
# What fills a template, by the names of its fields.
Fields = dict[str, object]
# Picks the events of a play that are to be told, by their index.
_Choice = Callable[[Causes], set[int]]
# Every round has these, so they explain nothing.
_ROUTINE_EVENTS = (RoundOpened, RoundAnnounced, DiceCommitted)


class FiguresWording(TableWording):
    """A wording with a second sentence for some events: the figures that decided them.

    `explain` adds `explain.figures.<tag>` to an event, if there is such a template. It is filled
    from the house rules, the event and `figures`. Being wording, it goes with the rules version.
    """

    @staticmethod
    def figures(event: Event, state: Any, earlier: Sequence[Event], say: Wording) -> Fields:
        """Returns more fields for an event's template. Each game overrides this.

        `state` is the state just before the event, and `earlier` has the events before it in the
        same action. A field `case` picks the template `explain.figures.<tag>.<case>`.
        """
        return {}


def latest(sort: type[E], events: Sequence[Event]) -> E:
    """Returns the last of the events that is of this sort."""
    return [event for event in events if isinstance(event, sort)][-1]


class Explainer(Generic[T]):
    """Answers `explain` for one game. `name_fields` are those in which its events name somebody.

    In each method, `before` is the state before the play that is asked about.
    """

    def __init__(self, fold: Fold[T], name_fields: Sequence[str], say: Wording) -> None:
        self._fold = fold
        self._name_fields = name_fields
        self._say = say

    def explain(self, before: T, play: Play, after: T, question: Question) -> Report:
        """Explains what the question asks about: a participant, an event, an action or a match."""
        say = self._say
        if question.name is not None:
            return self.about(participant_named(after, question.name), before, play, Summary())
        summary = Summary()
        if question.superseded:
            summary.add_paragraph(say("explain.superseded"))
        if question.event is not None:
            index = question.event - play.first_seq
            title = say("explain.event", seq=question.event)
            told = self._tell(before, [play], lambda causes: causes.leading_to(index))
            summary.add_paragraph(in_words(play.events[index], say, play.events))
        else:
            key = "explain.match" if question.whole_match else "explain.action"
            title = say(key, round=play.round, match=say("view.match", match=after.match))
            plays = match_up_to(play) if question.whole_match else [play]
            told = self._tell(before, plays, _all_but_the_routine)
        return story(play, title, summary, told, say)

    def about(self, name: str, before: T, play: Play, summary: Summary) -> Report:
        """Tells all that concerned one participant in the match so far, with its causes."""

        def concerning_him(causes: Causes) -> set[int]:
            names_by_event = names_concerned(causes.events, self._name_fields)
            return causes.with_causes(
                index for index, names in enumerate(names_by_event) if name_key(name) in names
            )

        title = self._say("explain.participant", name=name, round=play.round)
        told = self._tell(before, match_up_to(play), concerning_him)
        return story(play, title, summary, told, self._say)

    def _tell(self, before: T, plays: Sequence[Play], choose: _Choice) -> list[ToldEvent]:
        """Words the events that `choose` picks in these plays.

        `before` is the state before the last of the plays. If there are several, the state before
        the first has to be folded from the log.
        """
        state = self._fold.copy(before) if len(plays) == 1 else self._state_before(plays[0])
        told = []
        for play in plays:
            told += self._tell_and_fold(state, Causes(play), choose)
        return told

    def _state_before(self, play: Play) -> T:
        """Folds the log from its start up to just before this play."""
        state = self._fold.empty()
        for earlier in reversed(list(play.earlier())):
            self._fold.apply(state, earlier)
        return state

    def _tell_and_fold(self, state: T, causes: Causes, choose: _Choice) -> list[ToldEvent]:
        """Words the chosen events of one play, and folds the play into `state` as it goes.

        The two go together, because an event's figures come from the state just before that event.
        """
        chosen = choose(causes)
        # Keyed by `id`, since two events of an action can be equal.
        figures: dict[int, list[str]] = {}
        for index, event in enumerate(causes.events):
            if index in chosen:
                figures[id(event)] = figure_lines(event, state, causes.events[:index], self._say)
            if recorder := self._fold.recorders.get(type(event)):
                recorder(state, event)

        def lines_of(event: Event) -> list[str]:
            if isinstance(event, Action) and event.text:
                return [f"{causes.play.round}> {event.text}"]
            return [in_words(event, self._say, causes.events), *figures[id(event)]]

        return steps(
            causes, chosen, chapter_of=lambda _: "", context_of=lambda _: (), lines_of=lines_of
        )


def _all_but_the_routine(causes: Causes) -> set[int]:
    return causes.where(lambda event: not isinstance(event, _ROUTINE_EVENTS))


def figure_lines(
    event: Event, state: TableState, earlier: Sequence[Event], say: Wording
) -> list[str]:
    """Returns the sentence with the figures that decided an event, if the game has one."""
    figures = say.figures(event, state, earlier, say) if isinstance(say, FiguresWording) else {}
    key = f"explain.figures.{tag_of(event)}"
    if "case" in figures:
        key += f".{figures['case']}"
    if not say.templates(key):
        return []
    fields = asdict(state.rules) | asdict(event) | figures
    return [say(key, **fields)]
