"""Reads the cells of a CSV or XLSX file as text, and keeps each row's place in the file."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from events.errors import PitbookError
from events.names import plain_key
from ledger.files.faults import FaultyFileError, Place, RefusalError, UnreadableError, fault_at
from ledger.files.given import GivenFile
from ledger.files.text import decode, mended, one_line
from projections.core.wording import Wording

if TYPE_CHECKING:
    from ledger.files.xlsx import Workbook

MAX_SPREADSHEET_BYTES = 5_000_000
MAX_ROWS = 20_000
_MAX_CSV_COLUMNS = 150
_MOST_HIDDEN_ROWS_LISTED = 20
_DELIMITERS = ",;\t|"
_START_OF_XLSX = b"PK\x03\x04"
_START_OF_OLD_OR_ENCRYPTED_WORKBOOK = b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    where: Place
    cells: list[str]


class Sheet(NamedTuple):
    """A sheet's rows, without the empty ones. A CSV file is one sheet with no title."""

    title: str
    rows: list[Row]


class Spreadsheet(NamedTuple):
    """The visible sheets of a file, and notes for the user on what is hidden in it."""

    sheets: list[Sheet]
    notes: list[str]


class UnsavedFormula(str):
    """A cell with a formula whose value the file does not hold. As text, it looks like `=D3`.

    It does no harm in a column that is ignored, so only the reader of a table can refuse it.
    """

    cell_name: str

    def __new__(cls, cell_name: str) -> "UnsavedFormula":
        formula = super().__new__(cls, f"={cell_name}")
        formula.cell_name = cell_name
        return formula


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    """Returns a heading in the form in which it is compared: `XP spent` becomes `xpspent`."""
    return re.sub(r"[\W_]", "", plain_key(text))


def read_spreadsheet(
    file: GivenFile, score: Callable[[list[Row]], int], say: Wording
) -> Spreadsheet:
    """Reads a CSV or XLSX file, or raises `FaultyFileError`.

    A CSV file is read with each possible delimiter, and the rows with the highest `score` win.
    """
    reader = _Reader(file.name, say)
    try:
        data = file.within(MAX_SPREADSHEET_BYTES)
        if data.startswith(_START_OF_OLD_OR_ENCRYPTED_WORKBOOK):
            raise reader.refusal(Place(file.name), "old_workbook")
        if data.startswith(_START_OF_XLSX):
            return reader.read_workbook(data)
        return reader.read_csv(decode(data, file.name), score)
    except RefusalError as error:
        raise FaultyFileError([error.fault(say)], say) from error


