"""A file's races, in either layout."""

import re

from events.errors import PitbookError
from events.formula_de.terms import MAX_DRIVERS
from events.names import name_key
from ledger.files.given import GivenFile
from ledger.files.spreadsheet import Rows, Sheet, Unsaved, heading_key, read_sheets
from ledger.formula_de.spreadsheets import cells
from ledger.formula_de.spreadsheets.long_table import REQUIRED, named, read_long
from ledger.formula_de.spreadsheets.results import Reading, refuse
from ledger.formula_de.spreadsheets.wide_table import read_wide, wide_table

_KNOWN = {*cells.NO_RACES, *cells.NAMES}


def _fit(rows: Rows) -> int:
    return max((sum(heading_key(own) in _KNOWN for own in row) for _, row in rows), default=0)


def _best(rows: Rows) -> set[str]:
    return max((named(row) for _, row in rows), key=len, default=set())


def _is_long(rows: Rows) -> bool:
    """A club's table can have a rank, and a count of races, beside its columns 1, 2 and 3."""
    if len(_best(rows)) < len(REQUIRED):
        return False
    table = wide_table(
        [next(own for own in rows if named(own[1]) == set(REQUIRED))], only_numbered=True
    )
    return not table or 1 not in (race.number for race in table.races.values())


def read_results(file: GivenFile) -> Reading:
    """Where a workbook has both layouts, the table of drivers only sums up the other."""
    sheets, notes = read_sheets(file, _fit)
    reading, long = Reading(notes=notes), [own for own in sheets if _is_long(own.rows)]
    others = [own for own in sheets if own.rows and own not in long]
    tables = [(own, table) for own in others if (table := wide_table(own.rows))]
    for sheet in others:
        if sheet not in (own for own, _ in tables):
            _pass_over(sheet, reading)
        elif long:
            reading.notes.append(f"{sheet.rows[0][0]}: this sheet is a summary, and is ignored.")
    read_long([own.rows for own in long], reading)
    for sheet, table in () if long else tables:
        read_wide(table, _season_of(sheet) if len(tables) > 1 else None, reading)
    refuse(reading.faults)
    if not (long or tables):
        raise PitbookError(
            f"{file.name}: no row has the headings race, driver and position, or a heading like "
            "`driver` with a column for each race."
        )
    if not reading.results:
        raise PitbookError(f"{file.name}: there are no results under the headings.")
    if len({name_key(line.driver) for own in reading.results for line in own.lines}) > MAX_DRIVERS:
        raise PitbookError(f"{file.name}: it has more than the limit of {MAX_DRIVERS} drivers.")
    return reading


def _pass_over(sheet: Sheet, reading: Reading) -> None:
    """One heading short is a table with a fault. Anything less is some other table."""
    if len(missing := set(REQUIRED) - (found := _best(sheet.rows))) != 1:
        reading.notes.append(f"{sheet.rows[0][0]}: this sheet lacks the headings, and is ignored.")
        return
    where, row = next(own for own in sheet.rows if named(own[1]) == found)
    unsaved = next((cell.fault for cell in row if isinstance(cell, Unsaved)), None)
    raise PitbookError(f"{where}: {unsaved or f'the column `{missing.pop()}` is missing'}.")


def _season_of(sheet: Sheet) -> int:
    if not (year := re.search(r"\b[0-9]{4}\b", sheet.title)):
        raise PitbookError(
            f"{sheet.rows[0][0]}: several sheets have a table of drivers. Name each for its "
            "season, like 2026, or hide those that do not count."
        )
    return int(year[0])
