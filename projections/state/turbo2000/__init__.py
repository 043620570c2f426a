"""The state of a Turbo 2000 campaign."""

from projections.state.turbo2000.model import Contract, Development, Driver, State, Team
from projections.state.turbo2000.recorders import FOLD

__all__ = ["FOLD", "Contract", "Development", "Driver", "State", "Team"]
