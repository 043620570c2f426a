"""What comes of it."""

from typing import Literal

from events.base import Outcome
from events.tabletop import Detail
from events.wide_turns.terms import Box, Condition, Heading, Mark, Profile, Side


class PieceAdded(Outcome, frozen=True, tag="piece.added"):
    piece: str
    profile: Profile
    x: int
    y: int
    heading: Heading
    hp: int | None
    speed: int = 0
    condition: Condition = "sound"
    marks: tuple[Mark, ...] = ()


class RiderAdded(Outcome, frozen=True, tag="rider.added"):
    rider: str
    vehicle: str
    reflex: int


class PieceMoved(Outcome, frozen=True, tag="piece.moved"):
    piece: str
    x: int
    y: int
    heading: Heading


class PieceRemoved(Outcome, frozen=True, tag="piece.removed"):
    piece: str


class SpeedSet(Outcome, frozen=True, tag="speed.set"):
    vehicle: str
    feet: int


class HpSet(Outcome, frozen=True, tag="hp.set"):
    piece: str
    hp: int


class Marked(Outcome, frozen=True, tag="piece.marked"):
    piece: str
    mark: Mark
    on: bool


class ConditionChanged(Outcome, frozen=True, tag="condition.changed"):
    piece: str
    condition: Condition


class CombatSet(Outcome, frozen=True, tag="combat.set"):
    combat: bool


class AreaFound(Outcome, frozen=True, tag="area.found"):
    """The area that a turn sweeps. `rammed` are those of its targets that cannot be overrun."""

    vehicle: str
    side: Side
    area: Box
    end: Box
    heading: Heading
    targets: tuple[str, ...]
    rammed: tuple[str, ...]
    side_length: int


class DcSet(Outcome, frozen=True, tag="dc.set"):
    vehicle: str
    dc: int
    parts: dict[str, int]


class CheckRolled(Outcome, frozen=True, tag="check.rolled"):
    vehicle: str
    roll: int
    total: int
    dc: int
    passed: bool


class CheckWaived(Outcome, frozen=True, tag="check.waived"):
    vehicle: str


class TurnBegan(Detail, frozen=True, tag="turn.began"):
    """A vehicle begins a turn, with the figures that are fixed for all of it."""

    vehicle: str
    bonus: int
    speed: int
    swift: Literal["free", "spent"]


class SwiftUsed(Outcome, frozen=True, tag="swift.used"):
    vehicle: str


class SteppedAside(Outcome, frozen=True, tag="target.stepped_aside"):
    vehicle: str
    target: str


class ManoeuvreRolled(Outcome, frozen=True, tag="manoeuvre.rolled"):
    vehicle: str
    target: str
    manoeuvre: Literal["overrun", "rush"]
    roll: int
    total: int
    cmd: int
    success: bool


class Pushed(Outcome, frozen=True, tag="target.pushed"):
    target: str
    feet: int


class Rammed(Outcome, frozen=True, tag="target.rammed"):
    vehicle: str
    target: str


class DamageRolled(Outcome, frozen=True, tag="damage.rolled"):
    vehicle: str
    rolls: tuple[int, ...]
    total: int
    doubled: bool = False
    ram_rolls: tuple[int, ...] = ()


class Damaged(Outcome, frozen=True, tag="piece.damaged"):
    piece: str
    damage: int
    hardness: int
    taken: int
    hp: int | None


class StopCaused(Outcome, frozen=True, tag="stop.caused"):
    vehicle: str
    target: str


class Thrown(Outcome, frozen=True, tag="rider.thrown"):
    rider: str
    vehicle: str
    feet: int
    rolls: tuple[int, ...]
    damage: int


class ReflexRolled(Outcome, frozen=True, tag="reflex.rolled"):
    rider: str
    roll: int
    total: int
    saved: bool


class TurnEnded(Outcome, frozen=True, tag="turn.ended"):
    vehicle: str
    x: int
    y: int
    heading: Heading
    completed: bool
