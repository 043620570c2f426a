"""The state of a Formula Dé league."""

from projections.state.formula_de import league, race
from projections.state.formula_de.model import State
from projections.state.tabletop import table_fold

FOLD = table_fold(State, league.RECORDERS | race.RECORDERS)

__all__ = ["FOLD", "State"]
