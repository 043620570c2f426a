"""Checks the headings of a long table against what stands under them."""

from ledger.files.spreadsheet import Row, UnsavedFormula, heading_key
from ledger.formula_de.spreadsheets import cells, headings
from ledger.formula_de.spreadsheets.findings import Finding, shortened
from ledger.formula_de.spreadsheets.results import unsaved_formulas_in

_DENIALS = ("", "0", "no", "nei", "nein", "false", "usann", "falsch")


def faults_of_headings(row: Row, rows_below: list[Row]) -> list[Finding]:
    """Returns the faults of a row of headings.

    These are a formula without a saved value, two columns with the same meaning, a `#` that may not
    be the place, and a column of statuses under a heading that we don't know.
    """
    faults = unsaved_formulas_in(row)
    if faults:
        return faults
    meanings = headings.column_meanings(row.cells)
    for meaning in dict.fromkeys(meanings):
        if meaning and meanings.count(meaning) > 1:
            faults.append(Finding(row.where, "column_twice", meaning=meaning))
    place = meanings.index("position")
    if headings.is_a_sign(row.cells[place]) and not _counts_up(rows_below, place):
        faults.append(Finding(row.where, "sign_in_doubt", heading=row.cells[place]))
    if "status" not in meanings and (heading := _ignored_statuses(row, rows_below, meanings)):
        faults.append(Finding(row.where, "status_under_another_name", heading=shortened(heading)))
    return faults


def status_in_times(heading_row: Row, row: Row) -> str:
    """Returns the word for DNF or DNS that a row has in a column of times, or else ""."""
    for heading, cell in zip(heading_row.cells, row.cells, strict=False):
        if headings.is_time(heading):
            names_retirements = heading_key(heading) in headings.TIMES_OR_RETIREMENTS
            if status := cells.status_in_time(cell, names_retirements=names_retirements):
                return status
    return ""


def _cell(row: Row, column: int) -> str:
    """Returns a row's cell. It is empty if the row is too short, or if it is an unsaved formula."""
    if column >= len(row.cells) or isinstance(row.cells[column], UnsavedFormula):
        return ""
    return row.cells[column]


def _counts_up(rows: list[Row], column: int) -> bool:
    """Tells whether a column's numbers rise from row to row, as those of a result list do."""
    numbers = [number for row in rows if (number := cells.whole_number(_cell(row, column)))]
    return numbers == sorted(numbers)


def _ignored_statuses(heading_row: Row, rows: list[Row], meanings: list[str]) -> str:
    """Returns the heading of an ignored column that alone says that somebody did not finish.

    To ignore that column would make a finisher of him.
    """
    place = meanings.index("position")
    finishers = []
    for row in rows:
        position = cells.result_in(_cell(row, place))
        if not (position and position.status) and not status_in_times(heading_row, row):
            finishers.append(row)
    for column, heading in enumerate(heading_row.cells):
        if meanings[column] or not heading:
            continue
        column_cells = [_cell(row, column) for row in finishers]
        if any(_is_dnf_or_dns(cell) for cell in column_cells):
            return heading
        is_ticked = any(heading_key(cell) not in _DENIALS for cell in column_cells)
        if _is_dnf_or_dns(heading) and is_ticked:
            return heading
    return ""


def _is_dnf_or_dns(cell: str) -> bool:
    return cells.status_in(cell) in ("dnf", "dns")
