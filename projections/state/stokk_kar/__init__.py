"""The state of Stokk Kar."""

from projections.state.stokk_kar.model import State
from projections.state.stokk_kar.recorders import RECORDERS
from projections.state.tabletop import table_fold

FOLD = table_fold(State, RECORDERS)

__all__ = ["FOLD", "State"]
