"""A season's table after each race, as steps of the stepper."""

from collections.abc import Callable, Sequence

from events.formula_de.terms import race_label
from projections.core.ranking import Ranked
from projections.core.wording import Wording
from projections.formula_de.standings import starters, table_key, ties_and_prizes
from projections.formula_de.state.model import Season, State
from projections.render.document import Span, TableBlock, present
from projections.stepper.changes import Changes, leaders_in_words
from projections.stepper.widget import Step
from projections.tabletop.archive import match_path


def season_steps(
    states: Sequence[State], table_of: Callable[[Season], TableBlock | None], say: Wording
) -> list[Step]:
    """Returns a step for each of `states`, which are those after each race of one season.

    There are no steps while no driver has started, since the page then has no table.
    """
    if not starters(states[-1].season):
        return []
    steps = []
    ranking_before: list[Ranked] = []
    for state in states:
        season = state.season
        ranking = [Ranked(row.rank, row.driver, row.net) for row in starters(season)]
        table = table_of(season)
        if table:
            Changes(ranking_before, say).mark(table, ranking, "season")
        label = race_label(season.number, season.latest)
        title_key = "steps.final" if season.over else "steps.after"
        venue = states[-1].venues.get(label)
        step = Step(
            label=label,
            title=Span(say(title_key, race=label), match_path(label)),
            subtitle=venue.circuit if venue else "",
            summary=leaders_in_words(ranking, say),
            blocks=present(table, *table_key(state, say), *ties_and_prizes(season, say)),
        )
        steps.append(step)
        ranking_before = ranking
    return steps
