"""The eternal list and a year's championships after each round, as steps of the stepper."""

from events.common import START
from events.turbo2000.terms import Championship
from projections.core.ranking import Ranked
from projections.render.document import Block, Prose, Span, TableBlock, nested, present, text
from projections.stepper.changes import Changes, leaders_in_words
from projections.stepper.widget import Step
from projections.turbo2000.pages import common_blocks
from projections.turbo2000.pages.chronicle import Chronicle, RoundSummary
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.standings import PRINTED_ORDER, Standings
from projections.turbo2000.round_paths import round_path


def round_step(summary: RoundSummary, spoken: str, blocks: list[Block], names: Names) -> Step:
    """Returns the step that shows these blocks under the name of a round."""
    gazette = round_path("gazettes", summary.label)
    if summary.label == START:
        return Step(START, Span(names.say("steps.start"), gazette), "", spoken, blocks)
    title = Span(names.say("steps.after", round=summary.label), gazette)
    return Step(summary.label, title, summary.race, spoken, blocks)


def eternal_ranking(standings: Standings) -> list[Ranked]:
    return [Ranked(row.rank, row.team, row.points) for row in standings.eternal]


def eternal_steps(chronicle: Chronicle, names: Names) -> list[Step]:
    """Returns the eternal list after each round, from the first in which there was a team."""
    steps = []
    ranking_before: list[Ranked] = []
    for summary in chronicle.rounds:
        table = common_blocks.eternal_table(summary.standings.eternal, names)
        if table is None:
            continue
        ranking = eternal_ranking(summary.standings)
        Changes(ranking_before, names.say).mark(table, ranking, "eternal")
        steps.append(round_step(summary, leaders_in_words(ranking, names.say), [table], names))
        ranking_before = ranking
    return steps


def championship_steps(chronicle: Chronicle, year: int, names: Names) -> list[Step]:
    """Returns the championships after each round of a year.

    The start is a step too if the campaign was taken over with points from that year.
    """
    steps = []
    before = None
    for summary in chronicle.rounds:
        has_points = any(summary.standings.championships.values())
        is_empty_start = summary.label == START and not has_points
        if summary.year == year and not is_empty_start:
            steps.append(_championship_step(summary, before, names))
            before = summary.standings
    return steps


def _championship_step(summary: RoundSummary, before: Standings | None, names: Names) -> Step:
    """Shows the championships after a round, with what has changed since `before`."""
    say = names.say
    standings = summary.standings
    championships = common_blocks.championships(standings, names)
    if championships is None:
        no_points = say("steps.no_points")
        return round_step(summary, no_points, present(Prose(text(no_points))), names)
    # A championship in which nobody has points has no table.
    kinds = [kind for kind in PRINTED_ORDER if standings.championships[kind]]
    tables = [block for block in nested(championships.blocks) if isinstance(block, TableBlock)]
    for kind, table in zip(kinds, tables, strict=True):
        ranking_before = _ranking(before, kind) if before else []
        Changes(ranking_before, say).mark(table, _ranking(standings, kind), kind)
    spoken = leaders_in_words(_ranking(standings, "F"), say)
    step = round_step(summary, spoken, championships.blocks, names)
    if standings.final:
        step.title.text = say("steps.final", round=summary.label)
    return step


def _ranking(standings: Standings, kind: Championship) -> list[Ranked]:
    return [Ranked(row.rank, row.name, row.points) for row in standings.championships[kind]]
