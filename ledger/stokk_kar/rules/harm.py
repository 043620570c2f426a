"""SK11 to SK13: what a hit does to people and to cars."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from events.stokk_kar import outcomes as did
from events.stokk_kar.profiles import FACINGS, profile_of
from events.stokk_kar.terms import CAR, CODRIVER, DRIVER, Facing
from ledger.stokk_kar.rules.derby import Derby, change_move
from ledger.tabletop.rules import Aim, at_least
from projections.stokk_kar.state.model import Team

_LOST_BY_TOTAL = (0, 0, 1, 1, 2, 3)
_FUEL_TANK = 6
_TANK_PENALTY = 3
NO_SAVE = 7
SPARES = {"spare-driver": DRIVER, "spare-codriver": CODRIVER}


class Hit(NamedTuple):
    """One hit on a person, or on a car in cover. Only one with a `strength` rolls to wound."""

    # What it comes from, such as a shot or a swamp.
    cause: str
    # Tells its dice apart from those of the action's other hits.
    about: object
    strength: int = 0
    piercing: int = NO_SAVE
    # The team that dealt it, if any did.
    by: str = ""


class Attack(NamedTuple):
    """The hits of one volley or ram on a car. Each is told apart as a `Hit` is by `about`."""

    by: str
    facing: Facing
    hits: Sequence[object]
    strength: int
    damage_bonus: int = 0


def saves(derby: Derby, team: Team, who: str, hit: Hit, needs: int) -> bool:
    """Rolls a save against a hit, and returns whether it succeeds."""
    rule = "SK11" if who else "SK16"
    roll = derby.roll(team.name, "save", rule, (who, hit.cause, hit.about), at_least(needs, who))
    derby.record(did.SaveRolled(team.name, who, hit.cause, roll, needs, roll >= needs, rule=rule))
    return roll >= needs


def hit_person(derby: Derby, team: Team, who: str, hit: Hit, cover: int = NO_SAVE) -> None:
    """Rolls to wound and to save. A team that has nobody left to drive is out."""
    if not team.alive(who):
        return
    model = team.models[who]
    profile = profile_of(model.role)
    if hit.strength:
        needs = min(6, max(2, 4 - hit.strength + profile.toughness))
        about = (who, hit.cause, hit.about)
        roll = derby.roll(hit.by or team.name, "wound", "SK11", about, at_least(needs))
        derby.record(
            did.WoundRolled(team.name, who, hit.strength, roll, needs, roll >= needs, rule="SK11")
        )
        if roll < needs:
            return
    needs = min(cover, profile.save if hit.piercing > profile.save else NO_SAVE)
    if needs == NO_SAVE or not saves(derby, team, who, hit, needs):
        derby.record(did.Wounded(team.name, who, model.health - 1, rule="SK11"))
        has_a_spare = any(
            member.role in SPARES and member.health for member in team.models.values()
        )
        if not (team.out or team.occupants or has_a_spare):
            put_out(derby, team, "crewless", hit.by)


def lose_structure(derby: Derby, team: Team, lost: int, rule: str, by: str = "") -> None:
    derby.record(did.StructureLost(team.name, lost, max(0, team.car.health - lost), rule=rule))
    if not team.alive(CAR):
        put_out(derby, team, "destroyed", by)


def put_out(derby: Derby, team: Team, why: Literal["destroyed", "crewless"], by: str) -> None:
    derby.record(did.CarOut(team.name, why, by, rule="SK1" if why == "destroyed" else "SK8"))
    count_kill(derby, team, +1)


def count_kill(derby: Derby, victim: Team, points: int) -> None:
    """Gives these points to the enemy who has put a car out, if the mission counts kills (SK20)."""
    victor = derby.arena.teams.get(victim.out_by)
    if derby.arena.mission == "kills" and victor and victor.side != victim.side:
        derby.record(did.Scored(victor.name, victor.points + points, rule="SK20"))


def hit_car(derby: Derby, team: Team, attack: Attack) -> None:
    """Rolls all hits against the armour and only then for damage, as at the table."""
    by, facing, hits, strength, bonus = attack
    armour = derby.state.garage[team.name].armour[FACINGS.index(facing)]
    through = []
    for hit in () if team.out else hits:
        roll = derby.roll(by, "armour", "SK12", hit, at_least(armour - strength))
        margin = strength + roll - armour
        result: did.Piercing = "holds" if margin < 0 else "penetrated" if margin else "glance"
        derby.record(did.ArmourTested(team.name, strength, roll, armour, result, rule="SK12"))
        if result == "penetrated":
            through.append((hit, bonus + 1))
        elif result == "glance":
            through.append((hit, bonus))
    for hit, extra in through:
        if team.out:
            return
        roll = derby.roll(by, "damage", "SK13", hit, Aim(bonus=extra))
        total = min(_FUEL_TANK, roll + extra)
        lost = _LOST_BY_TOTAL[total - 1]
        derby.record(did.DamageRolled(team.name, roll, total, lost, rule="SK13"))
        if lost:
            lose_structure(derby, team, lost, "SK13", by)
        if total == _FUEL_TANK and not team.out:
            derby.record(did.FuelTankHit(team.name, team.penalty + _TANK_PENALTY, rule="SK13"))
            if derby.arena.phase == "movement":
                change_move(derby, team, CAR, "tank", -_TANK_PENALTY)
            for who in team.occupants:
                hit_person(derby, team, who, Hit("tank", hit, by=by))


def fill_seats(derby: Derby) -> None:
    """Gives a spare who rides along his dead colleague's seat, once an action is over (SK4)."""
    for team in derby.arena.running:
        for who, model in list(team.models.items()):
            if model.riding and not team.alive(seat := SPARES[model.role]):
                derby.record(did.SeatTaken(team.name, who, seat, rule="SK4"))
