"""The teams' colours."""

from projections.render.charts import colour_of
from projections.turbo2000.state import State


def team_colours(state: State) -> dict[str, str]:
    """Returns each team's colour. They go by the order of joining, so a newcomer changes none."""
    return {team: colour_of(number) for number, team in enumerate(state.eternal)}
