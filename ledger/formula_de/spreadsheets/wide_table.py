"""Reads a wide table, which has a row for each driver and, among others, a column for each race."""

from contextlib import suppress
from typing import NamedTuple

from ledger.files.faults import UnreadableError
from ledger.files.spreadsheet import Row, Sheet, UnsavedFormula, heading_key
from ledger.formula_de.spreadsheets import cells
from ledger.formula_de.spreadsheets.findings import Finding, shortened
from ledger.formula_de.spreadsheets.results import (
    Entry,
    RaceResult,
    Reading,
    Total,
    unsaved_formulas_in,
)

# In the column of drivers, these name a row that counts or adds up.
_FOOTERS = {*cells.TOTALS, "starters", "startende", "antall", "antallstartende", "cars", "biler"}
_NPC_ROWS = ("npcs", "npccars")
# A place can be higher than the number of drivers, since NPCs take places too.
_ROOM_FOR_NPCS = 9


class WideTable(NamedTuple):
    """A table that was found in a sheet. Its columns go by their index."""

    headings: Row
    driver_column: int
    race_columns: dict[int, cells.RaceName]
    # Each is as wide as the headings.
    rows: list[Row]


def find_wide_table(sheet: Sheet) -> WideTable | None:
    """Returns the table under the first row that has headings for drivers and for races, if any.

    A formula without a stored value could be any heading, so it counts as that of a race.
    """
    for index, headings in enumerate(sheet.rows):
        driver_column = _driver_column(headings)
        if driver_column is None:
            continue
        rows = [_with_width(row, len(headings.cells)) for row in sheet.rows[index + 1 :]]
        race_columns = _race_columns(headings, driver_column, rows)
        if race_columns or unsaved_formulas_in(headings):
            return WideTable(headings, driver_column, race_columns, rows)
    return None


def has_column_for_race_one(headings: Row) -> bool:
    """Tells whether these are the headings of a wide table with a race that is numbered 1."""
    driver_column = _driver_column(headings)
    if driver_column is None:
        return False
    return any(race.number == 1 for race in _possible_races(headings, driver_column).values())


def _driver_column(headings: Row) -> int | None:
    """Returns the index of the column with the drivers' names, or None if there is none."""
    keys = [heading_key(heading) for heading in headings.cells]
    for key in cells.DRIVER_HEADINGS:
        if key in keys:
            return keys.index(key)
    return None


def _with_width(row: Row, width: int) -> Row:
    padded_cells = row.cells + [""] * width
    return Row(row.where, padded_cells[:width])


def _possible_races(headings: Row, driver_column: int) -> dict[int, cells.RaceName]:
    """Returns each heading that could name a race, read as such, by its column's index."""
    races = {}
    for column, heading in enumerate(headings.cells):
        if column == driver_column or isinstance(heading, UnsavedFormula):
            continue
        key = heading_key(heading)
        if key and key not in cells.NOT_RACES:
            races[column] = cells.race_in(heading)
    return races


def _race_columns(headings: Row, driver_column: int, rows: list[Row]) -> dict[int, cells.RaceName]:
    """Returns the columns that are races, by their index.

    These are the columns with a race's number in their heading. If no heading has one, they are
    found by what their cells hold.
    """
    possible_races = _possible_races(headings, driver_column)
    numbered_races = {column: race for column, race in possible_races.items() if race.number}
    if numbered_races:
        return numbered_races
    # A table with a column `race` is a long table, even if it lacks one of the other headings.
    if _columns_that_mean("race", headings):
        return {}
    return _unnumbered_races(possible_races, driver_column, rows)


def _columns_that_mean(meaning: str, headings: Row) -> list[int]:
    return [
        column
        for column, heading in enumerate(headings.cells)
        if cells.COLUMNS.get(heading_key(heading)) == meaning
    ]


def _unnumbered_races(
    possible_races: dict[int, cells.RaceName], driver_column: int, rows: list[Row]
) -> dict[int, cells.RaceName]:
    """Returns the columns that are races, in a table whose headings have no race numbers.

    It looks to the right of the drivers. A race is a column that holds places, or one that lies
    between two such columns and does not hold text.
    """
    driver_rows = [row for row in rows if row.cells[driver_column]]
    cells_by_column = {}
    for column in possible_races:
        if column > driver_column:
            cells_by_column[column] = [row.cells[column] for row in driver_rows]
    with_places = [column for column in cells_by_column if _holds_places(cells_by_column[column])]
    if not with_places:
        return {}
    races = {}
    for column, column_cells in cells_by_column.items():
        is_between = with_places[0] < column < with_places[-1]
        if column in with_places or (is_between and not _holds_text(column_cells)):
            races[column] = possible_races[column]
    return races


def _filled(column_cells: list[str]) -> list[str]:
    return [cell for cell in column_cells if not cells.is_blank(cell)]


def _results_among(filled_cells: list[str]) -> list[cells.ResultCell]:
    """Returns those of the cells that can be read as results."""
    results = []
    for cell in filled_cells:
        if isinstance(cell, UnsavedFormula):
            # It counts as a result, so that its column is read and the formula is refused.
            results.append(cells.ResultCell(None, "dns"))
        elif result := cells.result_in(cell):
            results.append(result)
    return results


def _holds_text(column_cells: list[str]) -> bool:
    """Tells whether most of a column's filled cells are no results."""
    filled_cells = _filled(column_cells)
    return len(_results_among(filled_cells)) < len(filled_cells) / 2


