"""SK7 and SK8: how far cars and people may move, and their moves."""

from typing import NamedTuple

from events.errors import IllegalActionError
from events.stokk_kar import actions
from events.stokk_kar import outcomes as did
from events.stokk_kar.terms import CAR, CODRIVER, DRIVER, Advantage, Drawback, Ground
from ledger.core.steps import Step
from ledger.stokk_kar.rules import terrain
from ledger.stokk_kar.rules.derby import Derby, change_move
from ledger.tabletop.rules import Aim, require, require_distinct
from projections.stokk_kar.state.model import Team

_WALK = 6
_ATTACK_MOVE = 6
_ROUNDS_WITHOUT_FUEL = 2
_DRUNK_ROUNDS = 3
_BAR_RULES = {"drunk": "SK18", "empty-tank": "SK18", "stuck": "SK16", "stalled": "SK8"}


def _roll_for(derby: Derby, team: Team, trait: Advantage | Drawback, sign: int) -> None:
    if derby.has(team, trait):
        rule = "SK17" if sign > 0 else "SK18"
        change_move(derby, team, CAR, trait, sign * derby.roll(team.name, trait, rule))


def _roll_for_drunkenness(derby: Derby, team: Team) -> None:
    name = team.name
    number = derby.arena.round
    his_own = team.alive(DRIVER) and team.models[DRIVER].role == DRIVER
    if derby.has(team, "drunk") and his_own and number <= _DRUNK_ROUNDS and not team.car.barred:
        drunk_from = 3 + number
        roll = derby.roll(name, "drunk", "SK18", aim=Aim(lambda face: face < drunk_from))
        if roll >= drunk_from:
            derby.record(did.MoveBarred(name, CAR, "drunk", roll, rule="SK18"))
        else:
            derby.record(did.DriverSober(name, roll, rule="SK18"))


def allow_moves(derby: Derby, team: Team) -> None:
    """Sets how far a team may move. It comes first in the phase, before anybody measures."""
    name = team.name
    number = derby.arena.round
    for who in (CAR, *team.pit_crew):
        inches = _WALK if who else derby.state.garage[name].move - team.penalty
        derby.record(did.MoveAllowed(name, who, inches, rule="SK7"))
        if team.models[who].stuck_in == number:
            derby.record(did.MoveBarred(name, who, "stuck", rule="SK16"))
    if derby.has(team, "empty-tank") and number <= _ROUNDS_WITHOUT_FUEL:
        derby.record(did.MoveBarred(name, CAR, "empty-tank", rule="SK18"))
    _roll_for_drunkenness(derby, team)
    if not team.car.barred:
        _roll_for(derby, team, "turbo", +1)
        _roll_for(derby, team, "sluggish", -1)
    for who in (CAR, *team.pit_crew):
        terrain.suffer_ground(derby, team, who)
    due = derby.has(team, "unwelcome") and "unwelcome" not in team.used
    # The setting is always 3 before rules version 3.
    last_round = derby.state.rules.unwelcome_round
    if due and 0 < last_round <= number and not team.out:
        meet_unwelcome(derby, team)


def allow_attack_move(derby: Derby, team: Team) -> None:
    derby.record(did.MoveAllowed(team.name, CAR, _ATTACK_MOVE, rule="SK14"))
    if not team.car.barred:
        _roll_for(derby, team, "coffee", +1)


def _require_free(team: Team, who: str) -> None:
    if why := team.models[who].barred:
        raise IllegalActionError(_BAR_RULES[why], "barred", team=team.name, who=who, why=why)


def _has_driver(derby: Derby, team: Team) -> bool:
    takes_over = derby.has(team, "drilled") or derby.arena.phase in team.now.codriver_drove
    return team.alive(DRIVER) or (team.alive(CODRIVER) and takes_over)


def take_wheel(derby: Derby, action: actions.TakeWheel) -> None:
    team = derby.acting(action.team, "movement", "attack", car=True)
    require(not _has_driver(derby, team), "SK8", "has_driver", team=team.name)
    require(team.occupants, "SK8", "nobody_aboard", team=team.name)
    require(not team.models[CODRIVER].fired, "SK8", "drives_or_shoots", team=team.name)
    _require_free(team, CAR)
    roll = derby.roll(team.name, "wheel", "SK8")
    derby.record(did.WheelTaken(team.name, roll, rule="SK8"))
    if roll == 1:
        derby.record(did.MoveBarred(team.name, CAR, "stalled", rule="SK8"))
    elif roll == 6:
        change_move(derby, team, CAR, "wheel", derby.roll(team.name, "extra", "SK8"))


