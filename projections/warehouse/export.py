"""The views and event tables as files for other tools."""

import csv
import re
from pathlib import Path

import duckdb

from projections.core.table_text import spreadsheet_cell

_TABLES = """
    SELECT table_schema, table_name FROM information_schema.tables
    WHERE table_schema IN ('main', 'event') ORDER BY 1 DESC, 2
"""
_ROUND_COLUMNS = {"round", "for_round", "first_round", "withdrawn"}
# What a spreadsheet would turn into a number, a date or a truth value.
_CONVERTED = re.compile(r"(?i)[\s\d.,/:%()e$€-]*\d[\s.%)€]*|true|false|wahr|falsch")


def tables_in(database: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """By the name of its file, without a suffix."""
    return {
        f"{schema}/{name}".removeprefix("main/"): f'{schema}."{name}"'
        for schema, name in database.execute(_TABLES).fetchall()
    }


def _in_order(database: duckdb.DuckDBPyConnection, table: str) -> str:
    by_event = "seq" * ("seq" in database.sql(f"FROM {table}").columns)
    return f"FROM {table} AS t ORDER BY {by_event or 'round_no, t'}"


def write_parquet(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    database.sql(_in_order(database, table)).write_parquet(str(path.absolute()), compression="zstd")


def write_csv(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    rows = database.execute(_in_order(database, table))
    columns = [column[0] for column in rows.description]
    guarded = [name not in _ROUND_COLUMNS for name in columns]
    # Without the byte order mark, Excel garbles umlauts.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        while batch := rows.fetchmany(10_000):
            writer.writerows(map(_cell, row, guarded) for row in batch)


def _cell(value: object, guarded: bool) -> str:
    if guarded and isinstance(value, str) and _CONVERTED.fullmatch(value):
        return f"'{value}"
    return spreadsheet_cell(value)