def _holds_places(column_cells: list[str]) -> bool:
    """Tells whether a column holds the places of a race, and not ages or counts.

    It does if most of its filled cells are a status like DNF, or a number that is small enough for
    a place. A number that is repeated counts only once.
    """
    filled_cells = _filled(column_cells)
    highest_place = len(column_cells) + _ROOM_FOR_NPCS
    statuses = 0
    distinct_places = set()
    for result in _results_among(filled_cells):
        if result.status:
            statuses += 1
        elif result.number and result.number <= highest_place:
            distinct_places.add(result.number)
    return len(distinct_places) + statuses > len(filled_cells) / 2


def read_wide_table(table: WideTable, season: int | None, reading: Reading) -> None:
    """Adds the table's races and totals to the reading.

    They belong to `season`, unless the table has a column that states the season.
    """
    _WideTableReader(table, season, reading).read()


class _WideTableReader:
    def __init__(self, table: WideTable, season: int | None, reading: Reading) -> None:
        self._table = table
        self._reading = reading
        self._where = table.headings.where
        self._headings = table.headings.cells
        self._season_columns = _columns_that_mean("season", table.headings)
        self._season = self._stated_season() if self._season_columns else season
        self._kinds_of_totals = {
            column: cells.TOTALS[heading_key(heading)]
            for column, heading in enumerate(self._headings)
            if heading_key(heading) in cells.TOTALS
        }
        self._results: dict[int, RaceResult] = {}
        for count, (column, race) in enumerate(table.race_columns.items(), 1):
            self._results[column] = RaceResult(
                self._where,
                self._season,
                race.number,
                race.circuit,
                race.date,
                column=count,
                heading=shortened(self._headings[column]),
            )

    def read(self) -> None:
        """Reads all rows, and adds the races to the reading. A race with no results gets a note."""
        self._note_ignored_columns()
        for row in self._table.rows:
            with self._reading.collecting_faults(row.where):
                self._read_row(row)
        results = self._results.values()
        self._reading.results += [result for result in results if result.entries]
        if empty_races := [result.heading for result in results if not result.entries]:
            self._reading.notes.append(Finding(self._where, "empty_races", headings=empty_races))

    def _stated_season(self) -> int | None:
        """Returns the number in the column `season`, whose filled cells must all be the same.

        If there is no such number, it adds a fault to the reading and returns None.
        """
        column = self._season_columns[0]
        typed_seasons = {row.cells[column] for row in self._table.rows if row.cells[column]}
        with suppress(UnreadableError):
            if len(typed_seasons) == 1 and (season := cells.whole_number(typed_seasons.pop())):
                return season
        self._reading.faults.append(Finding(self._where, "not_one_season"))
        return None

    def _note_ignored_columns(self) -> None:
        used_columns = {
            self._table.driver_column,
            *self._season_columns,
            *self._results,
            *self._kinds_of_totals,
        }
        ignored = [
            shortened(heading)
            for column, heading in enumerate(self._headings)
            if heading and column not in used_columns
        ]
        if ignored:
            self._reading.notes.append(Finding(self._where, "ignored_columns", headings=ignored))

    def _read_row(self, row: Row) -> None:
        """Reads a row of a driver, of the NPCs, or of the races' circuits or dates."""
        race_cells = {
            column: row.cells[column]
            for column in self._results
            if not cells.is_blank(row.cells[column])
        }
        if not race_cells or row.cells == self._headings:
            return
        label = row.cells[self._table.driver_column]
        key = heading_key(label)
        names_the_venues = cells.COLUMNS.get(key) in ("circuit", "date")
        if key in _NPC_ROWS:
            self._read_npcs(row, race_cells)
        elif key in _FOOTERS:
            self._reading.notes.append(Finding(row.where, "not_a_driver"))
        elif label and not names_the_venues:
            self._read_driver(row, cells.driver_in(label), race_cells)
        elif any(cells.result_in(cell) for cell in race_cells.values()):
            raise UnreadableError("missing.driver")
        else:
            for column, cell in race_cells.items():
                race = cells.race_in(cell)
                self._results[column].fill_in_venue(race.circuit, race.date)

    def _read_npcs(self, row: Row, race_cells: dict[int, str]) -> None:
        """Sets each race's number of NPCs from the row that counts them."""
        for column, cell in race_cells.items():
            with self._reading.collecting_faults(row.where):
                npcs = cells.whole_number(cell)
                if npcs is None:
                    raise UnreadableError("npcs_not_whole", typed=shortened(cell))
                self._results[column].npcs = npcs

    def _read_driver(self, row: Row, driver: str, race_cells: dict[int, str]) -> None:
        """Adds a driver's result to each race in which he has one, and keeps his totals."""
        for column, cell in race_cells.items():
            result = self._results[column]
            with self._reading.collecting_faults(row.where):
                result.entries.append(_entry(row, driver, cell, result.heading))
        for column, kind in self._kinds_of_totals.items():
            cell = row.cells[column]
            if not cells.is_blank(cell):
                total = Total(row.where, driver, kind, self._headings[column], cell, self._season)
                self._reading.totals.append(total)


def _entry(row: Row, driver: str, cell: str, heading: str) -> Entry:
    """Reads a driver's cell under the heading of one race."""
    result = cells.result_in(cell)
    if result is None:
        raise UnreadableError("not_a_result", driver=driver, typed=shortened(cell), heading=heading)
    status = result.status if result.status else "finished"
    place = None if status == "dns" else result.number
    return Entry(row.where, driver, status, place, place_may_be_points=status == "dnf")
