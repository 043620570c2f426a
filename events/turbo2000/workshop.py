"""How parts come and go, deals aside, and how they are developed (T16, T25 to T28)."""

from typing import Literal

from events.base import Outcome
from events.turbo2000.terms import Kind


class PartsEvent(Outcome, frozen=True):
    team: str
    part: str
    quantity: int


class PartsGranted(PartsEvent, frozen=True, tag="parts.granted"):
    reason: Literal["setup", "starting_kit", "correction"]


class PartsTaken(PartsEvent, frozen=True, tag="parts.taken"):
    reason: Literal["correction", "withdrawal"]


class PartsBuilt(PartsEvent, frozen=True, tag="parts.built"):
    pass


class PartsScrapped(PartsEvent, frozen=True, tag="parts.scrapped"):
    pass


class PartWorn(Outcome, frozen=True, tag="part.worn"):
    """The race turned one `part` into `worn` or, without that, used it up."""

    team: str
    part: str
    worn: str | None = None


class MaintenanceCharged(Outcome, frozen=True, tag="parts.maintained"):
    team: str
    kind: Kind
    quantity: int
    unit_cost: int


class DevelopmentEvent(Outcome, frozen=True):
    """A team's level and digits for one kind, as they stand afterwards."""

    team: str
    kind: Kind
    level: int
    digits: str


class DevelopmentStarted(DevelopmentEvent, frozen=True, tag="development.started"):
    pass


class DevelopmentAdvanced(DevelopmentEvent, frozen=True, tag="development.advanced"):
    new_level: bool = False


class DevelopmentCorrected(DevelopmentEvent, frozen=True, tag="development.corrected"):
    """The game master has set a team's development. At level 0 the team has none."""
