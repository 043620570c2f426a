"""Reads the sheets of an XLSX workbook, row by row.

openpyxl gives the cells' values. It is used in its read-only mode, because its other mode makes an
object for every cell of a merged range, however large that is. But the read-only mode does not tell
which rows are hidden. So a sheet's XML (ECMA-376) is read beside it, for all but the values.
"""

import io
import posixpath
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from ledger.files.faults import UnreadableError

_MAX_UNPACKED_MEGABYTES = 50
_MAX_COLUMNS = 150
_LAST_ROW = 1_048_576
# openpyxl steps through every empty row above a filled one. This many take it about a second.
_MAX_ROWS_STEPPED_THROUGH = 20 * _LAST_ROW

_SPREADSHEET_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


class FilledRow(NamedTuple):
    """A row in which some cell has a value or a formula."""

    number: int
    is_hidden: bool
    values: tuple[object, ...]
    # The formulas that have no stored value: each cell's name, like `D3`, by its index in `values`.
    unsaved_formulas: dict[int, str]


class Workbook:
    """An XLSX file. What is past a limit raises `UnreadableError` with a `spreadsheet` reason."""

    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(io.BytesIO(data))
        unpacked_bytes = sum(member.file_size for member in self._archive.infolist())
        if unpacked_bytes > _MAX_UNPACKED_MEGABYTES * 1_000_000:
            raise UnreadableError("unpacks_too_large", megabytes=_MAX_UNPACKED_MEGABYTES)
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        self._sheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}
        self._sheet_paths = _sheet_paths(self._archive)
        self._rows_stepped_through = 0

    @property
    def titles(self) -> list[str]:
        return list(self._sheets)

    def is_hidden(self, title: str) -> bool:
        return bool(self._sheets[title].sheet_state != "visible")

    def filled_rows(self, title: str) -> Iterator[FilledRow]:
        """Yields the rows of a sheet that are not empty, reading each only when it is needed."""
        sheet = self._sheets[title]
        # Some programs state a wrong size, which would cut the sheet short.
        sheet.reset_dimensions()
        all_rows = sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True)
        last_number = 0
        for number, row_xml in self._row_elements(title):
            has_content = any(len(cell_xml) > 0 for cell_xml in row_xml)
            if not has_content:
                continue
            empty_rows = number - last_number - 1
            self._rows_stepped_through += empty_rows
            if self._rows_stepped_through > _MAX_ROWS_STEPPED_THROUGH:
                raise UnreadableError("gaps_too_large")
            # openpyxl yields the empty rows too, so they are skipped to keep in step with the XML.
            values = next(islice(all_rows, empty_rows, None))
            yield _filled_row(number, row_xml, values)
            last_number = number

    def _row_elements(self, title: str) -> Iterator[tuple[int, ElementTree.Element]]:
        """Yields each row that a sheet's XML has, with its number."""
        last_number = 0
        with self._archive.open(self._sheet_paths[title]) as sheet_xml:
            for _, element in ElementTree.iterparse(sheet_xml):
                if element.tag != f"{_SPREADSHEET_XML}row":
                    continue
                # Some programs leave the number out, and some write it as `3.0`.
                number = int(float(element.get("r", last_number + 1)))
                if number > _LAST_ROW:
                    raise UnreadableError("impossible_row", row=number)
                if number <= last_number:
                    # openpyxl would drop this row without a word.
                    raise UnreadableError("damaged_workbook")
                yield number, element
                element.clear()
                last_number = number


def _filled_row(number: int, row_xml: ElementTree.Element, values: tuple[object, ...]) -> FilledRow:
    """Combines a row's values with what its XML says: hidden or not, and unsaved formulas."""
    unsaved_formulas = {}
    column = 0
    width = 0
    for cell_xml in row_xml:
        cell_name = cell_xml.get("r")
        # A cell without a name, such as "D3", stands right after the one before it.
        column = coordinate_to_tuple(cell_name)[1] if cell_name else column + 1
        width = max(width, column)
        if column <= _MAX_COLUMNS and values[column - 1] is None and _needs_a_value(cell_xml):
            unsaved_formulas[column - 1] = f"{get_column_letter(column)}{number}"
    is_hidden = row_xml.get("hidden") in ("1", "true")
    return FilledRow(number, is_hidden, values[:width], unsaved_formulas)


def _needs_a_value(cell_xml: ElementTree.Element) -> bool:
    """Tells whether a cell is a formula for which the file should hold a value.

    A formula that gives text need not have one, since its result may be the empty text.
    """
    is_formula = cell_xml.find(f"{_SPREADSHEET_XML}f") is not None
    return is_formula and cell_xml.get("t") != "str"


def _sheet_paths(archive: ZipFile) -> dict[str, str]:
    """Returns where each sheet's XML lies in the archive, by the sheet's title."""
    workbook_path = next(
        link.path for link in _links(archive, "") if link.kind.endswith("/officeDocument")
    )
    paths_by_id = {link.id: link.path for link in _links(archive, workbook_path)}
    workbook_xml = ElementTree.fromstring(archive.read(workbook_path))
    return {
        sheet_xml.attrib["name"]: paths_by_id.get(sheet_xml.get(_RELATIONSHIP_ID, ""), "")
        for sheet_xml in workbook_xml.iter(f"{_SPREADSHEET_XML}sheet")
    }


class _Link(NamedTuple):
    id: str
    kind: str
    path: str


def _links(archive: ZipFile, path: str) -> Iterator[_Link]:
    """Yields the links from the file at `path` in an XLSX archive to other files in it.

    The path "" gives the links of the archive as a whole.
    """
    folder, name = posixpath.split(path)
    links_xml = archive.read(posixpath.join(folder, "_rels", f"{name}.rels"))
    for link in ElementTree.fromstring(links_xml):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))
        yield _Link(link.attrib["Id"], link.attrib["Type"], target.lstrip("/"))
