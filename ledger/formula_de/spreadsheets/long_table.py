"""Reads a long table, which has a row for each driver in each race.

A table without a column that names the race is the result of one race.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from events.formula_de.terms import Status
from ledger.files.faults import Place, UnreadableError
from ledger.files.spreadsheet import Row, Sheet, heading_key
from ledger.formula_de.spreadsheets import cells, headings
from ledger.formula_de.spreadsheets.findings import Finding, shortened
from ledger.formula_de.spreadsheets.long_headings import faults_of_headings, status_in_times
from ledger.formula_de.spreadsheets.results import (
    Column,
    Entry,
    RaceResult,
    Reading,
)

REQUIRED_COLUMNS = frozenset({"race", "driver", "position"})
# A blank cell in one of these columns repeats the one above it, as under a merged cell.
_RACE_COLUMNS = frozenset({"season", "race", "circuit", "date"})

# Races are told apart by their season, and by their number or else their circuit and date.
_RaceKey = tuple[int | None, int | cells.RaceName]


class _TableRow(NamedTuple):
    """A row's cells, by what their columns mean. For a row of headings, `cells` is empty."""

    where: Place
    cells: dict[str, str]
    is_of_unnamed_race: bool = False


def required_columns_in(row: Row) -> set[str]:
    """Returns which of `race`, `driver` and `position` a row's headings name.

    A column for the circuit or the date counts as `race`.
    """
    columns = set(headings.column_meanings(row.cells))
    if "circuit" in columns or "date" in columns:
        columns.add("race")
    return columns & REQUIRED_COLUMNS


def is_heading_row(row: Row) -> bool:
    """Tells whether a row has headings for the driver and for his place."""
    return {"driver", "position"} <= required_columns_in(row)


def names_its_races(sheet: Sheet, heading_row: Row) -> bool:
    """Tells whether a column or a title says which races the table under these headings has."""
    has_title = _race_in_title(sheet, sheet.rows.index(heading_row))
    return "race" in required_columns_in(heading_row) or bool(has_title)


def read_long_tables(sheets: list[Sheet], reading: Reading) -> None:
    """Adds the races of these sheets to the reading, with their faults and notes."""
    rows: list[_TableRow] = []
    for sheet in sheets:
        rows += _table_rows(sheet, reading)
    has_seasons = any("season" in row.cells for row in rows)
    results: dict[_RaceKey, RaceResult] = {}
    for race_rows in _grouped_by_race(rows):
        if not any("position" in row.cells or "status" in row.cells for row in race_rows):
            reading.notes.append(Finding(race_rows[0].where, "race_to_come"))
            continue
        for row in race_rows:
            result = None
            with reading.collecting_faults(row.where):
                result = _result_for(row, results, has_seasons=has_seasons)
            with reading.collecting_faults(row.where):
                entry = _entry(row)
                if result:
                    result.entries.append(entry)
    reading.results += results.values()


def _table_rows(sheet: Sheet, reading: Reading) -> Iterator[_TableRow]:
    """Yields a sheet's rows from its first row of headings on.

    Faulty headings add their faults to `reading`, and the rows under them are skipped.
    """
    heading_row = None
    meanings: list[str] = []
    title = ""
    for index, row in enumerate(sheet.rows):
        if is_heading_row(row):
            below = list(takewhile(lambda row: not is_heading_row(row), sheet.rows[index + 1 :]))
            if faults := faults_of_headings(row, below):
                reading.faults += faults
                heading_row = None
                continue
            meanings = headings.column_meanings(row.cells)
            if heading_row is None or heading_row.cells != row.cells:
                reading.add_columns(_columns(row, below))
            heading_row = row
            names_races = "race" in required_columns_in(row)
            title = "" if names_races else _race_in_title(sheet, index)
            # An empty row tells `_grouped_by_race` that no cell above applies to the rows below.
            yield _TableRow(row.where, {})
        elif heading_row:
            pairs = zip(meanings, row.cells + [""] * len(meanings), strict=False)
            row_cells = {meaning: cell for meaning, cell in pairs if meaning}
            if cells.is_blank(row_cells.get("status", "")):
                row_cells["status"] = status_in_times(heading_row, row)
            if title:
                row_cells["race"] = title
            yield _TableRow(row.where, row_cells, is_of_unnamed_race=not (names_races or title))


def _columns(heading_row: Row, rows: list[Row]) -> list[Column]:
    """Returns what each column is read as. Times are read only if they say DNF or DNS."""
    has_retirements = any(status_in_times(heading_row, row) for row in rows)
    meanings = headings.column_meanings(heading_row.cells)
    columns = []
    for heading, meaning in zip(heading_row.cells, meanings, strict=True):
        if has_retirements and headings.is_time(heading):
            columns.append(Column(heading_row.where, heading, "retirements"))
        elif heading:
            columns.append(Column(heading_row.where, heading, meaning))
    return columns


def _race_in_title(sheet: Sheet, heading_index: int) -> str:
    """Returns a title like `Race 3` from the rows above the headings or from the sheet's name."""
    rows_above = sheet.rows[:heading_index]
    titles = [cell for row in reversed(rows_above) for cell in row.cells]
    for title in (*titles, sheet.title):
        if title[:1].isalpha() and cells.race_in(title).number:
            return title
    return ""


