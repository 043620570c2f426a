"""A copy of the database for DuckDB in a browser, which is older and has no JSON functions."""

from pathlib import Path

import duckdb

from projections.warehouse.export import tables_in
from projections.warehouse.load import OFFLINE, quoted
from projections.warehouse.query import stoppable


def write_portable(source: Path, target: Path) -> None:
    """Views become tables, and JSON becomes text."""
    with duckdb.connect(config=OFFLINE) as database, stoppable(database):
        database.execute(
            f"SET enable_progress_bar = false; ATTACH {quoted(source)} AS source (READ_ONLY);"
            f"ATTACH {quoted(target)} AS portable (STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 16384);"
            "USE source; CREATE SCHEMA portable.event; CREATE SCHEMA portable.log"
        )
        for table in (*tables_in(database).values(), "log.columns", "log.known"):
            rows = database.sql(f"FROM {table}")
            columns = ", ".join(
                f'"{name}"::{str(sort).replace("JSON", "VARCHAR")} AS "{name}"'
                for name, sort in zip(rows.columns, rows.types, strict=True)
            )
            database.execute(f"CREATE TABLE portable.{table} AS SELECT {columns} FROM {table}")
