"""The league, its season, and the race that is on the table."""

from collections.abc import Collection
from typing import ClassVar, Literal

from msgspec import Struct, field

from events.formula_de.league import OfferMade, RaceClassified, SponsorListed, StandingSet
from events.formula_de.race import CheckRolled, Extra, GridReason, Move
from events.formula_de.terms import HouseRules, Sky, Status, Tyres, Wear, race_label
from projections.tabletop.state import TableState


class Driver(Struct):
    xp: int = 0
    rank: int | None = None
    last_season: int | None = None
    # His final place in the last season that he raced in.
    last_place: int | None = None
    missed: int = 0
    # He is not expected again, until he starts.
    left: bool = False
    # By sponsor, the races left.
    deals: dict[str, int] = {}
    offers: list[OfferMade] = []


class Score(Struct, array_like=True):
    points: int
    status: Status


class Season(Struct):
    number: int = 1
    starters: list[int] = []
    scores: dict[str, list[Score]] = {}
    # Best first, as they were after the last race.
    standings: list[StandingSet] = []
    # By driver, each race with his rank after it.
    ranks: dict[str, list[tuple[int, int]]] = {}
    prizes: dict[str, int] = {}
    last_race: RaceClassified | None = None
    over: bool = False

    def starts(self, driver: str) -> int:
        return sum(score.status != "dns" for score in self.scores.get(driver, ()))


class Car(Struct):
    name: str
    lined_up_by: GridReason
    built: Wear
    wear: Wear
    deals: tuple[str, ...]
    status: Literal["racing", "pit", "wrecked", "finished", "retired"] = "racing"
    tyres: Tyres = "hard"
    fresh_tyres: bool = True
    # Bought at this stop, so that crossing the line in the pit lane does not age them.
    unused_tyres: bool = False
    # 0 at the start and after a spin.
    gear: int = 0
    started: bool = False
    moved: bool = False
    lap: int = 1
    # The round in which it last crossed the line.
    crossed_in: int = 0
    in_pit_lane: bool = False
    banked: int = 0
    # It missed stops or was blocked, which counts as one missing point.
    halted: bool = False
    missing: int = 0
    debt: int = 0
    wrecked_in: int = 0
    place: int | None = None

    @property
    def npc(self) -> bool:
        return self.lined_up_by == "npc"


class Track(Struct):
    """All that a turn can change, and a redo puts back."""

    cars: dict[str, Car] = {}
    last_gear: int = 1
    weather_due: list[str] = []


class Turn(Struct):
    car: str
    move: Move
    before: Track
    start_roll: int | None = None
    # The gear that it moves in, and that whose die it rolled: a pit stop changes only the first.
    gear: int = 0
    gear_rolled: int = 0
    rolled: bool = False
    spaces: int = 0
    # Repair points that came from this turn's roll.
    points: int = 0
    left_pit: bool = False
    extras: list[tuple[Extra, str]] = []
    checks: list[CheckRolled] = []


class Race(Struct):
    track: Track = field(default_factory=Track)
    rain: tuple[int, ...] = ()
    sun: tuple[int, ...] = ()
    sky: Sky = "changeable"
    wet: bool = False
    locked: bool = False
    round: int = 0
    turn: Turn | None = None

    @property
    def cars(self) -> dict[str, Car]:
        return self.track.cars

    @property
    def running(self) -> list[Car]:
        return [car for car in self.cars.values() if car.status not in ("finished", "retired")]

    @property
    def to_move(self) -> list[Car]:
        """A wreck's first repair roll comes in the round after its elimination."""
        waiting = (car for car in self.running if self.round and not car.moved)
        return [car for car in waiting if car.status != "wrecked" or car.wrecked_in < self.round]


class State(TableState):
    NOUN: ClassVar[str] = "driver"

    rules: HouseRules = HouseRules()
    sponsors: dict[str, SponsorListed] = {}
    drivers: dict[str, Driver] = {}
    season: Season = field(default_factory=Season)
    # By season, the action in which it ended.
    season_endings: dict[int, str] = {}
    race: Race = field(default_factory=Race)

    def participants(self) -> Collection[str]:
        return self.drivers

    @property
    def members(self) -> list[str]:
        return [name for name, driver in self.drivers.items() if not driver.left]

    @property
    def next_race(self) -> tuple[int, int]:
        season = self.season
        return (season.number + 1, 1) if season.over else (season.number, len(season.starters) + 1)

    @property
    def next_match(self) -> str:
        return race_label(*self.next_race)
