"""Copies the database for DuckDB in a browser, which is older and has no JSON functions."""

from pathlib import Path

import duckdb

from projections.warehouse.export import tables_in
from projections.warehouse.load import OFFLINE
from projections.warehouse.query import path_as_sql, stoppable


def write_portable(source: Path, target: Path) -> None:
    """Writes a copy of the database in which views have become tables, and JSON has become text."""
    with duckdb.connect(config=OFFLINE) as connection, stoppable(connection):
        connection.execute(f"""
            SET enable_progress_bar = false;
            ATTACH {path_as_sql(source)} AS source (READ_ONLY);
            ATTACH {path_as_sql(target)} AS portable (STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 16384);
            USE source;
            CREATE SCHEMA portable.event;
            CREATE SCHEMA portable.log
        """)
        for table in (*tables_in(connection).values(), "log.columns", "log.known"):
            _copy_table(connection, table)


def _copy_table(connection: duckdb.DuckDBPyConnection, table: str) -> None:
    """Copies a table or view into the database `portable`, with its JSON columns as text."""
    rows = connection.sql(f"FROM {table}")
    columns = []
    for name, sql_type in zip(rows.columns, rows.types, strict=True):
        portable_type = str(sql_type).replace("JSON", "VARCHAR")
        columns.append(f'"{name}"::{portable_type} AS "{name}"')
    connection.execute(f"CREATE TABLE portable.{table} AS SELECT {', '.join(columns)} FROM {table}")
