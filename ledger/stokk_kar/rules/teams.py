"""SK4, SK17 and SK18: building a team."""

from collections import Counter
from collections.abc import Iterator

from events.errors import IllegalActionError
from events.names import registered
from events.stokk_kar import actions
from events.stokk_kar.outcomes import SideFormed, TeamBuilt
from events.stokk_kar.profiles import MOVES, armour_of, profile_of
from events.stokk_kar.terms import SEATS, Build, role_of
from ledger.tabletop.rules import Referee, require_distinct, require_no_match
from projections.stokk_kar.state.model import State

CREW = 5
MOST_ADVANTAGES = 3
SINGLE_ROLES = ("mechanic", "chief", "spy")


def places_in_crew(build: Build) -> int:
    """Returns how many roles a team must choose. A mascot takes one of the places."""
    return CREW - 1 if build.has("mascot") else CREW


def faults_of(build: Build) -> Iterator[tuple[str, IllegalActionError]]:
    """Yields each reason why the rules refuse a build, with the field in which to mend it."""
    slots = places_in_crew(build)
    if len(build.crew) != slots:
        yield "crew", IllegalActionError("SK4", "crew_size", slots=slots, given=len(build.crew))
    for role in SINGLE_ROLES:
        if build.crew.count(role) > 1:
            yield "crew", IllegalActionError("SK4", "only_one", role=role)
    if "apprentice" in build.crew and "mechanic" not in build.crew:
        yield "crew", IllegalActionError("SK4", "no_mechanic")
    for field, traits in (("advantages", build.advantages), ("drawbacks", build.drawbacks)):
        for trait, times in Counter[str](traits).items():
            if times > 1:
                yield field, IllegalActionError("SK17", "named_twice", name=trait)
    if len(build.advantages) > MOST_ADVANTAGES:
        yield "advantages", IllegalActionError("SK17", "unpaired")
    elif len(build.advantages) != len(build.drawbacks):
        yield "drawbacks", IllegalActionError("SK17", "unpaired")
    if build.has("second-weapon") != bool(build.second):
        yield "second", IllegalActionError("SK17", "second_weapon")


def built(name: str, build: Build) -> TeamBuilt:
    for _, fault in faults_of(build):
        raise fault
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
