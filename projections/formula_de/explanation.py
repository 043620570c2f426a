"""Why a driver stands where he does, and what happened to him in a race."""

from events.formula_de import NAME_FIELDS
from projections.core.fold import participant_named
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.story import Question
from projections.core.wording import Wording
from projections.formula_de.standings import tie_in_words
from projections.formula_de.state import FOLD
from projections.formula_de.state.model import State
from projections.render import layout
from projections.tabletop import explanation


def explain(before: State, play: Play, after: State, question: Question, say: Wording) -> Report:
    if (typed := question.name) is None:
        return explanation.explain(FOLD, before, play, after, question, NAME_FIELDS, say)
    name = participant_named(after, after.name_today(typed))
    summary = layout.sentences(_standing(name, after, say), "")
    return explanation.about(name, FOLD, before, play, NAME_FIELDS, summary, say)


def _standing(name: str, state: State, say: Wording) -> list[str]:
    rows = state.season.standings
    if not (own := next((row for row in rows if row.driver == name), None)):
        return []
    points = {n: score.points for n, score in state.season.scores_by_race(name).items()}
    place = say(
        "explain.standing",
        driver=name,
        rank=own.rank,
        season=own.season,
        race=own.race,
        points=" + ".join(map(str, points.values())),
        gross=own.gross,
        dropped=[say("explain.dropped", points=points[n], race=n) for n in own.discarded],
        net=own.net,
    )
    ties = [tie_in_words(row, say) for row in rows if row.tie and row.net == own.net]
    return [place, *([say("explain.tie_break"), *ties] if ties else [])]
