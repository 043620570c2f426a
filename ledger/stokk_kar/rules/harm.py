"""SK11 to SK13: what a hit does to people and to cars."""

from collections.abc import Sequence
from typing import Literal

from events.stokk_kar import outcomes as did
from events.stokk_kar.profiles import FACINGS, profile_of
from events.stokk_kar.terms import CAR, CODRIVER, DRIVER, Facing
from ledger.stokk_kar.rules.derby import Derby, change_move
from projections.stokk_kar.state.model import Team

_LOST_BY_TOTAL = (0, 0, 1, 1, 2, 3)
_FUEL_TANK, _TANK_PENALTY = 6, 3
NO_SAVE = 7
SPARES = {"spare-driver": DRIVER, "spare-codriver": CODRIVER}


def saves(derby: Derby, team: Team, who: str, against: str, needs: int, about: object) -> bool:
    rule = "SK11" if who else "SK16"
    roll = derby.roll(team.name, "save", rule, (who, against, about))
    derby.record(did.SaveRolled(team.name, who, against, roll, needs, roll >= needs, rule=rule))
    return roll >= needs


def hit_person(
    derby: Derby,
    team: Team,
    who: str,
    against: str,
    about: object = "",
    *,
    strength: int = 0,
    piercing: int = NO_SAVE,
    cover: int = NO_SAVE,
    by: str = "",
) -> None:
    """Only a hit with a `strength` rolls to wound."""
    if not team.alive(who):
        return
    model = team.models[who]
    profile = profile_of(model.role)
    if strength:
        needs = min(6, max(2, 4 - strength + profile.toughness))
        roll = derby.roll(by or team.name, "wound", "SK11", (who, against, about))
        derby.record(
            did.WoundRolled(team.name, who, strength, roll, needs, roll >= needs, rule="SK11")
        )
        if roll < needs:
            return
    needs = min(cover, profile.save if piercing > profile.save else NO_SAVE)
    if needs == NO_SAVE or not saves(derby, team, who, against, needs, about):
        derby.record(did.Wounded(team.name, who, model.health - 1, rule="SK11"))
        spares = (own for own in team.models.values() if own.role in SPARES and own.health)
        if not (team.out or team.occupants or any(spares)):
            _put_out(derby, team, "crewless", by)


def lose_structure(derby: Derby, team: Team, lost: int, rule: str, by: str = "") -> None:
    derby.record(did.StructureLost(team.name, lost, max(0, team.car.health - lost), rule=rule))
    if not team.alive(CAR):
        _put_out(derby, team, "destroyed", by)


def _put_out(derby: Derby, team: Team, why: Literal["destroyed", "crewless"], by: str) -> None:
    derby.record(did.CarOut(team.name, why, by, rule="SK1" if why == "destroyed" else "SK8"))
    victor = derby.arena.teams.get(by)
    if derby.arena.mission == "kills" and victor and victor.side != team.side:
        derby.record(did.Scored(by, victor.points + 1, rule="SK20"))


def hit_car(
    derby: Derby,
    team: Team,
    facing: Facing,
    hits: Sequence[object],
    strength: int,
    by: str,
    bonus: int = 0,
) -> None:
    """As at the table, all hits roll against the armour before any rolls for damage."""
    armour, through = derby.state.garage[team.name].armour[FACINGS.index(facing)], []
    for hit in () if team.out else hits:
        roll = derby.roll(by, "armour", "SK12", hit)
        margin = strength + roll - armour
        result: did.Piercing = "holds" if margin < 0 else "penetrated" if margin else "glance"
        derby.record(did.ArmourTested(team.name, strength, roll, armour, result, rule="SK12"))
        through += [(hit, bonus + (margin > 0))] * (margin >= 0)
    for hit, extra in through:
        if team.out:
            return
        roll = derby.roll(by, "damage", "SK13", hit)
        total = min(_FUEL_TANK, roll + extra)
        lost = _LOST_BY_TOTAL[total - 1]
        derby.record(did.DamageRolled(team.name, roll, total, lost, rule="SK13"))
        if lost:
            lose_structure(derby, team, lost, "SK13", by)
        if total == _FUEL_TANK and not team.out:
            derby.record(did.FuelTankHit(team.name, team.penalty + _TANK_PENALTY, rule="SK13"))
            if derby.arena.phase == "movement":
                change_move(derby, team, CAR, "tank", -_TANK_PENALTY, "SK13")
            for who in team.occupants:
                hit_person(derby, team, who, "tank", hit, by=by)


def fill_seats(derby: Derby) -> None:
    """SK4: once an action is over, a spare who rides along takes his dead colleague's seat."""
    for team in derby.arena.running:
        for who, model in list(team.models.items()):
            if model.riding and not team.alive(seat := SPARES[model.role]):
                derby.record(did.SeatTaken(team.name, who, seat, rule="SK4"))
