"""The years before a campaign was taken over, as far as their standings are known."""

from collections.abc import Iterator, Sequence

from events.names import name_key
from events.turbo2000.teams import PastRanked
from events.turbo2000.terms import Championship, split_round
from ledger.files.toml_file import Key, TomlFile
from ledger.turbo2000.setup.keys import PastDriver, PastMaker, Setup

_LISTS: dict[str, Championship] = {"drivers": "F", "chassis": "W", "engines": "M", "tyres": "R"}


def past_ranks(setup: Setup, file: TomlFile, rule: str) -> Iterator[PastRanked]:
    """A name is spelt as in today's tables or, failing that, as where it first stands."""
    teams = {name_key(own.name): own.name for own in setup.team}
    drivers = {name_key(own.name): own.name for own in setup.driver}
    open_year, years = split_round(setup.round).year, set[int]()
    for index, past in sorted(enumerate(setup.past), key=lambda pair: pair[1].year):
        if past.year >= open_year:
            now = f"the campaign starts in year {open_year}. Give a later `round`"
            file.fault(("past", index, "year"), f"year {past.year} is not over, since {now}.")
        elif past.year in years:
            file.fault(("past", index, "year"), f"year {past.year} is given twice.")
        years.add(past.year)
        for key, kind in _LISTS.items():
            for rank, row in _ranked(getattr(past, key), file, ("past", index, key)):
                typed = row.team if isinstance(row, PastDriver) else row.name
                team = typed and teams.setdefault(name_key(typed), typed)
                name = (drivers if kind == "F" else teams).setdefault(name_key(row.name), row.name)
                yield PastRanked(past.year, kind, rank, name, team, row.points, rule=rule)


def _ranked(
    rows: Sequence[PastDriver | PastMaker], file: TomlFile, key: Key
) -> Iterator[tuple[int, PastDriver | PastMaker]]:
    """T21: equal points share a rank."""
    rank, above, seen = 0, None, set[str]()
    for number, row in enumerate(rows, 1):
        if name_key(row.name) in seen:
            file.fault(key, f"{row.name} is in this list twice.")
        elif above is not None and (row.points or 0) > above:
            file.fault(key, f"{row.name} has more points than the one before: begin with the best.")
        rank = rank if row.points is not None and row.points == above else number
        above = row.points
        seen.add(name_key(row.name))
        yield rank, row
