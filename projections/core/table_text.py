"""The answer to a query as a table, as CSV, or as JSON."""

import csv
import io
import json
import math
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from projections.core.report import Table
from projections.render import layout

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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


def as_table(table: Table) -> str:
    numeric = [any(_is_number(row[n]) for row in table.rows) for n in range(len(table.columns))]
    cells = [[_cell(value).replace("\n", " | ") for value in row] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(table.columns, *cells, strict=True)]
    rows = [table.columns, ["-" * min(width, layout.WIDTH) for width in widths], *cells]
    lines = layout.table(rows, "".join(">" if number else "<" for number in numeric), "")
    return layout.page([*lines, f"({len(cells)} row{'s' * (len(cells) != 1)})"])


def spreadsheet_cell(value: object) -> str:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return "'" * formula + _cell(value)


def as_csv(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table.columns)
    writer.writerows(map(spreadsheet_cell, row) for row in table.rows)
    return text.getvalue()


def _jsonable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else _cell(value)


def as_json(table: Table) -> str:
    # An object cannot hold two columns of the same name.
    seen: Counter[str] = Counter()
    keys = []
    for name in table.columns:
        seen[name] += 1
        keys.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    rows = (dict(zip(keys, _jsonable(row), strict=True)) for row in table.rows)
    return "[" + ",\n ".join(json.dumps(row, ensure_ascii=False) for row in rows) + "]\n"


FORMATS: dict[str, Callable[[Table], str]] = {"table": as_table, "csv": as_csv, "json": as_json}
