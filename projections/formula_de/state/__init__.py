"""The state of a Formula Dé league."""

from projections.formula_de.state import league, race
from projections.formula_de.state.model import State
from projections.tabletop.state import table_fold

FOLD = table_fold(State, league.records | race.records)

__all__ = ["FOLD", "State"]
