"""The cells of a CSV or XLSX file, as text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime, time
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from events.errors import PitbookError
from events.names import plain_key
from ledger.files.given import GivenFile
from ledger.files.text import decode, mended, one_line

MAX_SPREADSHEET_BYTES, MAX_UNPACKED_BYTES = 5_000_000, 50_000_000
MAX_ROWS, _MAX_COLUMNS = 20_000, 150
_LAST_ROW = 1_048_576
_DELIMITERS = ",;\t|"

# Each row's place in the file, with its cells.
Rows = list[tuple[str, list[str]]]


class Sheet(NamedTuple):
    title: str
    rows: Rows


class Unsaved(str):
    """A formula whose value the file does not hold. Its text is the cell's name, like `=D3`."""

    @property
    def fault(self) -> str:
        return (
            f"cell {self[1:]} is a formula without a stored value. Open the file in a spreadsheet "
            "program, and save it again"
        )


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    return re.sub(r"[\W_]", "", plain_key(text))


def read_sheets(file: GivenFile, fit: Callable[[Rows], int]) -> tuple[list[Sheet], list[str]]:
    """With notes on what is hidden. Of a CSV file's readings, it takes the one that `fit`s best."""
    data, source = file.within(MAX_SPREADSHEET_BYTES), file.name
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise PitbookError(
            f"{source}: this is an old or encrypted workbook. Save it as XLSX or CSV."
        )
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, source)
    text = decode(data, source)
    delimiter = max(_DELIMITERS, key=lambda own: fit(_csv(text, own, source)))
    return [Sheet("", _csv(text, delimiter, source, chosen=True))], []


def _limited(rows: Iterable[tuple[str, Sequence[object]]], source: str, before: int = 0) -> Rows:
    """Without the empty rows. The sheets `before` it count towards the limit."""
    texts = ((place, [*map(_text, cells[:_MAX_COLUMNS])]) for place, cells in rows)
    sheet = list(islice((row for row in texts if any(row[1])), MAX_ROWS - before + 1))
    if before + len(sheet) > MAX_ROWS:
        raise PitbookError(f"{source}: it has more than the limit of {MAX_ROWS:,} rows.")
    return sheet


def _text(cell: object) -> str:
    if isinstance(cell, Unsaved):
        return cell
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None or cell == "" else one_line(mended(str(cell)))


def _csv(text: str, delimiter: str, source: str, *, chosen: bool = False) -> Rows:
    """Quotes are checked only once the delimiter is `chosen`."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)

    lines = text.split("\n")

    def quotes_pair_up(first: int, last: int) -> bool:
        own = (f"{line}\n" for line in lines[first - 1 : last])
        try:
            return bool(list(csv.reader(own, reader.dialect, strict=True)))
        except csv.Error:
            return False

    def rows() -> Iterator[tuple[str, list[str]]]:
        line = 1
        for cells in reader:
            place = f"{source}, line {line}"
            # A quote that is never closed swallows the rows after it.
            if (
                any("\n" in cell for cell in cells)
                and chosen
                and not quotes_pair_up(line, reader.line_num)
            ):
                raise PitbookError(f"{place}: a quotation mark is opened and not closed.")
            yield place, cells
            line = reader.line_num + 1

    try:
        return _limited(rows(), source) if delimiter in text else []
    except csv.Error as error:
        raise PitbookError(
            f"{source}, line {reader.line_num}: this is not CSV: {error}."
        ) from error


def _workbook(data: bytes, source: str) -> tuple[list[Sheet], list[str]]:
    from openpyxl import load_workbook

    sheets: list[Sheet] = []
    notes: list[str] = []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise PitbookError(f"{source}: unpacked, it is larger than the limit of 50 MB.")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(data), read_only=True)) as book,
        ):
            for sheet in book.worksheets:
                place = f"{source}, sheet {(title := one_line(sheet.title))}"
                if sheet.sheet_state != "visible":
                    notes.append(f"{place}: this sheet is hidden, and is ignored.")
                    continue
                before = sum(len(own.rows) for own in sheets)
                sheets.append(Sheet(title, _limited(_rows(sheet, place, notes), source, before)))
    except PitbookError:
        raise
    # openpyxl has no error of its own for a damaged file, and lets through a dozen others.
    except Exception as error:
        raise PitbookError(
            f"{source}: this is not an XLSX workbook, or it is damaged. Save it as XLSX or CSV."
        ) from error
    return sheets, notes


def _rows(sheet: Any, place: str, notes: list[str]) -> Iterator[tuple[str, list[object]]]:
    """openpyxl's own rows fill all gaps, and tell neither what is hidden nor what is unsaved."""
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet._reader import WorkSheetParser

    book, hidden = sheet.parent, []
    with sheet._get_source() as one, sheet._get_source() as other:
        values = WorkSheetParser(one, sheet._shared_strings, True, book.epoch, book._date_formats)
        formulas = WorkSheetParser(other, sheet._shared_strings, False)
        for (number, cells), (_, typed) in zip(values.parse(), formulas.parse(), strict=True):
            if number > _LAST_ROW:
                raise PitbookError(
                    f"{place}: it has a row {number}, which no spreadsheet can have."
                )
            row: dict[int, object] = {}
            for cell, formula in zip(cells, typed, strict=True):
                row[column := cell["column"]] = cell["value"]
                # A formula that gives the empty text has a value.
                if (formula["data_type"], cell["value"]) == ("f", None) and cell[
                    "data_type"
                ] != "str":
                    row[column] = Unsaved(f"={get_column_letter(column)}{number}")
            if any(value is not None for value in row.values()):
                facts = values.row_dimensions.get(str(number), {})
                hidden += [number] * (facts.get("hidden") in ("1", "true"))
                columns = range(1, min(max(row), _MAX_COLUMNS) + 1)
                yield f"{place}, row {number}", [row.get(column) for column in columns]
    if hidden:
        listed = ", ".join(map(str, hidden[:20])) + ", ..." * (len(hidden) > 20)
        notes.append(f"{place}: these rows are hidden, and are read all the same: {listed}.")
