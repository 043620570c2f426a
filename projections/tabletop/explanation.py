"""Why an action went as it did, or a whole match for one who took part."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec.structs import asdict

from events.base import Event, tag_of
from events.common import DiceCommitted, RoundAnnounced, RoundOpened
from events.names import name_key
from events.tabletop import Action
from projections.core.fold import Fold, participant_named
from projections.core.journal import names_concerned
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.story import Causes, Question, ToldEvent, steps, story
from projections.core.wording import Wording
from projections.render import layout
from projections.tabletop.commentary import match_up_to
from projections.tabletop.state import T, TableState
from projections.tabletop.wording import TableWording

E = TypeVar("E", bound=Event)
Fields = dict[str, object]
_FRAME = (RoundOpened, RoundAnnounced, DiceCommitted)


class FiguresWording(TableWording):
    """After an event, `explain` tells `explain.figures.<tag>`, if there is such a template.

    It has the figures that decided the event and are not in its own sentence, and is filled from
    the house rules, the event and `figures`. Being wording, it goes with the rules version.
    """

    @staticmethod
    def figures(event: Event, state: Any, earlier: Sequence[Event], say: Wording) -> Fields:
        """More fields, from the state and the action's events just before the event.

        A field `case` picks the template `explain.figures.<tag>.<case>`.
        """
        return {}


def latest(sort: type[E], earlier: Sequence[Event]) -> E:
    return [event for event in earlier if isinstance(event, sort)][-1]


def explain(
    fold: Fold[T],
    before: T,
    play: Play,
    after: T,
    question: Question,
    name_fields: Sequence[str],
    say: Wording,
) -> Report:
    summary: list[str] = []
    if (typed := question.name) is not None:
        name = participant_named(after, typed)
        return about(name, fold, before, play, name_fields, [], say)
    if question.event is None:
        key = "explain.match" if question.whole_match else "explain.action"
        title = say(key, round=play.round, match=say("view.match", match=after.match))
        plays = match_up_to(play) if question.whole_match else [play]
        told = _told(fold, before, plays, _unframed, say)
    else:
        title, index = say("explain.event", seq=question.event), question.event - play.first_seq
        told = _told(fold, before, [play], lambda causes: causes.leading_to(index), say)
        summary = layout.wrap(in_words(play.events[index], say))
    if question.superseded:
        summary = [*layout.wrap(say("explain.superseded")), *summary]
    return story(play, title, summary, told, say)


def about(
    name: str,
    fold: Fold[T],
    before: T,
    play: Play,
    name_fields: Sequence[str],
    summary: list[str],
    say: Wording,
) -> Report:
    def concerning(causes: Causes) -> set[int]:
        concerned = names_concerned(causes.events, name_fields)
        return causes.with_causes(n for n, names in enumerate(concerned) if name_key(name) in names)

    title = say("explain.participant", name=name, round=play.round)
    return story(play, title, summary, _told(fold, before, match_up_to(play), concerning, say), say)


def _unframed(causes: Causes) -> set[int]:
    return causes.where(lambda event: not isinstance(event, _FRAME))


def _told(
    fold: Fold[T],
    before: T,
    plays: Sequence[Play],
    choose: Callable[[Causes], set[int]],
    say: Wording,
) -> list[ToldEvent]:
    """`before` is the state before the last of the plays."""
    state = fold.copy(before) if len(plays) == 1 else _state_before(fold, plays[0])
    return [step for play in plays for step in _steps(fold, state, Causes(play), choose, say)]


def _state_before(fold: Fold[T], play: Play) -> T:
    state = fold.empty()
    for earlier in reversed(list(play.earlier())):
        fold.apply(state, earlier)
    return state


def _steps(
    fold: Fold[T], state: T, causes: Causes, choose: Callable[[Causes], set[int]], say: Wording
) -> list[ToldEvent]:
    """Folds the play into `state`, since an event's figures are those just before it."""
    chosen = choose(causes)
    # By identity, since two events of an action can be equal.
    figures: dict[int, list[str]] = {}
    for index, event in enumerate(causes.events):
        if index in chosen:
            figures[id(event)] = list(_figures(event, state, causes.events[:index], say))
        if recorder := fold.recorders.get(type(event)):
            recorder(state, event)

    def lines(event: Event) -> list[str]:
        if isinstance(event, Action) and event.text:
            return [f"{causes.play.round}> {event.text}"]
        return [in_words(event, say), *figures[id(event)]]

    return steps(causes, chosen, lambda _: "", lambda _: (), lines)


def _figures(
    event: Event, state: TableState, earlier: Sequence[Event], say: Wording
) -> Iterator[str]:
    more = say.figures(event, state, earlier, say) if isinstance(say, FiguresWording) else {}
    key = f"explain.figures.{tag_of(event)}" + (f".{more['case']}" if "case" in more else "")
    if say.templates(key):
        yield say(key, **(asdict(state.rules) | asdict(event) | more))
