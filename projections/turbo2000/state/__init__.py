"""The state of a Turbo 2000 campaign."""

from projections.turbo2000.state.model import Contract, Development, Driver, State, Team
from projections.turbo2000.state.recorders import FOLD

__all__ = ["FOLD", "Contract", "Development", "Driver", "State", "Team"]
