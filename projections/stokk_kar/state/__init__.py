"""The state of Stokk Kar."""

from projections.stokk_kar.state.model import State
from projections.stokk_kar.state.recorders import records
from projections.tabletop.state import table_fold

FOLD = table_fold(State, records)

__all__ = ["FOLD", "State"]
