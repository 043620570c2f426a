"""Why an action went as it did, or a whole match for one who took part."""

from collections.abc import Sequence

from events.base import Event
from events.common import DiceCommitted, RoundAnnounced, RoundOpened
from events.names import known_name, name_key
from events.tabletop import Action
from projections.plays import Play
from projections.reports import layout
from projections.reports.journal import in_words, teams_concerned
from projections.reports.report import Report
from projections.reports.story import Causes, Question, Step, steps, story
from projections.reports.tabletop.commentary import match_up_to
from projections.state.tabletop import TableState
from projections.wording import Wording

_FRAME = (RoundOpened, RoundAnnounced, DiceCommitted)


def explain(
    play: Play,
    after: TableState,
    question: Question,
    name_fields: Sequence[str],
    say: Wording,
) -> Report:
    causes, summary = Causes(play), []
    if (typed := question.driver or question.team) is not None:
        name = known_name("participant", typed, after.all_teams())
        return about(name, play, name_fields, [], say)
    if question.event is None:
        title = say("explain.action", round=play.round)
        chosen = causes.where(lambda event: not isinstance(event, _FRAME))
    else:
        title, index = say("explain.event", seq=question.event), question.event - play.first_seq
        chosen, summary = causes.leading_to(index), layout.wrap(in_words(play.events[index], say))
    if question.superseded:
        summary = [*layout.wrap(say("explain.superseded")), *summary]
    return story(play, title, summary, _steps(causes, chosen, say), say)


def about(
    name: str, play: Play, name_fields: Sequence[str], summary: list[str], say: Wording
) -> Report:
    told: list[Step] = []
    for own in match_up_to(play):
        causes, concerned = Causes(own), teams_concerned(own.events, name_fields)
        named = (n for n, names in enumerate(concerned) if name_key(name) in names)
        told += _steps(causes, causes.with_causes(named), say)
    title = say("explain.participant", name=name, round=play.round)
    return story(play, title, summary, told, say)


def _steps(causes: Causes, chosen: set[int], say: Wording) -> list[Step]:
    def lines(event: Event) -> list[str]:
        if isinstance(event, Action) and event.text:
            return [f"{causes.play.round}> {event.text}"]
        return [in_words(event, say)]

    return steps(causes, chosen, lambda _: "", lambda _: (), lines)
