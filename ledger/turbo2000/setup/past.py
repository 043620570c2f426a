"""The years before a campaign was taken over, as far as their standings are known."""

from collections.abc import Iterator, Sequence

from events.names import name_key
from events.turbo2000.teams import PastRanked
from events.turbo2000.terms import Championship, split_round
from ledger.files.faults import Key
from ledger.files.toml_file import TomlFile
from ledger.turbo2000.setup.keys import PastDriver, PastMaker, Setup

# The championship that each list of a [[past]] stands for.
_CHAMPIONSHIPS: dict[str, Championship] = {
    "drivers": "F",
    "chassis": "W",
    "engines": "M",
    "tyres": "R",
}

_Row = PastDriver | PastMaker


class _Spellings:
    """Spells a name as the setup's [[team]] or [[driver]] does, or else as it was first met."""

    def __init__(self, setup: Setup) -> None:
        self._teams = {name_key(team.name): team.name for team in setup.team}
        self._drivers = {name_key(driver.name): driver.name for driver in setup.driver}

    def name_and_team(self, row: _Row) -> tuple[str, str | None]:
        """Returns the name and the team in a row of standings. For a maker, both are its name."""
        if isinstance(row, PastMaker):
            maker = self._team(row.name)
            return maker, maker
        driver = self._drivers.setdefault(name_key(row.name), row.name)
        return driver, self._team(row.team) if row.team else None

    def _team(self, typed_name: str) -> str:
        return self._teams.setdefault(name_key(typed_name), typed_name)


def past_ranks(setup: Setup, file: TomlFile, rule: str) -> Iterator[PastRanked]:
    """Yields an event for each rank in the setup's past years, from the earliest year on.

    The events cite `rule`. Any fault in those years is noted in `file`.
    """
    _check_years(setup, file)
    spellings = _Spellings(setup)
    indices_by_year = sorted(range(len(setup.past)), key=lambda index: setup.past[index].year)
    for index in indices_by_year:
        past = setup.past[index]
        for list_name, championship in _CHAMPIONSHIPS.items():
            rows = getattr(past, list_name)
            _check_rows(rows, file, ("past", index, list_name))
            for rank, row in _with_ranks(rows):
                name, team = spellings.name_and_team(row)
                yield PastRanked(past.year, championship, rank, name, team, row.points, rule=rule)


def _check_years(setup: Setup, file: TomlFile) -> None:
    """Notes a fault for each past year that is not over, or is given twice."""
    open_year = split_round(setup.round).year
    years_seen: set[int] = set()
    for index, past in enumerate(setup.past):
        key = ("past", index, "year")
        if past.year >= open_year:
            file.refuse(key, "setup.past.not_over", year=past.year, open_year=open_year)
        elif past.year in years_seen:
            file.refuse(key, "setup.past.year_twice", year=past.year)
        years_seen.add(past.year)


def _check_rows(rows: Sequence[_Row], file: TomlFile, key: Key) -> None:
    """Notes a fault for each row that repeats a name, or has more points than the row above."""
    names_seen: set[str] = set()
    points_above = None
    for index, row in enumerate(rows):
        if name_key(row.name) in names_seen:
            file.refuse((*key, index), "setup.past.name_twice", name=row.name)
        elif points_above is not None and (row.points or 0) > points_above:
            file.refuse((*key, index), "setup.past.out_of_order", name=row.name)
        names_seen.add(name_key(row.name))
        points_above = row.points


def _with_ranks(rows: Sequence[_Row]) -> Iterator[tuple[int, _Row]]:
    """Yields each row with its rank. Equal points share a rank (T21)."""
    rank = 0
    points_above = None
    for position, row in enumerate(rows, 1):
        is_tied = row.points is not None and row.points == points_above
        if not is_tied:
            rank = position
        yield rank, row
        points_above = row.points
