"""What comes of it. `team` is the one that it happens to, and `who` is empty for its car."""

from typing import Literal

from events.base import Outcome
from events.stokk_kar.terms import Build, Facing, Ground, HouseRules, Mission, Phase, Weapon
from events.tabletop import Detail

Bar = Literal["drunk", "empty-tank", "stuck", "stalled"]
Ability = Literal["cheerleader", "oil", "spy", "unwelcome"]
Piercing = Literal["holds", "glance", "penetrated"]
Luck = Literal["chief", "quality", "mascot"]


class RulesSet(Detail, frozen=True, tag="rules.set"):
    rules: HouseRules


class TeamBuilt(Outcome, frozen=True, tag="team.built"):
    team: str
    build: Build
    armour: tuple[int, ...]
    move: int


class SideFormed(Outcome, frozen=True, tag="side.formed"):
    teams: tuple[str, ...]


class MissionSet(Outcome, frozen=True, tag="mission.set"):
    mission: Mission
    rounds: int | None = None


class MissionMadeUp(Outcome, frozen=True, tag="mission.made_up"):
    title: str
    rounds: int | None = None


class TeamEntered(Outcome, frozen=True, tag="team.entered"):
    team: str
    side: str
    sp: int
    wounds: dict[str, int]
    rerolls: int = 0


class CarReplaced(Outcome, frozen=True, tag="car.replaced"):
    team: str
    sp: int
    wounds: dict[str, int]


class RoundBegan(Outcome, frozen=True, tag="arena.round_began"):
    number: int


class InitiativeRolled(Outcome, frozen=True, tag="initiative.rolled"):
    team: str
    position: int
    rolls: tuple[int, ...]


class PhaseBegan(Outcome, frozen=True, tag="phase.began"):
    phase: Phase


class TurnReached(Detail, frozen=True, tag="turn.reached"):
    team: str
    position: int


class AbilityUsed(Outcome, frozen=True, tag="ability.used"):
    team: str
    ability: Ability
    target: str = ""


class SpiesOrdered(Outcome, frozen=True, tag="spies.ordered"):
    teams: tuple[str, ...]
    rolls: tuple[tuple[int, ...], ...]


class MoveAllowed(Detail, frozen=True, tag="move.allowed"):
    team: str
    who: str
    inches: float


class MoveChanged(Outcome, frozen=True, tag="move.changed"):
    """A move gets longer or shorter. `inches` is the whole move, with what is done of it."""

    team: str
    who: str
    why: str
    change: float
    inches: float


class MoveBarred(Outcome, frozen=True, tag="move.barred"):
    team: str
    who: str
    why: Bar
    roll: int | None = None


class DriverSober(Detail, frozen=True, tag="driver.sober"):
    team: str
    roll: int


class WheelTaken(Outcome, frozen=True, tag="wheel.taken"):
    team: str
    roll: int


class Moved(Outcome, frozen=True, tag="model.moved"):
    team: str
    who: str
    inches: float
    total: float
    ground: Ground
    turned: bool = False


class GroundTested(Outcome, frozen=True, tag="ground.tested"):
    team: str
    who: str
    ground: Ground
    roll: int
    failed: bool = False


class Slid(Outcome, frozen=True, tag="car.slid"):
    team: str
    inches: int
    clock: int


class Swerved(Outcome, frozen=True, tag="car.swerved"):
    team: str
    inches: int
    clock: int


class Stayed(Outcome, frozen=True, tag="car.stayed"):
    """A car that cannot move does not swerve. Its occupants still cannot shoot in this round."""

    team: str


class VolleyFired(Outcome, frozen=True, tag="volley.fired"):
    team: str
    who: str
    target: str
    weapon: Weapon
    strength: int
    needs: int
    rolls: tuple[int, ...]
    hits: int


class HitLocated(Outcome, frozen=True, tag="hit.located"):
    team: str
    who: str
    rolls: tuple[int, ...]


class ArmourTested(Outcome, frozen=True, tag="armour.tested"):
    team: str
    strength: int
    roll: int
    armour: int
    result: Piercing


class DamageRolled(Outcome, frozen=True, tag="damage.rolled"):
    team: str
    roll: int
    total: int
    lost: int


class StructureLost(Outcome, frozen=True, tag="structure.lost"):
    team: str
    lost: int
    sp: int


class StructureCorrected(Outcome, frozen=True, tag="structure.corrected"):
    team: str
    was: int
    sp: int
    reason: str


class CarRestored(Outcome, frozen=True, tag="car.restored"):
    """A correction puts a destroyed car back into the match."""

    team: str


class FuelTankHit(Outcome, frozen=True, tag="tank.hit"):
    team: str
    penalty: int


class WoundRolled(Outcome, frozen=True, tag="wound.rolled"):
    team: str
    who: str
    strength: int
    roll: int
    needs: int
    wounded: bool


class SaveRolled(Outcome, frozen=True, tag="save.rolled"):
    team: str
    who: str
    against: str
    roll: int
    needs: int
    saved: bool


class Wounded(Outcome, frozen=True, tag="person.wounded"):
    team: str
    who: str
    left: int


class SpareBoarded(Outcome, frozen=True, tag="spare.boarded"):
    team: str
    who: str


class SeatTaken(Outcome, frozen=True, tag="seat.taken"):
    team: str
    who: str
    seat: str


class CarOut(Outcome, frozen=True, tag="car.out"):
    team: str
    why: Literal["destroyed", "crewless"]
    by: str = ""


class ContactMade(Outcome, frozen=True, tag="contact.made"):
    team: str
    target: str
    facing: Facing
    own: Facing
    charge: float | None = None


class Rammed(Outcome, frozen=True, tag="ram.rolled"):
    """A car rolls its ramming attacks. It `needs` 0 against a car that stood still."""

    team: str
    target: str
    attacks: int
    needs: int
    rolls: tuple[int, ...]
    hits: int
    strength: int


class FightsOver(Detail, frozen=True, tag="fights.over"):
    pass


class RepairBegun(Outcome, frozen=True, tag="repair.begun"):
    team: str
    apprentices: int


class RepairEnded(Outcome, frozen=True, tag="repair.ended"):
    team: str
    done: bool
    sp: int


class Scored(Outcome, frozen=True, tag="points.set"):
    team: str
    points: int


class RollCounted(Detail, frozen=True, tag="roll.counted"):
    """A die as it stands. Its `key` finds it again if the action is played anew."""

    team: str
    key: str
    purpose: str
    sides: int
    face: int
    rerolled: bool = False


class RolledAgain(Outcome, frozen=True, tag="roll.repeated"):
    """An off-road car rolls a die again. `first` is what it showed before."""

    team: str
    first: int


class RerollUsed(Outcome, frozen=True, tag="reroll.used"):
    """The last action is undone, to be played with all of its other dice."""

    team: str
    luck: Luck
    key: str
    purpose: str
    face: int
