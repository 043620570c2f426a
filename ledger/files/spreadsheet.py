"""The rows of a table in a CSV or XLSX file, wherever in it the table begins."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from events.errors import PitbookError
from events.names import plain_key
from ledger.files.given import GivenFile
from ledger.files.text import decode, mended, one_line

MAX_SPREADSHEET_BYTES, MAX_UNPACKED_BYTES = 5_000_000, 50_000_000
MAX_ROWS, _MAX_COLUMNS = 20_000, 100
_DELIMITERS = ",;\t|"

# Each row's place in the file, with its cells.
Sheet = list[tuple[str, list[str]]]


class Row(NamedTuple):
    """`cells` has every column that the table has. It is empty for a heading inside the file."""

    place: str
    cells: dict[str, str]


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    return re.sub(r"[\W_]", "", plain_key(text))


def read_rows(
    file: GivenFile, columns: Mapping[str, str], required: Collection[str]
) -> tuple[list[Row], list[str]]:
    """`columns` says, by `heading_key`, what a heading means. Also says what was ignored."""
    data, source = file.within(MAX_SPREADSHEET_BYTES), file.name
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise PitbookError(
            f"{source}: this is an old or encrypted workbook. Save it as XLSX or CSV."
        )

    def named(cells: list[str]) -> set[str]:
        return {columns.get(heading_key(cell), "") for cell in cells}.intersection(required)

    def best(sheet: Sheet) -> set[str]:
        return max((named(cells) for _, cells in sheet), key=len, default=set())

    if data.startswith(b"PK\x03\x04"):
        sheets = _workbook(data, source)
    else:
        text = decode(data, source)
        delimiter = max(_DELIMITERS, key=lambda d: len(best(_csv(text, d, source))))
        sheets = [_csv(text, delimiter, source, chosen=True)]
    rows: list[Row] = []
    ignored: list[str] = []
    for sheet in sheets:
        # One heading short is a table with a fault. Anything less is some other table.
        if len(missing := set(required) - (found := best(sheet))) == 1:
            place = next(place for place, cells in sheet if named(cells) == found)
            raise PitbookError(f"{place}: the column `{missing.pop()}` is missing.")
        if missing:
            ignored += [
                f"{place}: this sheet lacks the headings, and is ignored." for place, _ in sheet[:1]
            ]
        rows += _table(sheet, columns, required, ignored)
    if not rows:
        raise PitbookError(f"{source}: no row has the headings {', '.join(required)}.")
    return rows, ignored


def _table(
    sheet: Sheet, columns: Mapping[str, str], required: Collection[str], ignored: list[str]
) -> Iterator[Row]:
    header: list[str] = []
    for place, cells in sheet:
        keys = [columns.get(heading_key(cell), "") for cell in cells]
        if set(keys).issuperset(required):
            if twice := next((key for key in keys if key and keys.count(key) > 1), None):
                raise PitbookError(f"{place}: two columns mean `{twice}`. Rename one of them.")
            others = [cell[:40] for cell, key in zip(cells, keys, strict=True) if cell and not key]
            if others and not header:
                ignored.append(f"{place}: these columns are ignored: {', '.join(others)}.")
            header = keys
            yield Row(place, {})
        elif header:
            padded = zip(header, [*cells, *[""] * len(header)], strict=False)
            yield Row(place, {key: cell for key, cell in padded if key})


def _limited(rows: Iterable[tuple[str, Sequence[object]]], source: str, before: int = 0) -> Sheet:
    """Without the empty rows. The sheets `before` it count towards the limit."""
    texts = ((place, [*map(_text, cells[:_MAX_COLUMNS])]) for place, cells in rows)
    sheet = list(islice((row for row in texts if any(row[1])), MAX_ROWS - before + 1))
    if before + len(sheet) > MAX_ROWS:
        raise PitbookError(f"{source}: it has more than the limit of {MAX_ROWS:,} rows.")
    return sheet


def _text(cell: object) -> str:
    return "" if cell is None or cell == "" else one_line(mended(str(cell)))


def _csv(text: str, delimiter: str, source: str, *, chosen: bool = False) -> Sheet:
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


def _workbook(data: bytes, source: str) -> list[Sheet]:
    from openpyxl import load_workbook

    sheets: list[Sheet] = []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise PitbookError(f"{source}: unpacked, it is larger than the limit of 50 MB.")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            for sheet in (s for s in book.worksheets if s.sheet_state == "visible"):
                # Some programs state a wrong size, which would cut rows off.
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                place = f"{source}, sheet {one_line(sheet.title)}, row"
                filled = ((f"{place} {n}", cells) for n, cells in rows if cells)
                sheets.append(_limited(filled, source, sum(map(len, sheets))))
    except PitbookError:
        raise
    # openpyxl has no error of its own for a damaged file, and lets through a dozen others.
    except Exception as error:
        raise PitbookError(
            f"{source}: this is not an XLSX workbook, or it is damaged. Save it as XLSX or CSV."
        ) from error
    return sheets
