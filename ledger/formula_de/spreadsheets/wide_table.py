"""Reads a wide table, which has a row for each driver and, among others, a column for each race."""

from contextlib import suppress
from typing import NamedTuple

from ledger.files.faults import UnreadableError
from ledger.files.spreadsheet import Row, Sheet, UnsavedFormula, heading_key
from ledger.formula_de.spreadsheets import cells
from ledger.formula_de.spreadsheets.contents import holds_figures, holds_places, holds_text
from ledger.formula_de.spreadsheets.findings import Finding, shortened
from ledger.formula_de.spreadsheets.headings import (
    COLUMNS,
    TOTALS,
    column_meanings,
    find_driver_column,
    is_a_detail,
    is_known,
    names_a_circuit,
)
from ledger.formula_de.spreadsheets.results import (
    Column,
    Entry,
    RaceResult,
    Reading,
    Total,
    unsaved_formulas_in,
)

# In the column of drivers, these name a row that counts or adds up.
_FOOTERS = {*TOTALS, "starters", "startende", "antall", "antallstartende", "cars", "biler"}
_NPC_ROWS = ("npcs", "npccars")


class WideTable(NamedTuple):
    """A table that was found in a sheet. Its columns go by their index."""

    headings: Row
    driver_column: int
    race_columns: dict[int, cells.RaceName]
    # Each is as wide as the headings.
    rows: list[Row]


def find_wide_table(sheet: Sheet, circuits: frozenset[str]) -> WideTable | None:
    """Returns the table under the first row that has headings for drivers and for races, if any.

    A formula without a stored value could be any heading, so it counts as that of a race.
    `circuits` has the keys of the names that are known to be those of races.
    """
    for headings in sheet.rows:
        driver_column = find_driver_column(headings.cells)
        if driver_column is None:
            continue
        rows = rows_below(sheet, headings, len(headings.cells))
        race_columns = _race_columns(headings, driver_column, rows, circuits)
        if race_columns or unsaved_formulas_in(headings):
            return WideTable(headings, driver_column, race_columns, rows)
    return None


def rows_below(sheet: Sheet, heading_row: Row, width: int) -> list[Row]:
    """Returns the rows under a row of headings, each cut or padded to `width` cells."""
    rows = sheet.rows[sheet.rows.index(heading_row) + 1 :]
    return [Row(row.where, (row.cells + [""] * width)[:width]) for row in rows]


def possible_races(headings: Row, driver_column: int) -> dict[int, cells.RaceName]:
    """Returns each heading that could name a race, read as such, by its column's index."""
    races = {}
    meanings = column_meanings(headings.cells)
    for column, heading in enumerate(headings.cells):
        if column == driver_column or meanings[column] or isinstance(heading, UnsavedFormula):
            continue
        race = cells.race_in(heading)
        # In `1st lap` or `R1 grid`, the word after the number says that this is no race.
        if heading_key(heading) and not (is_known(heading) or is_a_detail(race.circuit)):
            races[column] = race
    return races


def _race_columns(
    headings: Row, driver_column: int, rows: list[Row], circuits: frozenset[str]
) -> dict[int, cells.RaceName]:
    """Returns the columns that are races, by their index.

    These are the columns with a race's number in their heading. If no heading has one, they are
    found by what their cells hold.
    """
    candidates = possible_races(headings, driver_column)
    numbered_races = {column: race for column, race in candidates.items() if race.number}
    if numbered_races:
        return numbered_races
    # A table with a column `race` is a long table, even if it lacks one of the other headings.
    if _columns_that_mean("race", headings):
        return {}
    return _unnumbered_races(candidates, driver_column, rows, circuits)


def _columns_that_mean(meaning: str, headings: Row) -> list[int]:
    return [
        column
        for column, heading in enumerate(headings.cells)
        if COLUMNS.get(heading_key(heading)) == meaning
    ]


def _unnumbered_races(
    candidates: dict[int, cells.RaceName],
    driver_column: int,
    rows: list[Row],
    circuits: frozenset[str],
) -> dict[int, cells.RaceName]:
    """Returns the columns that are races, in a table whose headings have no race numbers.

    A race is a column of figures under a date or a known circuit, or a column of places to the
    right of the drivers. So is one that lies between two races and does not hold text.
    """
    driver_rows = [row for row in rows if row.cells[driver_column]]
    cells_by_column = {}
    with_places = []
    for column, race in candidates.items():
        column_cells = [row.cells[column] for row in driver_rows]
        is_named = race.date or names_a_circuit(race.circuit, circuits)
        if not is_named and column < driver_column:
            continue
        cells_by_column[column] = column_cells
        if (is_named and holds_figures(column_cells)) or holds_places(column_cells):
            with_places.append(column)
    if not with_places:
        return {}
    races = {}
    for column, column_cells in cells_by_column.items():
        is_between = with_places[0] < column < with_places[-1]
        if column in with_places or (is_between and not holds_text(column_cells)):
            races[column] = candidates[column]
    return races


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
            column: TOTALS[heading_key(heading)]
            for column, heading in enumerate(self._headings)
            if heading_key(heading) in TOTALS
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
        self._reading.add_columns(self._columns())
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

    def _columns(self) -> list[Column]:
        """Returns what each column is read as."""
        meanings = {
            self._table.driver_column: "driver",
            **dict.fromkeys(self._season_columns, "season"),
            **dict.fromkeys(self._results, "results"),
            **dict.fromkeys(self._kinds_of_totals, "total"),
        }
        return [
            Column(self._where, heading, meanings.get(column, ""), self._results.get(column))
            for column, heading in enumerate(self._headings)
            if heading
        ]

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
        names_the_venues = COLUMNS.get(key) in ("circuit", "date")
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
