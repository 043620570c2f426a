"""Fills a database file from the log, or adds what is new."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb

from events.base import Event
from projections.core.plays import Play
from projections.warehouse.query import stoppable
from projections.warehouse.schema import Schema
from projections.warehouse.tables import create_table, fill_table, table_name

OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_CREATE = """
    CREATE SCHEMA log;
    CREATE SCHEMA event;
    CREATE TABLE log.columns (view VARCHAR, name VARCHAR, codes VARCHAR[], instead VARCHAR);
    CREATE TABLE log.loaded AS SELECT '' AS seal;
    CREATE TABLE log.lines (seq BIGINT, first_seq BIGINT, type VARCHAR, payload JSON);
    CREATE TABLE log.plays (
        first_seq BIGINT, round VARCHAR, round_no INTEGER, edition INTEGER, commit INTEGER,
        superseded BOOLEAN {round_columns}
    )
"""
_ADD_PLAYS = """
    INSERT INTO log.plays
    SELECT
        (play ->> 0)::BIGINT, nullif(play ->> 1, '') AS round, (play ->> 2)::INTEGER,
        (play ->> 3)::INTEGER, (play ->> 4)::INTEGER, false {round_columns}
    FROM unnest($1::JSON::JSON[]) AS plays (play)
"""
_ADD_LINES = """
    INSERT INTO log.lines
    SELECT seq, first_seq, line ->> 'type', line
    FROM (
        SELECT $2 + n - 1 AS seq, line
        FROM unnest(string_split($1, chr(10))) WITH ORDINALITY AS lines (line, n)
    )
    ASOF JOIN log.plays ON seq >= first_seq
    ORDER BY seq
"""
_ADD_COLUMNS = """
    INSERT INTO log.columns
    SELECT own ->> 0, own ->> 1, own -> 2, own ->> 3 FROM unnest($1::JSON::JSON[]) AS listed (own)
"""
_BATCH_BYTES = 1_000_000
_SUPERSEDE = """
    UPDATE log.plays SET superseded = true
    WHERE NOT superseded AND list_contains($1::BIGINT[], first_seq)
    RETURNING first_seq
"""
_ARRIVALS = """
    CREATE TEMPORARY TABLE arrivals AS
    SELECT * FROM log.lines JOIN log.plays USING (first_seq)
    WHERE seq >= $1 AND NOT superseded AND round IS NOT NULL
    ORDER BY type, seq
"""


class Arrival(NamedTuple):
    """A play that is new to the database, with its lines as they are stored."""

    play: Play
    round_no: int
    lines: bytes


def load(
    path: Path,
    schema: Schema,
    types: Sequence[type[Event]],
    arrivals: Iterable[Arrival],
    superseded: Sequence[int],
    seal: str,
) -> None:
    """`superseded` has the first `seq` of each play that a correction has replaced."""
    new = not path.exists()
    derived = "".join(f", try_cast({sql} AS INTEGER)" for sql in schema.round_columns.values())
    with duckdb.connect(path, config=OFFLINE) as database, stoppable(database):
        database.execute("SET enable_progress_bar = false; BEGIN")
        if new:
            _create(database, schema, types)
        [(first_new,)] = database.execute("SELECT count(*) + 1 FROM log.lines").fetchall()
        seen: set[type[Event]] = set()
        for batch in _batches(arrivals):
            seen.update(type(event) for own in batch for event in own.play.events)
            plays = [(p.first_seq, p.round, no, p.edition, p.commit) for p, no, _ in batch]
            database.execute(_ADD_PLAYS.format(round_columns=derived), [json.dumps(plays)])
            lines = b"".join(own.lines for own in batch).decode().rstrip("\n")
            database.execute(_ADD_LINES, [lines, batch[0].play.first_seq])
        _supersede(database, types, superseded)
        database.execute(_ARRIVALS, [first_new])
        for sort in seen:
            database.execute(fill_table(sort, schema))
        database.execute("UPDATE log.loaded SET seal = ?", [seal])
        database.execute("COMMIT")


def _batches(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    """A statement for each of a league's thousands of actions would take a minute."""
    batch: list[Arrival] = []
    size = 0
    for arrival in arrivals:
        batch.append(arrival)
        if (size := size + len(arrival.lines)) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _create(
    database: duckdb.DuckDBPyConnection, schema: Schema, types: Sequence[type[Event]]
) -> None:
    declared = "".join(f", {name} INTEGER" for name in schema.round_columns)
    database.execute(_CREATE.format(round_columns=declared))
    database.execute(";".join(create_table(sort, schema) for sort in types))
    for views in schema.views():
        database.execute(views)
    _describe(database, schema)


def _describe(database: duckdb.DuckDBPyConnection, schema: Schema) -> None:
    """In comments for people, and in log.columns and log.known for hints.sql."""
    statements, columns = [], []
    for view, row in schema.rows.items():
        statements.append(f"COMMENT ON VIEW {view} IS $${row}$$")
        for name in database.sql(f"FROM {view}").columns:
            column = schema.column(view, name)
            statements.append(f'COMMENT ON COLUMN {view}."{name}" IS $${column.description}$$')
            columns.append((view, name, column.codes, column.instead))
    known = [
        "SELECT view, name, unnest(codes) AS value FROM log.columns",
        *(f"SELECT NULL, '{name}', * FROM ({query})" for name, query in schema.names.items()),
    ]
    statements.append(f"CREATE VIEW log.known AS {' UNION ALL '.join(known)}")
    database.execute(";".join(statements))
    database.execute(_ADD_COLUMNS, [json.dumps(columns)])


def _supersede(
    database: duckdb.DuckDBPyConnection, types: Sequence[type[Event]], superseded: Sequence[int]
) -> None:
    replaced = database.execute(_SUPERSEDE, [list(superseded)]).fetchall()
    if replaced:
        # What is superseded is always a tail of the history that was in force.
        first = min(first_seq for (first_seq,) in replaced)
        database.execute(
            ";".join(f"DELETE FROM {table_name(sort)} WHERE seq >= {first}" for sort in types)
        )
