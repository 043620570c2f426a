"""On race night. `left` is what remains of the wear points that an event is about."""

from typing import Literal

from events.base import Outcome
from events.formula_de.terms import Check, Part, Sky, Tyres, Wear
from events.tabletop import Detail

GridReason = Literal["newcomer", "rank", "last_season", "standings", "npc"]
Move = Literal["gear", "npc", "pit", "wreck", "wait"]
Extra = Literal["redline", "soft", "skid", "slipstream"]
Purpose = Literal["shift", "brake", "block", "overshoot", "redline", "slipstream"]
Ruin = Literal["tyres", "stops", "blocked", "body", "engine", "suspension"]


class CarLinedUp(Outcome, frozen=True, tag="car.lined_up"):
    car: str
    position: int
    reason: GridReason
    rolls: tuple[int, ...] = ()
    wear: Wear = {}
    deals: tuple[str, ...] = ()


class CarBuilt(Outcome, frozen=True, tag="car.built"):
    car: str
    wear: Wear


class TyresChosen(Outcome, frozen=True, tag="tyres.chosen"):
    car: str
    sort: Tyres


class BandsSet(Detail, frozen=True, tag="weather.bands"):
    rain: tuple[int, ...]
    sun: tuple[int, ...]


class WeatherChecked(Outcome, frozen=True, tag="weather.checked"):
    roll: int
    result: Sky
    sky: Sky
    wet: bool
    locked: bool


class WeatherDue(Outcome, frozen=True, tag="weather.due"):
    car: str


class RoundBegan(Outcome, frozen=True, tag="race.round_began"):
    number: int


class TurnBegan(Detail, frozen=True, tag="turn.began"):
    car: str
    move: Move


class TurnTakenBack(Outcome, frozen=True, tag="turn.taken_back"):
    """A turn is taken back. All cars are as they were before it, but XP is not."""

    car: str


class StartChecked(Outcome, frozen=True, tag="start.checked"):
    car: str
    roll: int
    start: Literal["stall", "normal", "flying"]
    spaces: int = 0


class WearPaid(Outcome, frozen=True, tag="wear.paid"):
    car: str
    part: Part
    amount: int
    left: int
    purpose: Purpose


class GearRolled(Outcome, frozen=True, tag="gear.rolled"):
    car: str
    gear: int
    roll: int
    skid: int = 0


class NpcMoved(Outcome, frozen=True, tag="npc.moved"):
    car: str
    gear: int
    roll: int
    spaces: int


class MoveExtended(Outcome, frozen=True, tag="move.extended"):
    car: str
    by: Extra
    extra: int
    spaces: int
    other: str = ""


class MoveShortened(Outcome, frozen=True, tag="move.shortened"):
    car: str
    spaces: int


class CarSpun(Outcome, frozen=True, tag="car.spun"):
    car: str


class CheckRolled(Outcome, frozen=True, tag="check.rolled"):
    """A car rolls a check. A roll up to `limit` does damage."""

    car: str
    check: Check
    roll: int
    limit: int
    part: Part
    damaged: bool
    left: int
    other: str = ""


class CheckSpared(Outcome, frozen=True, tag="check.spared"):
    car: str
    gear: int


class CheckWithdrawn(Outcome, frozen=True, tag="check.withdrawn"):
    """A check is withdrawn, to be rolled again. `index` counts the checks of this turn."""

    car: str
    check: Check
    index: int
    part: Part
    left: int


class CarEliminated(Outcome, frozen=True, tag="car.eliminated"):
    car: str
    by: Ruin
    missing: int
    debt: int


class DebtChanged(Outcome, frozen=True, tag="debt.changed"):
    car: str
    missing: int
    debt: int
    halted: bool = False


class CarReprieved(Outcome, frozen=True, tag="car.reprieved"):
    car: str


class WreckWorkedOn(Outcome, frozen=True, tag="wreck.worked_on"):
    car: str
    roll: int
    debt: int
    wasted: int
    gear: int | None = None


class CarRecovered(Outcome, frozen=True, tag="car.recovered"):
    car: str
    wear: Wear


class LaneChanged(Outcome, frozen=True, tag="lane.changed"):
    car: str
    in_pit_lane: bool


class PitReached(Outcome, frozen=True, tag="pit.reached"):
    car: str
    points: int
    banked: int


class PitRolled(Outcome, frozen=True, tag="pit.rolled"):
    """A car rolls its repair die in the pit. `gear` is set if that is a gear die."""

    car: str
    points: int
    banked: int
    gear: int | None = None


class RepairBought(Outcome, frozen=True, tag="repair.bought"):
    car: str
    part: Part
    left: int
    points: int
    banked: int
    sort: Tyres | None = None


class PointsBanked(Outcome, frozen=True, tag="points.banked"):
    car: str
    banked: int
    lost: int


class PitLeft(Outcome, frozen=True, tag="pit.left"):
    car: str
    spaces: int
    gear: int


class LapBegan(Outcome, frozen=True, tag="lap.began"):
    car: str
    lap: int
    fresh_tyres: bool


class CarFinished(Outcome, frozen=True, tag="car.finished"):
    car: str
    place: int


class CarRetired(Outcome, frozen=True, tag="car.retired"):
    car: str
