"""Sets the answer to a query as a table, as CSV, or as JSON.

An answer arrives in one or more parts, and its text is yielded in pieces.
"""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from operator import call
from typing import Any

from events.languages import ALL_LANGUAGES
from projections.core.report import Table
from projections.core.wording import Wording
from projections.render import layout

_BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# These hold names of rounds, like 2/3, which are written as they are.
ROUND_COLUMNS = {"round", "for_round", "first_round", "withdrawn"}

_MONTH = (
    "jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|mrz|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?"
    "|aug(?:ust)?|sep(?:t(?:ember)?)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?"
)
_HAS_A_DIGIT = r"(?=\D*\d)"
_DIGIT_OR_SIGN = r"[\s\d.,/:%()$€£+-]"
# The E of 1E+5, or the T of 2027-01-02T10:00.
_LETTER_IN_NUMBER = r"(?<=\d)[et]"
_NUMBER_OR_DATE = f"{_HAS_A_DIGIT}(?:{_DIGIT_OR_SIGN}|{_MONTH}|[ap]m|{_LETTER_IN_NUMBER})*"
_TRUTH_VALUE = r"\s*(?:true|false|wahr|falsch)\s*"
# What an English or German spreadsheet would turn into a number, a date, a time or a truth value.
# The SQL page uses the pattern too, so it keeps to what JavaScript understands.
CONVERTED = re.compile(f"{_NUMBER_OR_DATE}|{_TRUTH_VALUE}", re.IGNORECASE)


class AnswerWording(Wording):
    """The words around an answer, which are the same in every game."""

    languages = ALL_LANGUAGES


def in_plain_words(answer: Table, words: Mapping[str, Any]) -> Table:
    """Returns a ready-made answer as a person reads it, with the `headings` and `cells` in `words`.

    Names stay as they are, since only the columns of fixed words have `cells`.
    """
    words_by_column = [words["cells"].get(column, {}) for column in answer.columns]
    rows = []
    for row in answer.rows:
        cells = zip(row, words_by_column, strict=True)
        rows.append(tuple(fixed_words.get(value, value) for value, fixed_words in cells))
    headings = tuple(words["headings"][column] for column in answer.columns)
    return replace(answer, columns=headings, rows=rows)


def as_table(parts: Iterable[Table], widest: int | None = None, lang: str = "en") -> Iterator[str]:
    """Yields a query's answer in aligned columns. A cell that is longer than `widest` is cut."""
    columns: tuple[str, ...] = ()
    rows = []
    for part in parts:
        columns = part.columns
        rows += part.rows

    say = AnswerWording(lang)
    notes = [say("sql.command.rows", count=len(rows))]
    text_rows = [_row_on_one_line(row) for row in rows]
    if widest and any(width > widest for width in _column_widths(text_rows)):
        text_rows = [_cut_cells(row, widest) for row in text_rows]
        notes.append(say("sql.command.cut"))

    underlines = ["-" * min(width, layout.WIDTH) for width in _column_widths([columns, *text_rows])]
    align = ""
    for column in range(len(columns)):
        has_numbers = any(is_number(row[column]) for row in rows)
        align += ">" if has_numbers else "<"
    yield layout.page(layout.table([columns, underlines, *text_rows], align, indent="") + notes)


def _row_on_one_line(row: Iterable[object]) -> list[str]:
    return [cell_text(value).replace("\n", " | ") for value in row]


def _column_widths(rows: Iterable[Sequence[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*rows, strict=True)]


def _cut_cells(row: Iterable[str], widest: int) -> list[str]:
    return [cell if len(cell) <= widest else f"{cell[: widest - 1]}…" for cell in row]


def cell_text(value: object) -> str:
    """Returns a value of the database as text. NULL is empty, and lists and structs are JSON."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | dict):
        return json.dumps(_json_value(value), ensure_ascii=False)
    return "" if value is None else str(value)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def as_csv(parts: Iterable[Table]) -> Iterator[str]:
    """Yields a query's answer as CSV for another program to read."""
    for number, part in enumerate(parts):
        if number == 0:
            yield _csv_text([part.columns], "\n")
        yield _csv_text((map(_guard_formula, row) for row in part.rows), "\n")


def as_spreadsheet(parts: Iterable[Table], line_end: str = "\n") -> Iterator[str]:
    """Yields a query's answer as CSV that is meant to be opened in a spreadsheet.

    Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe first.
    Only the names of rounds, like 2/3, are not guarded as dates.
    """
    for number, part in enumerate(parts):
        if number == 0:
            # Without the mark, Excel garbles umlauts.
            yield _BYTE_ORDER_MARK + _csv_text([map(_guard_formula, part.columns)], line_end)
        guards = [
            _guard_formula if name in ROUND_COLUMNS else _guard_formula_or_number
            for name in part.columns
        ]
        # Each cell goes through the guard of its column.
        guarded_rows = (map(call, guards, row) for row in part.rows)
        yield _csv_text(guarded_rows, line_end)


def _guard_formula(value: object) -> object:
    """Returns a value for a CSV cell. Text that would run as a formula gets an apostrophe first."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    # The CSV writer turns whole numbers into text faster than `cell_text` does.
    return value if type(value) is int else cell_text(value)


def _guard_formula_or_number(value: object) -> object:
    """Returns a value for a CSV cell, guarded against conversion by a spreadsheet.

    Text that looks like a formula, a number, a date or a truth value gets an apostrophe first.
    """
    if isinstance(value, str) and CONVERTED.fullmatch(value):
        return f"'{value}"
    return _guard_formula(value)


def _csv_text(rows: Iterable[Iterable[object]], line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def as_json(parts: Iterable[Table]) -> Iterator[str]:
    """Yields a query's answer as a JSON array. Each row is an object on a line of its own."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    is_array_open = False
    for part in parts:
        if not part.rows:
            continue
        keys = _distinct_names(part.columns)
        objects = [dict(zip(keys, map(_json_value, row), strict=True)) for row in part.rows]
        start = ",\n " if is_array_open else "["
        yield start + ",\n ".join(map(encode, objects))
        is_array_open = True
    yield "]\n" if is_array_open else "[]\n"


def _json_value(value: Any) -> Any:
    """Returns a value of the database in a form that JSON has. Infinity and NaN become null."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, list | tuple):
        return [_json_value(element) for element in value]
    if isinstance(value, dict):
        return {str(key): _json_value(entry) for key, entry in value.items()}
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return cell_text(value)


def _distinct_names(columns: Iterable[str]) -> list[str]:
    """Returns the column names as unique keys for JSON. A second `team` becomes `team_2`."""
    times_seen: Counter[str] = Counter()
    names = []
    for name in columns:
        times_seen[name] += 1
        names.append(name if times_seen[name] == 1 else f"{name}_{times_seen[name]}")
    return names
