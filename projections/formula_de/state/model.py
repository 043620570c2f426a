"""The league, its season, and the race that is on the table."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import ClassVar, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from events.formula_de.league import (
    CircuitListed,
    OfferMade,
    RaceClassified,
    RaceLocated,
    Sponsor,
    StandingSet,
)
from events.formula_de.race import CheckRolled, Extra, GridReason, Move
from events.formula_de.terms import HouseRules, Sky, Status, Tyres, Wear, race_label
from events.names import registered
from projections.tabletop.state import TableState


class Driver(Struct):
    xp: int = 0
    rank: int | None = None
    last_season: int | None = None
    # His final place in the last season that he raced in.
    last_place: int | None = None
    # Whether he has earned that since his `rank` was entered.
    has_outlived_rank: bool = False
    former_names: tuple[str, ...] = ()
    missed: int = 0
    # He is not expected again, until he starts.
    left: bool = False
    # By sponsor, the races left.
    deals: dict[str, int] = {}
    offers: list[OfferMade] = []

    @property
    def newest_rank(self) -> int | None:
        """The one that was entered, or his last final place."""
        return self.last_place if self.has_outlived_rank else self.rank or self.last_place


class Score(Struct, array_like=True):
    points: int
    status: Status


class Season(Struct):
    number: int = 1
    # These three go by the races that were run, and so leave out the cancelled ones.
    races: list[int] = []
    starters: list[int] = []
    scores: dict[str, list[Score]] = {}
    # Best first, as they were after the last race.
    standings: list[StandingSet] = []
    # By driver, each race with his rank after it.
    ranks: dict[str, list[tuple[int, int]]] = {}
    prizes: dict[str, int] = {}
    last_race: RaceClassified | None = None
    over: bool = False

    @property
    def latest(self) -> int:
        return self.races[-1] if self.races else 0

    def scores_by_race(self, driver: str) -> dict[int, Score]:
        return dict(zip(self.races, self.scores[driver], strict=False))

    def rename(self, names: Mapping[str, str]) -> None:
        def now(name: str) -> str:
            return names.get(name, name)

        self.scores = {now(name): own for name, own in self.scores.items()}
        self.ranks = {now(name): own for name, own in self.ranks.items()}
        self.prizes = {now(name): own for name, own in self.prizes.items()}
        self.standings = [
            replace(
                row,
                driver=now(row.driver),
                tie=row.tie and replace(row.tie, other=now(row.tie.other)),
            )
            for row in self.standings
        ]
        if race := self.last_race:
            placings = tuple(replace(own, driver=now(own.driver)) for own in race.placings)
            self.last_race = replace(race, placings=placings)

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
    # All that there have been, and the 20 among which a d20 picks.
    sponsors: dict[str, Sponsor] = {}
    sponsor_table: list[str] = []
    circuits: dict[str, CircuitListed] = {}
    # By a race's label.
    venues: dict[str, RaceLocated] = {}
    cancelled: list[str] = []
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
        season = self.season.number + self.season.over
        first = self.season.latest + 1 if self.is_in_season else 1
        return season, next(n for n in count(first) if race_label(season, n) not in self.cancelled)

    @property
    def is_in_season(self) -> bool:
        """From the end of its first race to that of its last."""
        return bool(self.season.races) and not self.season.over

    def name_today(self, name: str) -> str:
        """That of the driver who has this name, or has had it."""
        if known := registered(name, self.drivers):
            return known
        renamed = (now for now, own in self.drivers.items() if registered(name, own.former_names))
        return next(renamed, name)

    @property
    def next_match(self) -> str:
        return race_label(*self.next_race)