def _grouped_by_race(rows: list[_TableRow]) -> list[list[_TableRow]]:
    """Returns a list of the drivers' rows for each race.

    A blank season, race, circuit or date is filled in from the rows above, as under a merged cell.
    Other blank cells are left out.
    """
    races: dict[tuple[str | None, ...], list[_TableRow]] = {}
    from_above: dict[str, str] = {}
    for row in rows:
        filled = {column: cell for column, cell in row.cells.items() if not cells.is_blank(cell)}
        race_cells = {column: cell for column, cell in filled.items() if column in _RACE_COLUMNS}
        is_title = race_cells == filled
        if is_title:
            # A title says nothing about a driver. It ends a run of merged cells, and may itself
            # name the race or the season of the rows below.
            from_above = race_cells
            if "season" in from_above and not from_above["season"][0].isdigit():
                del from_above["season"]
            continue
        naming_columns = (
            ("season", "race") if "race" in row.cells else ("season", "circuit", "date")
        )
        starts_another_race = any(
            column in race_cells and race_cells[column] != from_above.get(column)
            for column in naming_columns
        )
        if starts_another_race:
            from_above.pop("circuit", None)
            from_above.pop("date", None)
        from_above |= race_cells
        race = tuple(from_above.get(column) for column in naming_columns)
        races.setdefault(race, []).append(row._replace(cells=from_above | filled))
    return list(races.values())


def _result_for(
    row: _TableRow, results: dict[_RaceKey, RaceResult], *, has_seasons: bool
) -> RaceResult:
    """Returns the race that a row belongs to, and adds it to `results` if it is new.

    The row's circuit, date and number of NPCs are filled in where the race lacks them.
    """
    season = _whole_number(row, "season", least=1) if has_seasons else None
    name = _race_name(row)
    key = (season, name.number if name.number else name)
    if key not in results:
        results[key] = RaceResult(row.where, season, name.number)
    result = results[key]
    result.fill_in_venue(name.circuit, name.date)
    if "npcs" in row.cells:
        npcs = _whole_number(row, "npcs", least=0)
        if result.npcs is not None and result.npcs != npcs:
            raise UnreadableError("npcs_differ", here=npcs, above=result.npcs)
        result.npcs = npcs
    return result


def _whole_number(row: _TableRow, column: str, least: int) -> int:
    """Returns the number in a row's column. It refuses a blank, a text or one below `least`."""
    if column not in row.cells:
        raise UnreadableError(f"missing.{column}")
    cell = row.cells[column]
    number = cells.whole_number(cell)
    if number is None or number < least:
        raise UnreadableError("not_whole", meaning=column, least=least, typed=shortened(cell))
    return number


def _race_name(row: _TableRow) -> cells.RaceName:
    """Reads which race a row is about.

    If the circuit or the date has its own column, that overrules what the column `race` says.
    """
    typed = row.cells.get("race", "")
    name = cells.race_in(typed)
    has_letters = any(character.isalpha() for character in typed)
    if typed and cells.is_placeholder(typed):
        raise UnreadableError("not_a_race", typed=shortened(typed))
    if typed and not has_letters and not name.date:
        name = cells.RaceName(_whole_number(row, "race", least=1))
    if "circuit" in row.cells:
        name = name._replace(circuit=cells.circuit_in(row.cells["circuit"]))
    if "date" in row.cells:
        name = name._replace(date=cells.date_in(row.cells["date"]))
    if not (name.number or name.circuit or name.date or row.is_of_unnamed_race):
        raise UnreadableError("missing.race")
    return name


def _entry(row: _TableRow) -> Entry:
    """Reads the driver of a row, and how he did."""
    if "driver" not in row.cells:
        raise UnreadableError("missing.driver")
    driver = cells.driver_in(row.cells["driver"])
    xp_spent = _whole_number(row, "xp_spent", least=0) if "xp_spent" in row.cells else 0
    position = _position(row)
    status = _status(row, driver, position)
    if status == "dns" and position.number and not position.status:
        raise UnreadableError("position_without_a_start", driver=driver)
    if status == "finished" and not position.number:
        raise UnreadableError("missing.position", driver=driver)
    place = None if status == "dns" else position.number
    return Entry(
        row.where, driver, status, place, xp_spent, place_may_be_points=position.status == "dnf"
    )


def _position(row: _TableRow) -> cells.ResultCell:
    """Reads a row's position, which may hold a place, a status such as DNF, or both."""
    if "position" not in row.cells:
        return cells.ResultCell(number=None, status=None)
    typed = row.cells["position"]
    position = cells.result_in(typed)
    # Only in a wide table does a minus mark a discard.
    if position is None or typed.startswith("-"):
        raise UnreadableError("not_a_position", typed=shortened(typed))
    return position


def _status(row: _TableRow, driver: str, position: cells.ResultCell) -> Status:
    """Returns the status from its own column, or else from the position. The two must agree."""
    if "status" not in row.cells:
        return position.status if position.status else "finished"
    typed = row.cells["status"]
    status = cells.status_in(typed)
    if status is None:
        raise UnreadableError("not_a_status", driver=driver, typed=shortened(typed))
    # A driver who is not classified may also be one who did not start.
    is_unclassified = heading_key(row.cells.get("position", "")) == "nc" and status == "dns"
    if position.status and position.status != status and not is_unclassified:
        raise UnreadableError(
            "position_against_status", driver=driver, position=row.cells["position"], status=typed
        )
    return status
