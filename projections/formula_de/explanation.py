"""Why a driver stands where he does, and what happened to him in a race."""

from events.formula_de import NAME_FIELDS
from projections.core.known_names import participant_named
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.story import Question, Summary
from projections.core.wording import Wording
from projections.formula_de.standings import tie_in_words
from projections.formula_de.state import FOLD
from projections.formula_de.state.model import State
from projections.tabletop.explanation import Explainer


def explain(before: State, play: Play, after: State, question: Question, say: Wording) -> Report:
    """Explains as in any table game. For a driver, it first says how his standing comes about."""
    explainer = Explainer(FOLD, NAME_FIELDS, say)
    if question.name is None:
        return explainer.explain(before, play, after, question)
    name = participant_named(after, after.name_today(question.name))
    summary = Summary()
    summary.add_sentences(_standing_in_words(name, after, say))
    return explainer.about(name, before, play, summary)


def _standing_in_words(name: str, state: State, say: Wording) -> list[str]:
    """Returns sentences on a driver's points and discards, and on how any tie was broken."""
    season = state.season
    standing = season.standing_of(name)
    if standing is None:
        return []
    points = {race: score.points for race, score in season.scores_by_race(name).items()}
    dropped = [
        say("explain.dropped", points=points[race], race=race) for race in standing.discarded
    ]
    sum_in_words = say(
        "explain.standing",
        driver=name,
        rank=standing.rank,
        season=standing.season,
        race=standing.race,
        points=" + ".join(str(score) for score in points.values()),
        gross=standing.gross,
        dropped=dropped,
        net=standing.net,
    )
    ties = [
        tie_in_words(row, say) for row in season.standings if row.tie and row.net == standing.net
    ]
    if not ties:
        return [sum_in_words]
    return [sum_in_words, say("explain.tie_break"), *ties]
