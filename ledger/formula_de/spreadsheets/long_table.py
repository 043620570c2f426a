"""Reads a long table, which has a row for each driver in each race."""

from collections.abc import Iterator
from typing import NamedTuple

from events.formula_de.terms import Status
from ledger.files.faults import Place, UnreadableError
from ledger.files.spreadsheet import Row, Sheet, UnsavedFormula, heading_key
from ledger.formula_de.spreadsheets import cells
from ledger.formula_de.spreadsheets.findings import Finding, shortened
from ledger.formula_de.spreadsheets.results import (
    Entry,
    RaceResult,
    Reading,
    unsaved_formulas_in,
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


def required_columns_in(headings: list[str]) -> set[str]:
    """Returns which of `race`, `driver` and `position` these headings name.

    A column for the circuit or the date counts as `race`.
    """
    columns = set(_columns_meant_by(headings))
    if "circuit" in columns or "date" in columns:
        columns.add("race")
    return columns & REQUIRED_COLUMNS


def is_heading_row(row: Row) -> bool:
    return required_columns_in(row.cells) == REQUIRED_COLUMNS


def _columns_meant_by(headings: list[str]) -> list[str]:
    """Returns what each heading means, or "" for one that we don't know."""
    return [cells.COLUMNS.get(heading_key(heading), "") for heading in headings]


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
    columns: list[str] = []
    for index, row in enumerate(sheet.rows):
        if is_heading_row(row):
            if faults := _faults_of_headings(row, rows_below=sheet.rows[index + 1 :]):
                reading.faults += faults
                columns = []
                continue
            are_first_headings = not columns
            if are_first_headings and (ignored := list(_ignored_headings(row).values())):
                reading.notes.append(Finding(row.where, "ignored_columns", headings=ignored))
            columns = _columns_meant_by(row.cells)
            # An empty row tells `_grouped_by_race` that no cell above applies to the rows below.
            yield _TableRow(row.where, {})
        elif columns:
            padded_cells = row.cells + [""] * len(columns)
            pairs = zip(columns, padded_cells, strict=False)
            yield _TableRow(row.where, {column: cell for column, cell in pairs if column})


def _ignored_headings(row: Row) -> dict[int, str]:
    """Returns the headings that we don't know, by their index."""
    return {
        index: shortened(heading)
        for index, heading in enumerate(row.cells)
        if heading and heading_key(heading) not in cells.COLUMNS
    }


def _faults_of_headings(row: Row, rows_below: list[Row]) -> list[Finding]:
    """Returns the faults of a row of headings.

    These are a formula without a saved value, two columns with the same meaning, and a column of
    statuses under a heading that we don't know.
    """
    faults = unsaved_formulas_in(row)
    if faults:
        return faults
    columns = [column for column in _columns_meant_by(row.cells) if column]
    for column in dict.fromkeys(columns):
        if columns.count(column) > 1:
            faults.append(Finding(row.where, "column_twice", meaning=column))
    if "status" not in columns:
        # To ignore a column that says DNF would make finishers of them all.
        for index, heading in _ignored_headings(row).items():
            if _has_dnf_or_dns(rows_below, index):
                faults.append(Finding(row.where, "status_under_another_name", heading=heading))
                break
    return faults


def _has_dnf_or_dns(rows: list[Row], column_index: int) -> bool:
    for row in rows:
        if column_index >= len(row.cells):
            continue
        cell = row.cells[column_index]
        if not isinstance(cell, UnsavedFormula) and cells.status_in(cell) in ("dnf", "dns"):
            return True
    return False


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
        races.setdefault(race, []).append(_TableRow(row.where, from_above | filled))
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
    if typed and not has_letters and not name.date:
        name = cells.RaceName(_whole_number(row, "race", least=1))
    if "circuit" in row.cells:
        name = name._replace(circuit=cells.circuit_in(row.cells["circuit"]))
    if "date" in row.cells:
        name = name._replace(date=cells.date_in(row.cells["date"]))
    if not (name.number or name.circuit or name.date):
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
    if position.status and position.status != status:
        raise UnreadableError(
            "position_against_status", driver=driver, position=row.cells["position"], status=typed
        )
    return status
