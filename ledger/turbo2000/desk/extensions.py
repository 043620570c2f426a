"""T49: a later deadline for one team."""

from datetime import datetime

from events.names import name_key
from ledger.core.deadlines import is_late, later_of
from projections.turbo2000.state import State


def deadline_of(team: str, state: State) -> str:
    """Returns a team's deadline for the open round: everybody's, or its extension if later."""
    extension = state.extensions.get(state.makers.get(name_key(team), team))
    return later_of(state.deadline, extension) if extension else state.deadline


def extended_deadlines(state: State) -> dict[str, str]:
    """Returns the deadlines that are later than everybody's, by team."""
    deadlines = {team: deadline_of(team, state) for team in state.extensions}
    return {team: deadline for team, deadline in deadlines.items() if deadline != state.deadline}


def awaited_teams(state: State, missing: list[str], now: datetime) -> dict[str, str]:
    """Returns those `missing` teams whose extension is still running, each with its deadline."""
    return {
        team: deadline
        for team, deadline in extended_deadlines(state).items()
        if team in missing and not is_late(deadline, now)
    }
