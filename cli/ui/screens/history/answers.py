"""Turns the answer to a query into what the page shows, and into a file to save."""

import io
from collections.abc import Iterable
from typing import Any, NamedTuple

from cli.console import terminal_safe
from cli.ui import current
from cli.ui.uploads import MEGABYTE
from ledger import Table
from projections.core.table_text import as_spreadsheet, cell_text, is_number

MOST_ROWS = 500
MOST_LETTERS_IN_CELL = 300
MOST_CSV_BYTES = 100 * MEGABYTE
# A column of smaller numbers may hold years, which are written without a separator.
_LEAST_NUMBER_TO_GROUP = 10_000


class Column(NamedTuple):
    name: str
    has_numbers: bool
    cells: list[str]


class Answer(NamedTuple):
    """The first rows of an answer, as text."""

    columns: list[Column]
    row_count: int
    has_more_rows: bool
    hints: tuple[str, ...]


def shown_part_of(table: Table) -> Answer:
    rows = table.rows[:MOST_ROWS]
    columns = []
    for place, name in enumerate(table.columns):
        columns.append(_column(name, [row[place] for row in rows]))
    return Answer(columns, len(rows), len(table.rows) > MOST_ROWS, table.hints)


def _column(name: str, values: list[Any]) -> Column:
    numbers = [value for value in values if is_number(value)]
    is_grouped = any(abs(number) >= _LEAST_NUMBER_TO_GROUP for number in numbers)
    return Column(name, bool(numbers), [_cell(value, is_grouped=is_grouped) for value in values])


def _cell(value: object, *, is_grouped: bool) -> str:
    if is_grouped and isinstance(value, int):
        return current.wording().number(value)
    text = terminal_safe(cell_text(value))
    if is_number(value):
        return text.replace(".", current.say("history.sql.decimal_sign"))
    if len(text) > MOST_LETTERS_IN_CELL:
        return f"{text[:MOST_LETTERS_IN_CELL]}…"
    return text


def csv_of(parts: Iterable[Table]) -> bytes:
    """Returns the whole answer with the bytes that the command writes into a file."""
    file = io.BytesIO()
    for piece in as_spreadsheet(parts):
        file.write(terminal_safe(piece).encode("utf-8"))
        if file.tell() > MOST_CSV_BYTES:
            raise current.wording().refusal(
                "history.sql.too_long", megabytes=MOST_CSV_BYTES // MEGABYTE
            )
    return file.getvalue()
