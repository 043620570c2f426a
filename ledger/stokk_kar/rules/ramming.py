"""SK14 and SK15: ramming."""

from events.stokk_kar import actions
from events.stokk_kar import outcomes as did
from events.stokk_kar.profiles import FACINGS
from events.stokk_kar.terms import CAR, Facing
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.harm import Attack, hit_car
from ledger.stokk_kar.rules.movement import Leg, go
from ledger.tabletop.rules import at_least, require
from projections.stokk_kar.state.model import Team

_FAST = 12
_LONG_CHARGE = 3


def _opponent(derby: Derby, team: Team, name: str) -> Team:
    target = derby.team(name, "SK14")
    driver = derby.arena.teams[derby.arena.driver_of(team.name)]
    hostile = target is not team and (target.side != driver.side or _is_swerving(derby, team))
    require(hostile, "SK14", "no_enemy", team=team.name, other=name)
    return target


def _is_swerving(derby: Derby, team: Team) -> bool:
    return team.now.swerved and derby.arena.phase == "movement"


def charge(derby: Derby, action: actions.Charge) -> None:
    team = derby.team(action.team, "SK14")
    target = _opponent(derby, team, action.target)
    require(team.now.charge is None, "SK14", "has_charged", team=team.name)
    if swerving := _is_swerving(derby, team):
        fits = action.inches <= team.car.gone
        require(fits, "SK18", "too_far", team=team.name, who=CAR, left=team.car.gone)
    else:
        derby.acting(team.name, "attack", car=True)
        require(action.inches or team.car.gone, "SK14", "no_charge")
        go(derby, team, CAR, Leg(action.inches))
    if not team.out:
        inches = action.inches if swerving else team.car.gone
        derby.record(
            did.ContactMade(team.name, target.name, action.facing, "front", inches, rule="SK14")
        )
    if swerving:
        # SK18: the other car may have moved on by the attack phase, so this ram comes at once.
        _ram(derby, team, target, action.facing)
        derby.record(did.FightsOver(rule="SK18"))


def touch(derby: Derby, action: actions.Touch) -> None:
    derby.require_phase("SK14", "attack")
    team = derby.team(action.team, "SK14")
    target = _opponent(derby, team, action.target)
    derby.record(did.ContactMade(team.name, target.name, action.facing, action.own, rule="SK14"))


def fight(derby: Derby, _: actions.Fight) -> None:
    derby.require_phase("SK14", "attack")
    arena = derby.arena
    require(any(team.now.contacts for team in arena.running), "SK14", "no_contact")
    for team in (arena.teams[name] for name in dict.fromkeys(arena.queue)):
        side = arena.teams[arena.driver_of(team.name)].side
        touched = (arena.teams[name] for name in team.now.contacts)
        target = next((other for other in touched if not other.out and other.side != side), None)
        if target and not team.out:
            _ram(derby, team, target, team.now.contacts[target.name])
    derby.record(did.FightsOver(rule="SK14"))


def _ram(derby: Derby, team: Team, target: Team, facing: Facing) -> None:
    by = derby.arena.driver_of(team.name)
    charged = team.now.charged == target.name
    attacks = derby.roll(by, "attacks", "SK14", team.name)
    if charged:
        attacks += 2 if derby.has(team, "wrecking-ball") else 1
    needs = 6 if target.car.moved >= _FAST else 4 if target.car.moved else 0
    blows = [(team.name, n) for n in range(attacks)]
    rolls = {blow: derby.roll(by, "hit", "SK14", blow, at_least(needs)) for blow in blows if needs}
    hits = [blow for blow in blows if rolls.get(blow, 0) >= needs]
    run_up = charged and (team.now.charge or 0) > _LONG_CHARGE
    strength = 4 + derby.state.garage[team.name].armour[0] - 10 + FACINGS.index(facing)
    if run_up:
        strength += 1
    shown = tuple(rolls.values())
    derby.record(
        did.Rammed(team.name, target.name, attacks, needs, shown, len(hits), strength, rule="SK15")
    )
    bonus = 1 if derby.has(team, "ram") else 0
    if derby.has(target, "badly-built"):
        bonus += 1
    hit_car(derby, target, Attack(by, facing, hits, strength, bonus))
