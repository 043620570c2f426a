"""SK4, SK17 and SK18: building a team."""

from collections import Counter

from events.names import registered
from events.stokk_kar import actions
from events.stokk_kar.outcomes import SideFormed, TeamBuilt
from events.stokk_kar.profiles import MOVES, armour_of, profile_of
from events.stokk_kar.terms import SEATS, Build, role_of
from ledger.tabletop.rules import Referee, require, require_distinct, require_no_match
from projections.stokk_kar.state.model import State

_CREW = 5
_MOST_ADVANTAGES = 3


def built(name: str, build: Build) -> TeamBuilt:
    slots = _CREW - 1 if build.has("mascot") else _CREW
    advantages = len(build.advantages)
    require(len(build.crew) == slots, "SK4", "crew_size", slots=slots, given=len(build.crew))
    for role in ("mechanic", "chief", "spy"):
        require(build.crew.count(role) <= 1, "SK4", "only_one", role=role)
    require("apprentice" not in build.crew or "mechanic" in build.crew, "SK4", "no_mechanic")
    require_distinct([*build.advantages, *build.drawbacks], "SK17")
    require(advantages == len(build.drawbacks) <= _MOST_ADVANTAGES, "SK17", "unpaired")
    require(build.has("second-weapon") == bool(build.second), "SK17", "second_weapon")
    return TeamBuilt(name, build, armour_of(build), MOVES[build.weight], rule="SK1")


def people_of(build: Build) -> dict[str, int]:
    """Returns the wounds of each person in a team, by his name."""
    people = list(SEATS)
    seen = Counter[str]()
    for role in (
        *build.crew,
        *(advantage for advantage in build.advantages if advantage in ("mascot", "cheerleader")),
    ):
        seen[role] += 1
        people.append(f"{role}{seen[role]}" if seen[role] > 1 else role)
    return {who: profile_of(role_of(who)).wounds for who in people}


def build_team(referee: Referee[State], action: actions.BuildTeam) -> None:
    """Builds a team. Between matches, one can be built anew under its name."""
    require_no_match(referee.state, "SK1")
    build = Build(**{field: getattr(action, field) for field in Build.__struct_fields__})
    referee.record(built(registered(action.name, referee.state.garage) or action.name, build))


def ally(referee: Referee[State], action: actions.Ally) -> None:
    require_no_match(referee.state, "SK20")
    require_distinct(action.teams, "SK20")
    referee.record(SideFormed(action.teams, rule="SK20"))
