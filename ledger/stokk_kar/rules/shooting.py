"""SK3, SK9 and SK10: shooting."""

from collections.abc import Sequence
from typing import NamedTuple

from events.errors import IllegalActionError
from events.stokk_kar import actions
from events.stokk_kar import outcomes as did
from events.stokk_kar.profiles import FACINGS, GUNNERS, GUNNERS_BOLTER, GUNS, Gun, profile_of
from events.stokk_kar.terms import CAR, CODRIVER, DRIVER, SEATS, Facing, Weapon, role_of
from ledger.core.steps import Step
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.harm import NO_SAVE, Attack, Hit, hit_car, hit_person, saves
from ledger.stokk_kar.rules.terrain import sand_affects
from ledger.tabletop.rules import at_least, require
from projections.stokk_kar.state.model import Team

_HALF_ARC = 45
_EXPLOSION = 4
_COVER = {"pit": 2, "sand": 5}
_MECHANICS_UNIT = ("apprentice", "mechanic")


class _Volley(NamedTuple):
    """The team that fired, its gun, and the numbers of the shots that hit."""

    by: str
    gun: Gun
    hits: Sequence[int]


def _weapon_of(derby: Derby, team: Team, who: str) -> tuple[Weapon, str]:
    """Returns a shooter's weapon, and who fires it. Drilled occupants stand in for each other."""
    build = derby.state.garage[team.name].build
    name = team.name
    stands_in = who in SEATS and not team.alive(who) and derby.has(team, "drilled")
    firer = next(iter(team.occupants), who) if stands_in else who
    require(team.alive(firer), "SK9", "lacks", team=name, what=who)
    for either in (who, firer):
        require(not team.models[either].fired, "SK9", "has_fired", team=name, who=either)
    if who in SEATS:
        require(not team.now.swerved, "SK18", "swerved", team=name)
        require(not team.now.stayed, "SK18", "distracted", team=name)
    if who == CODRIVER:
        require(not team.now.codriver_drove, "SK8", "drives_or_shoots", team=name)
        return build.weapon, firer
    weapon = build.second if who == DRIVER else GUNNERS.get(role_of(who))
    require(who != DRIVER or not team.car.moved, "SK17", "must_stand", team=name)
    if weapon is None:
        raise IllegalActionError("SK3", "unarmed", team=name, who=who)
    return weapon, firer


@Step
def may_load_explosive(derby: Derby, shooter: str) -> bool:
    """Tells whether this shooter can use his team's explosive rounds (SK17)."""
    return shooter in SEATS


def _gun_for(derby: Derby, team: Team, weapon: Weapon, action: actions.Shoot) -> Gun:
    """Returns the figures of the gun for this shot, and refuses a shot that it cannot fire."""
    aboard = action.shooter in SEATS
    gun = GUNNERS_BOLTER if weapon == "bolter" and not aboard else GUNS[weapon]
    require(not (gun.heavy and team.car.moved), "SK3", "must_stand", team=team.name)
    is_steadied = aboard and not gun.heavy and not team.car.moved
    reach = 2 * gun.range if is_steadied else gun.range
    require(action.inches <= reach, "SK3", "out_of_range", reach=reach)
    require(not aboard or abs(action.degrees) <= _HALF_ARC, "SK9", "out_of_arc")
    has_rounds = derby.has(team, "explosive") and may_load_explosive(derby, action.shooter)
    require(has_rounds or not action.explosive, "SK17", "lacks", team=team.name, what="explosive")
    return gun._replace(strength=gun.strength + 1) if action.explosive else gun


def _backfire(derby: Derby, firer: str, weapon: Weapon, action: actions.Shoot, shot: int) -> None:
    """Deals out what a 1 to hit does to the firer's own team."""
    team = derby.arena.teams[action.team]
    if weapon == "plasma":
        hit_person(derby, team, firer, Hit("hot", shot))
    if action.explosive:
        hit_person(derby, team, firer, Hit("explosive", shot, strength=_EXPLOSION))
    if action.shooter in SEATS and derby.has(team, "overheating"):
        hit_person(derby, team, DRIVER, Hit("overheating", shot))


def shoot(derby: Derby, action: actions.Shoot) -> None:
    team = derby.acting(action.team, "shooting")
    target = derby.team(action.target, "SK9")
    require(team.side != target.side, "SK9", "no_enemy", team=team.name, other=target.name)
    aims = (*FACINGS, *target.pit_crew)
    require(action.aim in aims, "SK9", "no_such_aim", team=target.name, aims=aims)
    weapon, firer = _weapon_of(derby, team, action.shooter)
    gun = _gun_for(derby, team, weapon, action)
    skill = profile_of(team.models[firer].role).ballistic_skill
    if firer == CODRIVER:
        if derby.has(team, "marksman"):
            skill += 1
        if derby.has(team, "loud"):
            skill -= 1
    needs = 7 - skill
    aim = at_least(needs)
    rolls = tuple(derby.roll(team.name, "hit", "SK9", shot, aim) for shot in range(gun.shots))
    hits = [shot for shot, roll in enumerate(rolls) if roll >= needs]
    derby.record(
        did.VolleyFired(
            team.name,
            firer,
            target.name,
            weapon,
            gun.strength,
            needs,
            rolls,
            len(hits),
            rule="SK9",
        )
    )
    for shot, roll in enumerate(rolls):
        if roll == 1:
            _backfire(derby, firer, weapon, action, shot)
    volley = _Volley(team.name, gun, hits)
    if facing := next((facing for facing in FACINGS if facing == action.aim), None):
        _at_car(derby, target, facing, volley)
    else:
        _at_pit_crew(derby, target, action.aim, volley)


def _at_car(derby: Derby, target: Team, facing: Facing, volley: _Volley) -> None:
    """Rolls for each hit whether it strikes the car or somebody in it (SK10)."""
    by, gun, hits = volley
    on_the_car = []
    for hit in hits:
        if target.out:
            return
        shot = Hit("shot", hit, piercing=gun.piercing, by=by)
        if target.car.ground == "sand" and saves(derby, target, CAR, shot, _COVER["sand"]):
            continue
        rolls = [derby.roll(by, "location", "SK10", hit)]
        who = CAR
        if rolls[0] >= 5:
            rolls.append(derby.roll(by, "seat", "SK10", hit))
            seat = CODRIVER if rolls[1] <= 3 else DRIVER
            who = seat if target.alive(seat) else next(iter(target.occupants), CAR)
        derby.record(did.HitLocated(target.name, who, tuple(rolls), rule="SK10"))
        if who:
            hit_person(derby, target, who, shot)
        else:
            on_the_car.append(hit)
    hit_car(derby, target, Attack(by, facing, on_the_car, gun.strength))


def _cover_of(derby: Derby, team: Team, who: str) -> int:
    """Returns the save that the ground gives a person on foot."""
    ground = team.models[who].ground
    if ground == "sand" and not sand_affects(derby, who):
        return NO_SAVE
    return _COVER.get(ground, NO_SAVE)


def _at_pit_crew(derby: Derby, target: Team, aim: str, volley: _Volley) -> None:
    """Hits a person on foot. A mechanic and his apprentices are one unit, so hits go on (SK4)."""
    by, gun, hits = volley
    unit = [aim]
    if role_of(aim) in _MECHANICS_UNIT:
        unit += [who for role in _MECHANICS_UNIT for who in target.pit_crew if role_of(who) == role]
    for hit in hits:
        if who := next(filter(target.alive, unit), None):
            cover = _cover_of(derby, target, who)
            shot = Hit("shot", hit, gun.strength, gun.piercing, by)
            hit_person(derby, target, who, shot, cover)
