"""Fills a database file from the log, or adds what is new."""

import json
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from events.base import Event, tag_of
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
    CREATE TABLE log.lines (
        seq BIGINT, first_seq BIGINT, type VARCHAR, payload VARCHAR USING COMPRESSION uncompressed
    );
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
# JSON has no bare control characters, so one of them can part the columns.
_ADD_LINES = """
    INSERT INTO log.lines FROM read_csv(
        $1, header = false, auto_detect = false, delim = chr(1), quote = '', escape = '',
        new_line = '\\n', max_line_size = 8_000_000, buffer_size = 8_000_000,
        columns = {seq: 'BIGINT', first_seq: 'BIGINT', type: 'VARCHAR', payload: 'VARCHAR'}
    )
"""
_ADD_COLUMNS = """
    INSERT INTO log.columns
    SELECT own ->> 0, own ->> 1, own -> 2, own ->> 3 FROM unnest($1::JSON::JSON[]) AS listed (own)
"""
_USE_DRAFT, _THREADS = "USE draft; SET enable_progress_bar = false;", 2
_SUPERSEDE = """
    UPDATE log.plays SET superseded = true
    WHERE NOT superseded AND list_contains($1::BIGINT[], first_seq)
    RETURNING first_seq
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
    with (
        TemporaryDirectory(prefix="pitbook-") as scratch,
        duckdb.connect(config=OFFLINE | {"temp_directory": scratch}) as database,
        stoppable(database),
        ThreadPoolExecutor(_THREADS) as pool,
    ):
        # The file is a draft until it is whole, so it needs no journal.
        database.execute(f"ATTACH {quoted(path)} AS draft (RECOVERY_MODE no_wal_writes)")
        database.execute(_USE_DRAFT)
        creating = [pool.submit(_create, database, schema, types)] if new else []
        plays, seen = _write_lines(arrivals, lines := Path(scratch, "lines.csv"))
        for step in creating:
            step.result()
        [(first_new,)] = database.execute("SELECT count(*) + 1 FROM log.lines").fetchall()
        database.execute(_ADD_PLAYS.format(round_columns=derived), [json.dumps(plays)])
        database.execute(_ADD_LINES, [str(lines)])
        _supersede(database, types, superseded)

        def fill(sort: type[Event]) -> None:
            with database.cursor() as own:
                own.execute(_USE_DRAFT + fill_table(sort, schema, first_new))

        list(pool.map(fill, seen))
        database.execute("UPDATE log.loaded SET seal = ?", [seal])
        database.execute("CHECKPOINT draft")


def quoted(path: Path) -> str:
    return "'" + str(path.absolute()).replace("'", "''") + "'"


def _write_lines(arrivals: Iterable[Arrival], path: Path) -> tuple[list[object], set[type[Event]]]:
    """DuckDB reads a file with all cores. Returns the rows of log.plays, and the types seen."""
    plays: list[object] = []
    tags: dict[type[Event], bytes] = {}
    with path.open("wb") as file:
        for play, round_no, lines in arrivals:
            plays.append((play.first_seq, play.round, round_no, play.edition, play.commit))
            sorts = list(map(type, play.events))
            tags |= {sort: tag_of(sort).encode() for sort in set(sorts) - tags.keys()}
            row = b"%%d\1%d\1%%s\1%%s\n" % play.first_seq
            texts = lines.replace(b"\r", b" ").split(b"\n")
            cells = zip(count(play.first_seq), map(tags.get, sorts), texts, strict=False)
            file.write(b"".join(map(row.__mod__, cells)))
    return plays, set(tags)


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
