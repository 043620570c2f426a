"""SK1: the referee corrects a car's structure points."""

from events.stokk_kar import actions
from events.stokk_kar import outcomes as did
from events.stokk_kar.terms import CAR
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.harm import count_kill, put_out
from ledger.tabletop.rules import require


def correct_structure(derby: Derby, action: actions.CorrectStructure) -> None:
    """Sets a car's structure points. That can destroy it, or bring a wreck back into the match."""
    name = action.team
    require(name in derby.arena.teams, "SK1", "not_playing", team=name)
    team = derby.arena.teams[name]
    has_lost_its_crew = team.out and team.alive(CAR)
    require(not has_lost_its_crew, "SK8", "crewless", team=name)
    require(0 <= action.sp <= team.full_sp, "SK1", "sp_range", team=name, most=team.full_sp)
    require(action.sp != team.car.health, "SK1", "same_sp", team=name, sp=action.sp)
    require(action.reason.strip(), "SK1", "sp_needs_reason")
    derby.record(
        did.StructureCorrected(name, team.car.health, action.sp, action.reason, rule="SK1")
    )
    if team.out:
        derby.record(did.CarRestored(name, rule="SK1"))
        count_kill(derby, team, -1)
    elif action.sp == 0:
        put_out(derby, team, "destroyed", by="")
