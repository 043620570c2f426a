"""Finds the tables in a file, long or wide, and reads their races."""

import re
from typing import NamedTuple

from events.formula_de.terms import MAX_DRIVERS
from events.names import name_key
from ledger.files.faults import Place
from ledger.files.given import GivenFile
from ledger.files.spreadsheet import Row, Sheet, heading_key, read_spreadsheet
from ledger.formula_de.spreadsheets import headings, long_table, season_or_race, wide_table
from ledger.formula_de.spreadsheets.findings import Finding, refusal_for
from ledger.formula_de.spreadsheets.results import (
    Column,
    RaceResult,
    Reading,
    Total,
    unsaved_formulas_in,
)
from projections.core.wording import Wording
from projections.formula_de.state.model import State

_YEAR = re.compile(r"\b[0-9]{4}\b")


class ResultsFile(NamedTuple):
    """What a file without faults says. The `notes` tell the user what was ignored or hidden."""

    results: list[RaceResult]
    totals: list[Total]
    notes: list[str]
    columns: list[Column]


class _Tables(NamedTuple):
    """A file's sheets, by the kind of table that each has."""

    long: list[Sheet]
    wide: list[tuple[Sheet, wide_table.WideTable]]
    # Each has the result of one race, and does not say which.
    unnamed: list[Sheet]
    # A fault for each sheet that could be one race or a season.
    doubts: list[Finding]


def read_results(file: GivenFile, league: State, say: Wording) -> ResultsFile:
    """Reads a CSV or XLSX file, or refuses it for all the faults of its headings and cells."""
    spreadsheet = read_spreadsheet(file, _most_known_headings, say)
    reading = Reading()
    sheets = [sheet for sheet in spreadsheet.sheets if sheet.rows]
    has_a_table = _read_tables(sheets, reading, _known_circuits(league))
    whole_file = Place(file.name)
    if not reading.results and not reading.faults:
        reading.faults.append(Finding(whole_file, "no_results" if has_a_table else "no_headings"))
    if _count_drivers(reading.results) > MAX_DRIVERS:
        reading.faults.append(Finding(whole_file, "too_many_drivers", limit=MAX_DRIVERS))
    if reading.faults:
        raise refusal_for(reading.faults, say)
    notes = spreadsheet.notes + [note.in_words(say) for note in reading.notes]
    return ResultsFile(reading.results, reading.totals, notes, reading.columns)


def _known_circuits(league: State) -> frozenset[str]:
    """Returns the keys of the well-known circuits, and of those that this league has raced on."""
    names = [*league.circuits, *(venue.circuit for venue in league.venues.values())]
    return headings.CIRCUITS | {heading_key(name) for name in names if name}


def _most_known_headings(rows: list[Row]) -> int:
    """Returns the highest number of known headings in any one row.

    This score decides which delimiter a CSV file is read with.
    """
    most = 0
    for row in rows:
        known_headings = [cell for cell in row.cells if headings.is_known(cell)]
        most = max(most, len(known_headings))
    return most


def _count_drivers(results: list[RaceResult]) -> int:
    names: set[str] = set()
    for result in results:
        names.update(name_key(entry.driver) for entry in result.entries)
    return len(names)


def _read_tables(sheets: list[Sheet], reading: Reading, circuits: frozenset[str]) -> bool:
    """Adds the sheets' tables to the reading, and returns whether there was any.

    A long table has a row for each driver in each race, and a wide table a column for each race. If
    a workbook has both, the wide ones are taken for summaries and are skipped.
    """
    found = _find_tables(sheets, reading, circuits)
    long_sheets = found.long
    wide_sheets = []
    for sheet, table in found.wide:
        if faults := unsaved_formulas_in(table.headings):
            reading.faults += faults
        elif long_sheets:
            reading.notes.append(Finding(sheet.rows[0].where, "summary_sheet"))
        else:
            wide_sheets.append((sheet, table))
    for doubt in found.doubts:
        is_summary = long_sheets or (wide_sheets and doubt.reason == "only_standings")
        if is_summary:
            reading.notes.append(Finding(doubt.where, "summary_sheet"))
        else:
            reading.faults.append(doubt)
    if len(found.unnamed) == 1 and not (long_sheets or wide_sheets):
        long_sheets = found.unnamed
    else:
        for sheet in found.unnamed:
            _pass_over(sheet, reading)
    long_table.read_long_tables(long_sheets, reading)
    for sheet, table in wide_sheets:
        # Several wide tables are several seasons, so each sheet's title must give its year.
        season = _season_in_title(sheet, reading) if len(wide_sheets) > 1 else None
        wide_table.read_wide_table(table, season, reading)
    return bool(long_sheets or wide_sheets)


def _find_tables(sheets: list[Sheet], reading: Reading, circuits: frozenset[str]) -> _Tables:
    """Sorts the sheets by their kind of table. A sheet that has none is passed over."""
    found = _Tables([], [], [], [])
    for sheet in sheets:
        heading_row = next(filter(long_table.is_heading_row, sheet.rows), None)
        verdict = season_or_race.judge(sheet, heading_row, circuits) if heading_row else None
        races = circuits | verdict.races if verdict else circuits
        if verdict and verdict.doubt:
            found.doubts.append(verdict.doubt)
        elif heading_row and verdict and not verdict.is_season:
            is_named = long_table.names_its_races(sheet, heading_row)
            (found.long if is_named else found.unnamed).append(sheet)
        elif table := wide_table.find_wide_table(sheet, races):
            found.wide.append((sheet, table))
        else:
            _pass_over(sheet, reading)
    return found


def _pass_over(sheet: Sheet, reading: Reading) -> None:
    """Adds a note that a sheet is skipped, because no table of results was found in it.

    If the sheet lacks just one heading of a long table, it adds a fault instead.
    """
    best_row = max(sheet.rows, key=lambda row: len(long_table.required_columns_in(row)))
    missing = list(long_table.REQUIRED_COLUMNS - long_table.required_columns_in(best_row))
    is_ranking = missing == ["race"] and any(map(headings.may_be_a_rank, best_row.cells))
    if len(missing) != 1 or is_ranking:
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
