"""SK5, SK6 and SK20: a match from its start, phase by phase, to its end."""

from events.stokk_kar import actions
from events.stokk_kar import outcomes as did
from events.stokk_kar.profiles import profile_of
from events.stokk_kar.terms import SEATS, HouseRules
from events.tabletop import MatchOpened
from ledger.stokk_kar.rules import crew, movement
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.teams import people_of
from ledger.tabletop.rules import Referee, d, require, require_distinct, require_no_match, roll_off
from projections.stokk_kar.state.model import Arena, State

MOST_PLAYERS = 6
_QUICK_SHEET_SP = 5


def start(referee: Referee[State], action: actions.Start) -> None:
    sides = _sides_of(referee.state, action.teams)
    limited = action.rounds is not None
    require(limited or action.mission not in ("flags", "markers"), "SK20", "needs_limit")
    require(not limited or action.mission != "free-for-all", "SK20", "has_no_limit")
    _open(referee, did.MissionSet(action.mission, action.rounds, rule="SK20"), sides)


def start_made_up(referee: Referee[State], action: actions.StartMadeUp) -> None:
    sides = _sides_of(referee.state, action.teams)
    _open(referee, did.MissionMadeUp(action.title, action.rounds, rule="SK20"), sides)


def _sides_of(state: State, teams: tuple[str, ...]) -> dict[str, str]:
    """Returns the side of each team of a new match, or refuses the match. No teams means all."""
    names = teams or tuple(state.garage)
    require_no_match(state, "SK20")
    require_distinct(names, "SK1")
    require(2 <= len(names) <= MOST_PLAYERS, "SK1", "players", given=len(names))
    sides = {name: next((side[0] for side in state.sides if name in side), name) for name in names}
    require(len(set(sides.values())) > 1, "SK20", "one_side")
    return sides


def starting_sp(rules: HouseRules, players: int) -> int:
    """Returns the structure points with which each car starts a match (SK1)."""
    return _QUICK_SHEET_SP if rules.fixed_sp else 7 - players


def _open(
    referee: Referee[State], mission: did.MissionSet | did.MissionMadeUp, sides: dict[str, str]
) -> None:
    state = referee.state
    require(mission.rounds is None or mission.rounds > 0, "SK20", "needs_limit")
    referee.record(MatchOpened(state.next_match, rule="SK20"))
    referee.record(mission)
    sp = starting_sp(state.rules, len(sides))
    for name in sides:
        build = state.garage[name].build
        rerolls = referee.roll(d(3), "quality", name, "SK17") if build.has("quality") else 0
        referee.record(
            did.TeamEntered(name, sides[name], sp, people_of(build), rerolls, rule="SK1")
        )


def _is_decided(arena: Arena) -> bool:
    """Tells whether too few sides are left. With flags or markers, the last one can still score."""
    return arena.sides_left < {"free-for-all": 2, "kills": 0}.get(arena.mission, 1)


def next_phase(derby: Derby, _: actions.Next) -> None:
    arena = derby.arena
    if _is_decided(arena):
        _close(derby)
    elif arena.phase == "movement":
        derby.record(did.PhaseBegan("shooting", rule="SK5"))
    elif arena.phase == "shooting":
        derby.record(did.PhaseBegan("attack", rule="SK5"))
        for team in arena.running:
            movement.allow_attack_move(derby, team)
    else:
        require(not any(team.now.contacts for team in arena.running), "SK14", "fight_first")
        for team in arena.running:
            crew.end_repair(derby, team)
        if arena.round == arena.rounds:
            _close(derby)
        else:
            _begin_round(derby)


def _begin_round(derby: Derby) -> None:
    arena = derby.arena
    for name in list(arena.fallen) if arena.mission == "kills" else ():
        wounds = {seat: profile_of(seat).wounds for seat in SEATS}
        derby.record(did.CarReplaced(name, arena.teams[name].full_sp, wounds, rule="SK20"))
    derby.record(did.RoundBegan(arena.round + 1, rule="SK5"))
    names = [team.name for team in arena.running]
    by_dice = roll_off(names, lambda name, n: derby.roll(name, "initiative", "SK6", n))
    for position, (name, rolls) in enumerate(by_dice.items(), 1):
        derby.record(did.InitiativeRolled(name, position, rolls, rule="SK6"))
    derby.record(did.PhaseBegan("movement", rule="SK5"))
    for team in arena.running:
        movement.allow_moves(derby, team)


def may_end(arena: Arena) -> bool:
    """Tells whether the players may end the match now."""
    return arena.sides_left < 2 or arena.mission in ("kills", "made-up")


def end(derby: Derby, _: actions.End) -> None:
    require(may_end(derby.arena), "SK20", "not_over")
    _close(derby)


def _close(derby: Derby) -> None:
    """Ends the match. Allies share their side's score: in a free-for-all, the sides outlasted."""
    arena = derby.arena
    last_out = {arena.teams[name].side: n for n, name in enumerate(arena.fallen)}
    lasted = last_out | {team.side: len(arena.fallen) for team in arena.running}

    def score(side: str) -> int:
        if arena.mission == "free-for-all":
            return sum(other < lasted[side] for other in lasted.values())
        return sum(team.points for team in arena.teams.values() if team.side == side)

    derby.referee.close_match({n: score(team.side) for n, team in arena.teams.items()}, "SK20")


def capture(derby: Derby, action: actions.Capture) -> None:
    require(derby.arena.mission == "flags", "SK20", "other_mission", mission=derby.arena.mission)
    require(derby.arena.round, "SK20", "not_begun")
    derby.record(did.Scored(action.team, derby.team(action.team, "SK20").points + 1, rule="SK20"))


def hold(derby: Derby, action: actions.Hold) -> None:
    arena = derby.arena
    require(arena.mission == "markers", "SK20", "other_mission", mission=arena.mission)
    require(action.team in arena.teams, "SK20", "not_playing", team=action.team)
    require(action.markers >= 0, "SK20", "negative")
    derby.record(did.Scored(action.team, action.markers, rule="SK20"))


def give_points(derby: Derby, action: actions.GivePoints) -> None:
    """Adds to a team's points in a made-up mission, or takes some away. The team may be out."""
    arena = derby.arena
    require(arena.mission == "made-up", "SK20", "other_mission", mission=arena.mission)
    require(action.team in arena.teams, "SK20", "not_playing", team=action.team)
    points = arena.teams[action.team].points + action.amount
    derby.record(did.Scored(action.team, points, rule="SK20"))
