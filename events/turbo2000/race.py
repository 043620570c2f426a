"""What happens on the track (T7 to T16). Section 0 is qualifying."""

from typing import Literal

from events.base import Outcome
from events.turbo2000.house_rules import Mishap
from events.turbo2000.terms import BonusKind, Championship, Race


class CalendarSet(Outcome, frozen=True, tag="calendar.set"):
    races: tuple[Race, ...]


class RaceAnnounced(Outcome, frozen=True, tag="race.announced"):
    round: str
    race: Race


class EntryRepeated(Outcome, frozen=True, tag="entry.repeated"):
    """T46: a standing order enters a car. `running` counts the team's rounds without a sheet."""

    team: str
    driver: str
    written_for: str
    running: int


class EntryAccepted(Outcome, frozen=True, tag="entry.accepted"):
    """A car is entered. `points` is what it may spend in qualifying and in each section."""

    team: str
    driver: str
    driver_rating: int
    chassis: str
    engine: str
    tyres: str
    boost: int
    daring: int
    performance: int
    risk: int
    points: tuple[int, ...]


class EngineWorn(Outcome, frozen=True, tag="car.engine_worn"):
    driver: str
    stage: Literal["qualifying", "start"]
    boost: int
    loss: int
    rating: int


class ChassisWorn(Outcome, frozen=True, tag="car.chassis_worn"):
    driver: str
    loss: int
    rating: int


class RiskChecked(Outcome, frozen=True, tag="car.risk_checked"):
    """A car has rolled for a mishap.

    `points` is what is left for this stage. `points_lost` and `ratings` are the mishap's effect.
    """

    driver: str
    section: int
    risk: int
    count: int
    points: int
    effect: Mishap | None = None
    ratings: dict[Championship, int] = {}
    points_lost: int = 0


class CarRetired(Outcome, frozen=True, tag="car.retired"):
    driver: str
    section: int
    broken: tuple[Championship, ...]


class CarQualified(Outcome, frozen=True, tag="car.qualified"):
    driver: str
    position: int
    points: int


class CarNotQualified(Outcome, frozen=True, tag="car.not_qualified"):
    driver: str
    position: int
    points: int
    grid: int


class CarOvertook(Outcome, frozen=True, tag="car.overtook"):
    """A car passes a rival. It spent `gap` to close up, and then `cost` to pass."""

    driver: str
    section: int
    rival: str
    gap: int
    distance: int
    cost: int
    points_left: int


class CarHeldUp(Outcome, frozen=True, tag="car.held_up"):
    """A car cannot pass a rival. Without a `cost`, the section's overtaking costs were used up."""

    driver: str
    section: int
    rival: str
    gap: int
    distance: int
    points_lost: int
    cost: int | None = None


class SectionCompleted(Outcome, frozen=True, tag="car.completed_section"):
    driver: str
    section: int
    position: int
    distance: int
    gain: int


class CarFinished(Outcome, frozen=True, tag="car.finished"):
    driver: str
    place: int
    distance: int


class BonusWon(Outcome, frozen=True, tag="bonus.won"):
    driver: str
    kind: BonusKind
    rank: int
    prize: int
    section: int | None = None
