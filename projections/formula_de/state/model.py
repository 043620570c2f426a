"""The league, its season, and the race that is on the table."""

from collections.abc import Collection, Mapping
from typing import ClassVar, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from events.formula_de.league import (
    CircuitListed,
    OfferMade,
    RaceClassified,
    RaceLocated,
    Sponsor,
    SponsorsAnnounced,
    StandingSet,
)
from events.formula_de.race import CheckRolled, Extra, GridReason, Move
from events.formula_de.terms import HouseRules, Sky, Status, Tyres, Wear, race_label
from events.names import registered
from projections.tabletop.state import TableState


class XpCorrection(Struct):
    """A correction of a driver's XP. `after_race` is the race before it, or empty if none was."""

    after_race: str
    amount: int
    reason: str


class SponsorChange(Struct):
    """A change of the sponsors. `after_race` is the race before it, or empty if none was."""

    after_race: str
    announcement: SponsorsAnnounced


class Driver(Struct):
    xp: int = 0
    # The rank that was entered for him, by the setup or by the action `rank`.
    rank: int | None = None
    # His final place in the season before this one, if he raced in it.
    last_season: int | None = None
    # His final place in the last season that he raced in.
    last_place: int | None = None
    # Whether he has earned a final place since his `rank` was entered.
    has_outlived_rank: bool = False
    former_names: tuple[str, ...] = ()
    # How many races in a row he has missed.
    missed: int = 0
    # Whether he has left the league. He is a member again once he has raced again.
    left: bool = False
    # By sponsor, the races left.
    deals: dict[str, int] = {}
    offers: list[OfferMade] = []
    xp_corrections: list[XpCorrection] = []

    @property
    def newest_rank(self) -> int | None:
        """The rank that was entered for him or his last final place, whichever is newer."""
        if self.rank and not self.has_outlived_rank:
            return self.rank
        return self.last_place


class Score(Struct, array_like=True):
    points: int
    status: Status


class Season(Struct):
    number: int = 1
    # The numbers of the races that were run. Cancelled ones are left out.
    races: list[int] = []
    # How many cars started in each of `races`.
    starters: list[int] = []
    # By driver, his score in each of `races`.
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
        """The number of the last race that was run, or 0 before the first."""
        return self.races[-1] if self.races else 0

    def scores_by_race(self, driver: str) -> dict[int, Score]:
        return dict(zip(self.races, self.scores[driver], strict=False))

    def standing_of(self, driver: str) -> StandingSet | None:
        """Returns a driver's row of the standings, or None if he has none yet."""
        for standing in self.standings:
            if standing.driver == driver:
                return standing
        return None

    def rename(self, new_names: Mapping[str, str]) -> None:
        """Changes drivers' names wherever the season has them. `new_names` maps old to new."""

        def renamed(name: str) -> str:
            return new_names.get(name, name)

        self.scores = {renamed(name): scores for name, scores in self.scores.items()}
        self.ranks = {renamed(name): ranks for name, ranks in self.ranks.items()}
        self.prizes = {renamed(name): prize for name, prize in self.prizes.items()}
        standings = []
        for standing in self.standings:
            tie = replace(standing.tie, other=renamed(standing.tie.other)) if standing.tie else None
            standings.append(replace(standing, driver=renamed(standing.driver), tie=tie))
        self.standings = standings
        if self.last_race:
            placings = tuple(
                replace(placing, driver=renamed(placing.driver))
                for placing in self.last_race.placings
            )
            self.last_race = replace(self.last_race, placings=placings)

    def starts(self, driver: str) -> int:
        """Counts the races in which a driver started."""
        return len([score for score in self.scores.get(driver, ()) if score.status != "dns"])


class Car(Struct):
    name: str
    lined_up_by: GridReason
    # The wear points that it started with, and those that it has left.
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
    # Repair points that it has saved up in the pit.
    banked: int = 0
    # It missed stops or was blocked, which counts as one missing point.
    halted: bool = False
    # Of a wreck: the wear points that it lacked, and the repair points that it still owes.
    missing: int = 0
    debt: int = 0
    # The round in which it was eliminated.
    wrecked_in: int = 0
    place: int | None = None

    @property
    def npc(self) -> bool:
        return self.lined_up_by == "npc"


class Track(Struct):
    """The part of a race that a turn can change. `redo` puts it back as it was before the turn."""

    cars: dict[str, Car] = {}
    last_gear: int = 1
    # The cars whose gear roll has made a new weather roll due.
    weather_due: list[str] = []


class Turn(Struct):
    """What the car that is moving has done so far. `before` is what a redo goes back to."""

    car: str
    move: Move
    before: Track
    start_roll: int | None = None
    # The gear that it moves in, and that whose die it rolled: a pit stop changes only the first.
    gear: int = 0
    gear_rolled: int = 0
    rolled: bool = False
    # What the die of its move or of its repair showed.
    face: int = 0
    spaces: int = 0
    # Repair points that came from this turn's roll.
    points: int = 0
    left_pit: bool = False
    extras: list[tuple[Extra, str]] = []
    checks: list[CheckRolled] = []


class Race(Struct):
    track: Track = field(default_factory=Track)
    # The lowest and the highest face of the weather die that mean rain, and those that mean sun.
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
        """The cars that are still in the race, wrecks included."""
        return [car for car in self.cars.values() if car.status not in ("finished", "retired")]

    @property
    def to_move(self) -> list[Car]:
        """The cars that have yet to move in this round.

        A wreck's first repair roll comes in the round after its elimination.
        """
        if not self.round:
            return []
        waiting = [car for car in self.running if not car.moved]
        return [car for car in waiting if car.status != "wrecked" or car.wrecked_in < self.round]


class State(TableState):
    NOUN: ClassVar[str] = "driver"

    rules: HouseRules = HouseRules()
    # Every sponsor that the league has ever had.
    sponsors: dict[str, Sponsor] = {}
    # Today's 20 sponsors, among which a d20 picks.
    sponsor_table: list[str] = []
    sponsor_changes: list[SponsorChange] = []
    # Today's name of each sponsor who was renamed, by each name that it has had.
    renamed_sponsors: dict[str, str] = {}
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
        """The season and the number of the next race that is not cancelled."""
        season = self.season.number + 1 if self.season.over else self.season.number
        race = self.season.latest + 1 if self.is_in_season else 1
        while race_label(season, race) in self.cancelled:
            race += 1
        return season, race

    @property
    def is_in_season(self) -> bool:
        """Whether a season is under way: from the end of its first race to that of its last."""
        return bool(self.season.races) and not self.season.over

    @property
    def latest_race(self) -> str:
        """The label of the last race that has a result, or "" if none has."""
        return next(reversed(self.endings), "")

    def name_today(self, name: str) -> str:
        """Returns today's name of the driver who has or had this one. An unknown name stays."""
        if known_name := registered(name, self.drivers):
            return known_name
        for current_name, driver in self.drivers.items():
            if registered(name, driver.former_names):
                return current_name
        return name

    @property
    def next_match(self) -> str:
        return race_label(*self.next_race)
