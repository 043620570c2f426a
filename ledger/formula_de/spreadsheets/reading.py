"""Finds the tables in a file, long or wide, and reads their races."""

import re
from typing import NamedTuple

from events.formula_de.terms import MAX_DRIVERS
from events.names import name_key
from ledger.files.faults import Place
from ledger.files.given import GivenFile
from ledger.files.spreadsheet import Row, Sheet, heading_key, read_spreadsheet
from ledger.formula_de.spreadsheets import cells, long_table, wide_table
from ledger.formula_de.spreadsheets.findings import Finding, refusal_for
from ledger.formula_de.spreadsheets.results import RaceResult, Reading, Total, unsaved_formulas_in
from projections.core.wording import Wording

_KNOWN_HEADINGS = {*cells.NOT_RACES, *cells.DRIVER_HEADINGS}
_YEAR = re.compile(r"\b[0-9]{4}\b")


class ResultsFile(NamedTuple):
    """What a file without faults says. The `notes` tell the user what was ignored or hidden."""

    results: list[RaceResult]
    totals: list[Total]
    notes: list[str]


def read_results(file: GivenFile, say: Wording) -> ResultsFile:
    """Reads a CSV or XLSX file, or refuses it for all the faults of its headings and cells."""
    spreadsheet = read_spreadsheet(file, _most_known_headings, say)
    reading = Reading()
    has_a_table = _read_tables([sheet for sheet in spreadsheet.sheets if sheet.rows], reading)
    whole_file = Place(file.name)
    if not reading.results and not reading.faults:
        reading.faults.append(Finding(whole_file, "no_results" if has_a_table else "no_headings"))
    if _count_drivers(reading.results) > MAX_DRIVERS:
        reading.faults.append(Finding(whole_file, "too_many_drivers", limit=MAX_DRIVERS))
    if reading.faults:
        raise refusal_for(reading.faults, say)
    notes = spreadsheet.notes + [note.in_words(say) for note in reading.notes]
    return ResultsFile(reading.results, reading.totals, notes)


def _most_known_headings(rows: list[Row]) -> int:
    """Returns the highest number of known headings in any one row.

    This score decides which delimiter a CSV file is read with.
    """
    most = 0
    for row in rows:
        known_headings = [cell for cell in row.cells if heading_key(cell) in _KNOWN_HEADINGS]
        most = max(most, len(known_headings))
    return most


def _count_drivers(results: list[RaceResult]) -> int:
    names: set[str] = set()
    for result in results:
        names.update(name_key(entry.driver) for entry in result.entries)
    return len(names)


def _read_tables(sheets: list[Sheet], reading: Reading) -> bool:
    """Adds the sheets' tables to the reading, and returns whether there was any.

    A long table has a row for each driver in each race, and a wide table a column for each race. If
    a workbook has both, the wide ones are taken for summaries and are skipped.
    """
    long_sheets = [sheet for sheet in sheets if _has_long_table(sheet)]
    wide_sheets = []
    for sheet in sheets:
        if sheet in long_sheets:
            continue
        table = wide_table.find_wide_table(sheet)
        if table is None:
            _pass_over(sheet, reading)
        elif faults := unsaved_formulas_in(table.headings):
            reading.faults += faults
        elif long_sheets:
            reading.notes.append(Finding(sheet.rows[0].where, "summary_sheet"))
        else:
            wide_sheets.append((sheet, table))
    long_table.read_long_tables(long_sheets, reading)
    for sheet, table in wide_sheets:
        # Several wide tables are several seasons, so each sheet's title must give its year.
        season = _season_in_title(sheet, reading) if len(wide_sheets) > 1 else None
        wide_table.read_wide_table(table, season, reading)
    return bool(long_sheets or wide_sheets)


def _has_long_table(sheet: Sheet) -> bool:
    """Tells whether a sheet has the headings of a table with a row for each driver in each race."""
    for row in sheet.rows:
        if long_table.is_heading_row(row):
            # A wide table can have these headings too, beside its columns for races 1, 2 and 3.
            return not wide_table.has_column_for_race_one(row)
    return False


def _pass_over(sheet: Sheet, reading: Reading) -> None:
    """Adds a note that a sheet is skipped, because no table of results was found in it.

    If the sheet lacks just one heading of a long table, it adds a fault instead.
    """
    best_row = max(sheet.rows, key=lambda row: len(long_table.required_columns_in(row.cells)))
    missing = list(long_table.REQUIRED_COLUMNS - long_table.required_columns_in(best_row.cells))
    if len(missing) != 1:
        reading.notes.append(Finding(sheet.rows[0].where, "sheet_without_headings"))
    elif faults := unsaved_formulas_in(best_row):
        reading.faults += faults
    else:
        reading.faults.append(Finding(best_row.where, "missing.column", meaning=missing[0]))


def _season_in_title(sheet: Sheet, reading: Reading) -> int | None:
    """Returns the year in a sheet's title. If there is none, it adds a fault to the reading."""
    if year := _YEAR.search(sheet.title):
        return int(year[0])
    reading.faults.append(Finding(sheet.rows[0].where, "sheet_without_a_season"))
    return None
