"""The answer to a query as a table, as CSV, or as JSON."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from operator import call
from typing import Any

from projections.core.report import Table
from projections.render import layout

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
ROUND_COLUMNS = {"round", "for_round", "first_round", "withdrawn"}
_MONTH = (
    "jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|mrz|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?"
    "|aug(?:ust)?|sep(?:t(?:ember)?)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?"
)
# What an English or German spreadsheet would turn into a number, a date, a time or a truth value.
# The SQL page uses the pattern too, so it keeps to what JavaScript understands.
CONVERTED = re.compile(
    rf"(?=\D*\d)(?:[\s\d.,/:%()$€£+-]|{_MONTH}|[ap]m|(?<=\d)[et])*"
    r"|\s*(?:true|false|wahr|falsch)\s*",
    re.IGNORECASE,
)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | dict):
        return json.dumps(_jsonable(value), ensure_ascii=False)
    return "" if value is None else str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def as_table(parts: Iterable[Table], widest: int | None = None) -> Iterator[str]:
    """A cell that is longer than `widest` is cut."""
    columns, values = _columns_and_rows(parts)
    rows = list(values)
    numeric = [any(_is_number(row[n]) for row in rows) for n in range(len(columns))]
    cells = [[_cell(value).replace("\n", " | ") for value in row] for row in rows]
    notes = [f"({len(cells)} row{'s' * (len(cells) != 1)})"]
    if widest and any(len(cell) > widest for row in cells for cell in row):
        cells = [[c if len(c) <= widest else f"{c[: widest - 1]}…" for c in row] for row in cells]
        notes.append("Long cells are cut at …: --format csv or -o FILE gives them whole.")
    widths = [max(map(len, column)) for column in zip(columns, *cells, strict=True)]
    lines = [columns, ["-" * min(width, layout.WIDTH) for width in widths], *cells]
    yield layout.page(layout.table(lines, "".join("<>"[own] for own in numeric), "") + notes)


def _columns_and_rows(parts: Iterable[Table]) -> tuple[tuple[str, ...], Iterator[tuple[Any, ...]]]:
    first = next(rest := iter(parts))
    return first.columns, (row for part in chain([first], rest) for row in part.rows)


def _as_no_formula(value: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return value if type(value) is int else _cell(value)


def _as_no_number(value: object) -> object:
    is_converted = isinstance(value, str) and CONVERTED.fullmatch(value)
    return f"'{value}" if is_converted else _as_no_formula(value)


def _csv_lines(rows: Iterable[Iterable[object]], line_end: str) -> str:
    csv.writer(text := io.StringIO(), lineterminator=line_end).writerows(rows)
    return text.getvalue()


def as_csv(parts: Iterable[Table]) -> Iterator[str]:
    for number, part in enumerate(parts):
        rows = (map(_as_no_formula, row) for row in part.rows)
        yield _csv_lines(chain([part.columns] * (not number), rows), "\n")


def as_spreadsheet(parts: Iterable[Table], line_end: str = "\n") -> Iterator[str]:
    """CSV for a file. Without the byte order mark, Excel garbles umlauts."""
    for number, part in enumerate(parts):
        if not number:
            yield "\ufeff" + _csv_lines([map(_as_no_formula, part.columns)], line_end)
        guards = [
            _as_no_formula if name in ROUND_COLUMNS else _as_no_number for name in part.columns
        ]
        yield _csv_lines((map(call, guards, row) for row in part.rows), line_end)


def _jsonable(value: Any) -> Any:
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return _cell(value)


def as_json(parts: Iterable[Table]) -> Iterator[str]:
    encode, separator = json.JSONEncoder(ensure_ascii=False).encode, "["
    for part in parts:
        keys = list(_distinct(part.columns))
        if rows := [dict(zip(keys, map(_jsonable, row), strict=True)) for row in part.rows]:
            yield separator + ",\n ".join(map(encode, rows))
            separator = ",\n "
    yield "[]\n" if separator == "[" else "]\n"


def _distinct(columns: Iterable[str]) -> Iterator[str]:
    """An object cannot hold two columns of the same name."""
    seen: Counter[str] = Counter()
    for name in columns:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}_{seen[name]}"