class Leg(NamedTuple):
    """One stretch of a move. The model stays on its ground unless it goes `into` another."""

    inches: float
    into: Ground | None = None
    turn: bool = False


def go(derby: Derby, team: Team, who: str, leg: Leg) -> None:
    """Moves a car or a person by one leg, and has the ground take effect."""
    inches, into, turn = leg
    model = team.models[who]
    rule = "SK14" if derby.arena.phase == "attack" else "SK7"
    _require_free(team, who)
    if who == CAR:
        require(not team.now.contacts, "SK14", "in_contact", team=team.name)
        require(team.occupants, "SK8", "nobody_aboard", team=team.name)
        require(_has_driver(derby, team), "SK8", "no_driver", team=team.name)
    left = round(max(0, model.allowance - model.gone), 2)
    total = round(model.gone + inches, 2)
    require(inches <= left, rule, "too_far", team=team.name, who=who, left=left)
    require(not (turn and model.turned), "SK7", "turned", team=team.name)
    slicks = any("oil" in any_team.used for any_team in derby.arena.teams.values())
    require(into != "oil" or slicks, "SK17", "no_slick")
    ground = model.ground if into in (None, "oil") else into
    derby.record(did.Moved(team.name, who, inches, total, ground, turn, rule=rule))
    if into == "difficult":
        terrain.enter_difficult(derby, team, who)
    terrain.suffer_ground(derby, team, who)


def move(derby: Derby, action: actions.Move) -> None:
    team = derby.acting(action.team, "movement", "attack", car=True)
    require(team.now.charge is None, "SK14", "has_charged", team=team.name)
    enters = action.ground not in (None, team.car.ground)
    require(enters or derby.arena.phase == "movement", "SK14", "must_charge")
    go(derby, team, CAR, Leg(action.inches, action.ground, action.turn))
    if action.inches and not team.out:
        terrain.slide(derby, team, action.ground or team.car.ground)


def walk(derby: Derby, action: actions.Walk) -> None:
    team = derby.acting(action.team, "movement")
    require(action.member in team.pit_crew, "SK4", "not_afoot", team=team.name, who=action.member)
    go(derby, team, action.member, Leg(action.inches, action.ground))


def swerve(derby: Derby, action: actions.Swerve) -> None:
    team = derby.acting(action.team, "movement", car=True)
    call_unwelcome(derby, team)


@Step
def call_unwelcome(derby: Derby, team: Team) -> None:
    """Has the unwelcome cheerleader appear in the round that her team has chosen (SK18)."""
    _require_free(team, CAR)
    require(not team.car.gone, "SK18", "has_moved", team=team.name)
    meet_unwelcome(derby, team)


@Step
def meet_unwelcome(derby: Derby, team: Team) -> None:
    """Has the unwelcome cheerleader appear, and the car swerve (SK18)."""
    derby.use(team, "unwelcome", "SK18")
    derby.record(did.Swerved(team.name, *terrain.random_move(derby, team, "SK18"), rule="SK18"))


def cheer(derby: Derby, action: actions.Cheer) -> None:
    derby.require_phase("SK17", "movement")
    team = derby.team(action.team, "SK17")
    require_distinct(action.teams, "SK17")
    derby.use(team, "cheerleader", "SK17")
    for friend in (derby.team(name, "SK17") for name in action.teams or [team.name]):
        require(friend.side == team.side, "SK17", "no_friend", team=team.name, other=friend.name)
        _require_free(friend, CAR)
        require(not friend.car.gone, "SK17", "has_moved", team=friend.name)
        roll = derby.roll(friend.name, "cheerleader", "SK17")
        change_move(derby, friend, CAR, "cheerleader", roll)


def spill_oil(derby: Derby, action: actions.SpillOil) -> None:
    derby.use(derby.acting(action.team, "movement", "attack", car=True), "oil", "SK17")