class _Reader:
    """Reads one file, and words its refusals and notes."""

    def __init__(self, file_name: str, say: Wording) -> None:
        self._file_name = file_name
        self._say = say
        self._notes: list[str] = []

    def refusal(self, where: Place, reason: str, /, **details: object) -> FaultyFileError:
        fault = fault_at(where, self._say, f"spreadsheet.{reason}", **details)
        return FaultyFileError([fault], self._say)

    def _note(self, where: Place, reason: str, /, **details: object) -> None:
        words = self._say(f"spreadsheet.{reason}", **details)
        self._notes.append(f"{where.in_words(self._say)}: {words}")

    def _require_within_limit(self, row_count: int) -> None:
        if row_count > MAX_ROWS:
            raise self.refusal(Place(self._file_name), "too_many_rows", limit=MAX_ROWS)

    def read_csv(self, text: str, score: Callable[[list[Row]], int]) -> Spreadsheet:
        """Reads the text with each possible delimiter, and keeps the rows that `score` best."""
        readings = {delimiter: self._csv_rows(text, delimiter) for delimiter in _DELIMITERS}
        best_delimiter = max(readings, key=lambda delimiter: score(readings[delimiter]))
        rows = readings[best_delimiter]
        if rows:
            self._require_closed_quotes(text, best_delimiter)
        return Spreadsheet([Sheet("", rows)], notes=[])

    def _csv_rows(self, text: str, delimiter: str) -> list[Row]:
        """Returns the rows that are not empty, or none at all if the text lacks the delimiter."""
        if delimiter not in text:
            return []
        rows = []
        for record in self._csv_records(text, delimiter):
            cells = [_as_text(cell) for cell in record.cells[:_MAX_CSV_COLUMNS]]
            if any(cells):
                rows.append(Row(Place(self._file_name, record.first_line), cells))
                self._require_within_limit(len(rows))
        return rows

    def _csv_records(self, text: str, delimiter: str) -> Iterator["_CsvRecord"]:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        first_line = 1
        try:
            for cells in reader:
                yield _CsvRecord(first_line, reader.line_num, cells)
                first_line = reader.line_num + 1
        except csv.Error as error:
            where = Place(self._file_name, reader.line_num)
            raise self.refusal(where, "not_csv", cause=str(error)) from error

    def _require_closed_quotes(self, text: str, delimiter: str) -> None:
        """Refuses a quotation mark that is never closed, since it swallows the rows after it."""
        lines = io.StringIO(text).readlines()
        for record in self._csv_records(text, delimiter):
            spans_lines = any("\n" in cell for cell in record.cells)
            if not spans_lines:
                continue
            if not _is_strict_csv(lines[record.first_line - 1 : record.last_line], delimiter):
                raise self.refusal(Place(self._file_name, record.first_line), "open_quote")

    def read_workbook(self, data: bytes) -> Spreadsheet:
        # openpyxl is slow to import.
        from ledger.files.xlsx import Workbook

        with self._refusing_damage(Place(self._file_name)):
            workbook = Workbook(data)
        sheets = []
        row_count = 0
        for title in workbook.titles:
            where = Place(self._file_name, sheet=one_line(title))
            if workbook.is_hidden(title):
                self._note(where, "hidden_sheet")
                continue
            rows = []
            with self._refusing_damage(where):
                for row in self._sheet_rows(workbook, title, where):
                    rows.append(row)
                    row_count += 1
                    self._require_within_limit(row_count)
            sheets.append(Sheet(where.sheet, rows))
        return Spreadsheet(sheets, self._notes)

    def _sheet_rows(self, workbook: "Workbook", title: str, where: Place) -> Iterator[Row]:
        """Yields the rows that are not empty, hidden ones too. A note names the hidden ones."""
        hidden_rows = []
        for row in workbook.filled_rows(title):
            cells = [_as_text(value) for value in row.values]
            for index, cell_name in row.unsaved_formulas.items():
                cells[index] = UnsavedFormula(cell_name)
            if not any(cells):
                continue
            if row.is_hidden:
                hidden_rows.append(str(row.number))
            yield Row(where._replace(line=row.number), cells)
        if len(hidden_rows) > _MOST_HIDDEN_ROWS_LISTED:
            hidden_rows = [*hidden_rows[:_MOST_HIDDEN_ROWS_LISTED], "..."]
        if hidden_rows:
            self._note(where, "hidden_rows", rows=hidden_rows)

    @contextmanager
    def _refusing_damage(self, where: Place) -> Iterator[None]:
        """Turns whatever goes wrong with a workbook into a refusal, and mutes its warnings."""
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except UnreadableError as error:
            raise self.refusal(where, error.reason, **error.details) from error
        except PitbookError:
            raise
        # openpyxl has no error of its own for a damaged file, and lets through a dozen others.
        except Exception as error:
            raise self.refusal(Place(self._file_name), "damaged_workbook") from error


class _CsvRecord(NamedTuple):
    """A row as it was typed. With a line break inside quotation marks, it has several lines."""

    first_line: int
    last_line: int
    cells: list[str]


def _is_strict_csv(lines: list[str], delimiter: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _as_text(value: object) -> str:
    """Returns a cell's value as one line of text. A date comes in ISO form."""
    if value is None or value == "":
        return ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return _tidied(str(value))


# Mending is slow, and a table repeats its names and numbers.
@lru_cache(maxsize=4096)
def _tidied(text: str) -> str:
    return one_line(mended(text))
