"""What an import would store, worked out in memory."""

from dataclasses import dataclass, field
from typing import NamedTuple

from events.formula_de.actions import RaceReported
from events.formula_de.terms import race_label
from ledger.formula_de.spreadsheets.logged_races import LoggedRaces
from ledger.formula_de.spreadsheets.reading import ResultsFile
from ledger.formula_de.spreadsheets.results import RaceResult
from ledger.formula_de.spreadsheets.totals import Difference
from projections.formula_de.state.model import State


class Race(NamedTuple):
    """A race as the file has it, and the action that would put it on the record."""

    result: RaceResult
    report: RaceReported

    @property
    def label(self) -> str:
        return race_label(self.report.season, self.report.race)


@dataclass
class Races:
    """The file's races, in three groups by how they compare with the log."""

    new: list[Race] = field(default_factory=list)
    changed: list[Race] = field(default_factory=list)
    unchanged: list[Race] = field(default_factory=list)

    @property
    def all(self) -> list[Race]:
        races = self.new + self.changed + self.unchanged
        return sorted(races, key=lambda race: (race.report.season, race.report.race))


@dataclass(kw_only=True)
class Plan:
    """A file, its races, and the league as it stands after them."""

    file: ResultsFile
    logged: LoggedRaces
    races: Races
    after: State
    differences: list[Difference]
    is_takeover: bool
    # Whether races earn XP on top of those in the setup, which may include them already.
    adds_to_setup_xp: bool
    # What the file says about which races it has: each one's number, or nothing at all.
    numbers_its_races: bool
    names_no_race: bool

    @property
    def new_drivers(self) -> list[str]:
        return [name for name in self.after.drivers if name not in self.logged.state.drivers]
