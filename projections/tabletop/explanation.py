"""Why an action went as it did, or a whole match for one who took part."""

from collections.abc import Sequence

from events.base import Event
from events.common import DiceCommitted, RoundAnnounced, RoundOpened
from events.names import name_key
from events.tabletop import Action
from projections.core.fold import participant_named
from projections.core.journal import names_concerned
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.story import Causes, Question, ToldEvent, steps, story
from projections.core.wording import Wording
from projections.render import layout
from projections.tabletop.commentary import match_up_to
from projections.tabletop.state import TableState

_FRAME = (RoundOpened, RoundAnnounced, DiceCommitted)


def explain(
    play: Play,
    after: TableState,
    question: Question,
    name_fields: Sequence[str],
    say: Wording,
) -> Report:
    causes, summary = Causes(play), []
    if (typed := question.name) is not None:
        name = participant_named(after, typed)
        return about(name, play, name_fields, [], say)
    if question.event is None:
        key = "explain.match" if question.whole_match else "explain.action"
        title, told = say(key, round=play.round, match=say("view.match", match=after.match)), []
        for own in map(Causes, match_up_to(play) if question.whole_match else [play]):
            told += _steps(own, own.where(lambda event: not isinstance(event, _FRAME)), say)
    else:
        title, index = say("explain.event", seq=question.event), question.event - play.first_seq
        told = _steps(causes, causes.leading_to(index), say)
        summary = layout.wrap(in_words(play.events[index], say))
    if question.superseded:
        summary = [*layout.wrap(say("explain.superseded")), *summary]
    return story(play, title, summary, told, say)


def about(
    name: str, play: Play, name_fields: Sequence[str], summary: list[str], say: Wording
) -> Report:
    told: list[ToldEvent] = []
    for own in match_up_to(play):
        causes, concerned = Causes(own), names_concerned(own.events, name_fields)
        named = (n for n, names in enumerate(concerned) if name_key(name) in names)
        told += _steps(causes, causes.with_causes(named), say)
    title = say("explain.participant", name=name, round=play.round)
    return story(play, title, summary, told, say)


def _steps(causes: Causes, chosen: set[int], say: Wording) -> list[ToldEvent]:
    def lines(event: Event) -> list[str]:
        if isinstance(event, Action) and event.text:
            return [f"{causes.play.round}> {event.text}"]
        return [in_words(event, say)]

    return steps(causes, chosen, lambda _: "", lambda _: (), lines)
