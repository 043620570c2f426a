"""What the players say. Distances are inches."""

from events.stokk_kar.terms import (
    Advantage,
    Drawback,
    Facing,
    Ground,
    Mission,
    Role,
    Weapon,
    Weight,
)
from events.tabletop import Action


class BuildTeam(Action, frozen=True, tag="act.team"):
    name: str
    weight: Weight
    weapon: Weapon
    crew: tuple[Role, ...]
    advantages: tuple[Advantage, ...] = ()
    drawbacks: tuple[Drawback, ...] = ()
    second: Weapon | None = None


class Ally(Action, frozen=True, tag="act.ally"):
    teams: tuple[str, ...]


class Start(Action, frozen=True, tag="act.start"):
    mission: Mission
    teams: tuple[str, ...] = ()
    rounds: int | None = None


class StartMadeUp(Action, frozen=True, tag="act.mission"):
    title: str
    teams: tuple[str, ...] = ()
    rounds: int | None = None


class Next(Action, frozen=True, tag="act.next"):
    pass


class End(Action, frozen=True, tag="act.end"):
    pass


class Board(Action, frozen=True, tag="act.board"):
    team: str
    member: str


class SendSpy(Action, frozen=True, tag="act.spy"):
    team: str
    target: str


class Cheer(Action, frozen=True, tag="act.cheer"):
    team: str
    teams: tuple[str, ...] = ()


class TakeWheel(Action, frozen=True, tag="act.drive"):
    team: str


class Move(Action, frozen=True, tag="act.move"):
    team: str
    inches: float
    ground: Ground | None = None
    turn: bool = False


class Walk(Action, frozen=True, tag="act.walk"):
    team: str
    member: str
    inches: float
    ground: Ground | None = None


class Swerve(Action, frozen=True, tag="act.swerve"):
    team: str


class SpillOil(Action, frozen=True, tag="act.oil"):
    team: str


class Repair(Action, frozen=True, tag="act.repair"):
    team: str
    apprentices: int | None = None


class Shoot(Action, frozen=True, tag="act.shoot"):
    """A team shoots at a target. `aim` is a facing of the car, or a member of the pit crew."""

    team: str
    target: str
    aim: str
    inches: float
    shooter: str = "codriver"
    degrees: int = 0
    explosive: bool = False


class Charge(Action, frozen=True, tag="act.charge"):
    team: str
    target: str
    facing: Facing
    inches: float


class Touch(Action, frozen=True, tag="act.touch"):
    team: str
    target: str
    facing: Facing
    own: Facing = "front"


class Fight(Action, frozen=True, tag="act.fight"):
    pass


class Capture(Action, frozen=True, tag="act.flag"):
    team: str


class Hold(Action, frozen=True, tag="act.hold"):
    team: str
    markers: int


class GivePoints(Action, frozen=True, tag="act.points"):
    team: str
    amount: int


class CorrectStructure(Action, frozen=True, tag="act.sp"):
    team: str
    sp: int
    reason: str


class Reroll(Action, frozen=True, tag="act.reroll"):
    team: str
    number: int


# The actions within a match. A reroll plays the last of them again.
Deed = (
    Next | End | Board | SendSpy | Cheer | TakeWheel | Move | Walk | Swerve | SpillOil | Repair
    | Shoot | Charge | Touch | Fight | Capture | Hold | GivePoints | CorrectStructure
)  # fmt: skip
