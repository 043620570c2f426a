"""Why a driver stands where he does, and what happened to him in a race."""

from events.formula_de import NAME_FIELDS
from projections.plays import Play
from projections.reports import layout
from projections.reports.formula_de.standings import tie_in_words
from projections.reports.report import Report
from projections.reports.story import Question
from projections.reports.tabletop import explanation
from projections.state.fold import participant_named
from projections.state.formula_de.model import State
from projections.wording import Wording


def explain(play: Play, after: State, question: Question, say: Wording) -> Report:
    if (typed := question.name) is None:
        return explanation.explain(play, after, question, NAME_FIELDS, say)
    name = participant_named(after, typed)
    summary = layout.sentences(_standing(name, after, say), "")
    return explanation.about(name, play, NAME_FIELDS, summary, say)


def _standing(name: str, state: State, say: Wording) -> list[str]:
    rows = state.season.standings
    if not (own := next((row for row in rows if row.driver == name), None)):
        return []
    points = [score.points for score in state.season.scores[name]]
    place = say(
        "explain.standing",
        driver=name,
        rank=own.rank,
        season=own.season,
        race=own.race,
        points=" + ".join(map(str, points)),
        gross=own.gross,
        dropped=[say("explain.dropped", points=points[n - 1], race=n) for n in own.discarded],
        net=own.net,
    )
    ties = [tie_in_words(row, say) for row in rows if row.tie and row.net == own.net]
    return [place, *([say("explain.tie_break"), *ties] if ties else [])]
