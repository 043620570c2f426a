"""Finished races, from the rows of a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from events.errors import PitbookError, Remedy
from events.formula_de.actions import RaceReported
from events.formula_de.terms import MAX_CARS, MAX_DRIVERS, Placing
from events.names import name_key
from ledger.files.given import GivenFile
from ledger.files.spreadsheet import Row, heading_key, read_rows
from ledger.formula_de.rules.members import is_npc_name
from ledger.tabletop.names import new_name


def _meanings(**words: str) -> dict[str, str]:
    return {heading_key(word): key for key, listed in words.items() for word in listed.split()}


_COLUMNS = _meanings(
    race="race race_no round løp runde rennen",
    driver="driver name fører sjåfør navn fahrer",
    position="position pos place plass plassering platz",
    status="status",
    season="season year sesong saison",
    npcs="npcs npc npc_cars",
    xp_spent="xp_spent xp_used xp_brukt xp_ausgegeben",
)
_REQUIRED = ("race", "driver", "position", "status")
_STATUSES = _meanings(
    finished="fin finish finished ok fullført i_mål im_ziel",
    dnf="dnf nc dsq dq ret retired brutt ausgefallen",
    dns="dns dnq dnpq absent ikke_startet nicht_gestartet",
)
_WHOLE = re.compile(r"([0-9]{1,4})(?:[.,]0{1,2}|\.|st|nd|rd|th)?", re.IGNORECASE)
# What letters beyond ASCII turn into if Excel saved them for a Macintosh or for MS-DOS.
_GARBLED = re.compile(
    "[\xa1-\xb3\xb5-\xbf\u2020\u2021\u2039\u203a\u201a\u2122\ufffd]"
    "|[a-z][\u0152\u017d\u0160\u0178\u201e]|[a-z][\u2018\u201d][a-z]"
)
_BLANK = ("", "-", "\u2013")
_MAX_FAULTS = 20


@dataclass
class Result:
    """One race. `season` is None if the file does not say."""

    place: str
    season: int | None
    race: int
    npcs: int | None = None
    # Each with the place of its row. NPCs are among them if the file lists them.
    rows: list[tuple[str, Placing]] = field(default_factory=list)

    @property
    def drivers(self) -> list[tuple[str, Placing]]:
        return [(place, own) for place, own in self.rows if not is_npc_name(own.driver)]

    def count_npcs(self, least_cars: int) -> int:
        """FD7: unless the file says otherwise, they filled the field."""
        humans = sum(bool(own.place) for _, own in self.drivers)
        listed = sum(bool(own.place) for _, own in self.rows) - humans
        return max(listed, least_cars - humans) if self.npcs is None else self.npcs

    def report(self, season: int, least_cars: int) -> RaceReported:
        placings = sorted((own for _, own in self.drivers), key=lambda own: own.place or MAX_CARS)
        return RaceReported(season, self.race, self.count_npcs(least_cars), tuple(placings))


def refuse(faults: list[str], remedy: Remedy | None = None) -> None:
    if faults:
        more = [f"... and {len(faults) - _MAX_FAULTS} more."] * (len(faults) > _MAX_FAULTS)
        error = PitbookError("\n".join([*faults[:_MAX_FAULTS], *more, "Nothing was stored."]))
        raise error.remedied_by(remedy) if remedy else error


def _by_race(rows: list[Row]) -> list[list[Row]]:
    """A race or season that is left blank is the one above, as under a merged cell."""
    races: dict[tuple[str | None, str | None], list[Row]] = {}
    above: dict[str, str] = {}
    for row in rows:
        filled = {key: cell for key, cell in row.cells.items() if cell not in _BLANK}
        if filled.keys() <= {"race", "season"}:
            # A heading ends a run of merged cells, unless it is itself the race's number.
            above = {key: cell for key, cell in filled.items() if _WHOLE.fullmatch(cell)}
            continue
        above |= {key: filled[key] for key in ("race", "season") if key in filled}
        cells = above | filled
        races.setdefault((cells.get("season"), cells.get("race")), []).append(Row(row.place, cells))
    return list(races.values())


def read_results(file: GivenFile, least_cars: int) -> tuple[list[Result], list[str]]:
    """With notes on what was ignored."""
    results: dict[tuple[int, int], Result] = {}
    faults: list[str] = []
    rows, ignored = read_rows(file, _COLUMNS, _REQUIRED)
    has_season = any("season" in row.cells for row in rows)
    for race in _by_race(rows):
        if not any(row.cells.keys() & {"position", "status"} for row in race):
            ignored.append(f"{race[0].place}: this race has no result yet, and is ignored.")
            continue
        for row in race:
            try:
                _take(row, has_season, results)
            except ValueError as error:
                faults.append(f"{row.place}: {error}.")
    refuse(faults or [fault for own in results.values() for fault in _faults(own, least_cars)])
    if len({name_key(own.driver) for r in results.values() for _, own in r.rows}) > MAX_DRIVERS:
        raise PitbookError(f"{file.name}: it has more than the limit of {MAX_DRIVERS} drivers.")
    if not results:
        raise PitbookError(f"{file.name}: there are no results under the headings.")
    return [results[key] for key in sorted(results)], ignored


def _number(row: Row, column: str, least: int) -> int:
    if column not in row.cells:
        raise ValueError(f"the {column} is missing")
    if not (whole := _WHOLE.fullmatch(row.cells[column])) or int(whole[1]) < least:
        raise ValueError(f"{column} is a whole number from {least}, not `{row.cells[column][:40]}`")
    return int(whole[1])


def _take(row: Row, has_season: bool, results: dict[tuple[int, int], Result]) -> None:
    season, race = _number(row, "season", 1) if has_season else None, _number(row, "race", 1)
    result = results.setdefault((season or 0, race), Result(row.place, season, race))
    if "npcs" in row.cells:
        if result.npcs not in (None, npcs := _number(row, "npcs", 0)):
            raise ValueError(f"race {race} has {npcs} NPCs here, and {result.npcs} further up")
        result.npcs = npcs
    result.rows.append((row.place, _placing(row)))


def _placing(row: Row) -> Placing:
    if "driver" not in row.cells:
        raise ValueError("the driver is missing")
    if _GARBLED.search(row.cells["driver"]):
        raise ValueError(f"`{row.cells['driver'][:40]}` is garbled. Save the file as CSV UTF-8")
    name, position = new_name(row.cells["driver"]), row.cells.get("position", "")
    spent = _number(row, "xp_spent", 0) if "xp_spent" in row.cells else 0
    in_position = _STATUSES.get(heading_key(position))
    typed = row.cells.get("status", position if in_position else "fin")
    if not (status := _STATUSES.get(heading_key(typed))):
        raise ValueError(f"the status of {name} is FIN, DNF or DNS, not `{typed[:40]}`")
    if status == "dns":
        if position and in_position != "dns":
            raise ValueError(f"{name} did not start, so leave the position empty")
        return Placing(name, xp_spent=spent)
    if not position or in_position:
        raise ValueError(f"{name} needs a position, or DNS. Non-finishers go by distance (FD23)")
    return Placing(name, _number(row, "position", 1), status == "finished", spent)


def _faults(result: Result, least_cars: int) -> Iterator[str]:
    race, by_place, seen = f"race {result.race}", dict[int, Placing](), set[str]()
    humans = sum(bool(own.place) for _, own in result.drivers)
    cars = humans + (npcs := result.count_npcs(least_cars))
    if not humans or cars > MAX_CARS:
        yield f"{result.place}: {race} needs a driver who started, and at most {MAX_CARS} cars."
    for place, own in result.rows:
        if name_key(own.driver) in seen and not is_npc_name(own.driver):
            yield f"{place}: {own.driver} is in {race} twice."
        elif own.place in by_place:
            holder = by_place[own.place].driver
            yield f"{place}: place {own.place} of {race} goes to both {holder} and {own.driver}."
        elif own.place and own.place > cars:
            yield (
                f"{place}: {own.driver} has place {own.place}, but {race} has {humans} drivers "
                f"and {npcs} NPCs. Add the missing row, or give the NPCs in a column `npcs`."
            )
        elif own.place:
            by_place[own.place] = own
        seen.add(name_key(own.driver))
    yield from _retired_ahead(result, by_place)


def _retired_ahead(result: Result, by_place: dict[int, Placing]) -> Iterator[str]:
    last_home = max((place for place, own in by_place.items() if own.finished), default=0)
    for place, own in result.rows:
        if own.place and own.place < last_home and not own.finished:
            finisher = by_place[last_home].driver
            yield f"{place}: {own.driver} did not finish, so belongs behind {finisher} (FD23)."
