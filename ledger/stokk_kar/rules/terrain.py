"""SK16: terrain."""

from events.stokk_kar import outcomes as did
from events.stokk_kar.terms import CAR, Ground
from ledger.core.steps import Step
from ledger.stokk_kar.rules.derby import Derby, change_move
from ledger.stokk_kar.rules.harm import Hit, hit_person, lose_structure
from ledger.tabletop.rules import Aim
from projections.stokk_kar.state.model import Team

_SWAMP_STRENGTH = 3
_STUCK = 5


def random_move(derby: Derby, team: Team, rule: str) -> tuple[int, int]:
    """Rolls a distance in inches, and a direction."""
    inches = sum(derby.roll(team.name, "distance", rule) for _ in range(2))
    return inches, derby.roll_direction(team.name, rule)


def _test(derby: Derby, team: Team, who: str, ground: Ground, fails: range) -> bool:
    """Rolls a model's test of the ground, and returns whether it fails."""
    if who == CAR and derby.has(team, "off-road"):
        roll = derby.roll_off_road(team.name, ground, fails)
    else:
        aim = Aim(lambda face: face not in fails, member=who)
        roll = derby.roll(team.name, ground, "SK16", who, aim)
    derby.record(did.GroundTested(team.name, who, ground, roll, roll in fails, rule="SK16"))
    return roll in fails


def enter_difficult(derby: Derby, team: Team, who: str) -> None:
    model = team.models[who]
    change_move(derby, team, who, "difficult", min(0, model.gone - model.allowance) / 2)
    if who == CAR and _test(derby, team, who, "difficult", range(1, 2)):
        driver = derby.arena.driver_of(team.name)
        lose_structure(derby, team, 1, "SK16", "" if driver == team.name else driver)


@Step
def sand_affects(derby: Derby, who: str) -> bool:
    """Tells whether sand slows and covers this model."""
    return True


def suffer_ground(derby: Derby, team: Team, who: str) -> None:
    """Has sand or swamp take effect, once in a round in which a model enters it or starts there."""
    model = team.models[who]
    if model.ground in model.tested:
        return
    if model.ground == "sand" and sand_affects(derby, who):
        roll = derby.roll(team.name, "sand", "SK16", who)
        derby.record(did.GroundTested(team.name, who, "sand", roll, rule="SK16"))
        change_move(derby, team, who, "sand", -roll)
    elif model.ground == "swamp":
        for person in team.occupants if who == CAR else [who]:
            hits = derby.roll(team.name, "swamp_hits", "SK16", person, Aim(member=person))
            for hit in range(hits):
                hit_person(derby, team, person, Hit("swamp", hit, strength=_SWAMP_STRENGTH))
        if team.alive(who) and not team.out:
            _test(derby, team, who, "swamp", range(_STUCK, 7))


def slide(derby: Derby, team: Team, ground: Ground) -> None:
    if ground == "oil" or (ground == "ice" and not derby.has(team, "spikes")):
        rule = "SK17" if ground == "oil" else "SK16"
        derby.record(did.Slid(team.name, *random_move(derby, team, rule), rule=rule))
