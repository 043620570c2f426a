"""The views and event tables as files for other tools."""

import shutil
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from projections.core.report import Table
from projections.core.table_text import as_spreadsheet

_TABLES = """
    SELECT table_schema, table_name FROM information_schema.tables
    WHERE table_schema IN ('main', 'event') ORDER BY 1 DESC, 2
"""


def tables_in(database: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """By the name of its file, without a suffix."""
    return {
        f"{schema}/{name}".removeprefix("main/"): f'{schema}."{name}"'
        for schema, name in database.execute(_TABLES).fetchall()
    }


def _in_order(database: duckdb.DuckDBPyConnection, table: str) -> str:
    columns = database.sql(f"FROM {table}").columns
    keys = ["seq"] if "seq" in columns else ["round_no"] * ("round_no" in columns) + ["t"]
    return f"FROM {table} AS t ORDER BY {', '.join(keys)}"


def write_parquet(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    # DuckDB takes only paths that are UTF-8.
    with TemporaryDirectory(prefix="pitbook-") as scratch:
        written = Path(scratch, "table.parquet")
        database.sql(_in_order(database, table)).write_parquet(str(written), compression="zstd")
        shutil.copyfile(written, path)


def write_csv(database: duckdb.DuckDBPyConnection, table: str, path: Path) -> None:
    rows = database.execute(_in_order(database, table))
    columns = tuple(column[0] for column in rows.description)
    batches = chain([[]], iter(partial(rows.fetchmany, 10_000), []))
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(as_spreadsheet((Table(columns, own) for own in batches), "\r\n"))
