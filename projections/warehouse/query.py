"""Runs queries so that they can change nothing, and see nothing but the database."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import duckdb

from events.errors import PitbookError
from projections.core.report import Table
from projections.core.wording.errors import error_for
from projections.warehouse.notes import Notes

T = TypeVar("T")

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "allowed_configs": ["enable_progress_bar"],
}
# DuckDB would print its progress bar in the middle of a query's answer.
_USE_CAMPAIGN = "USE campaign; SET enable_progress_bar = false"
# Read-only mode alone would still let a query read and write other files.
_CONFINE = """
    SET enable_external_access = false;
    SET disabled_filesystems = 'LocalFileSystem';
    SET lock_configuration = true
"""
_READING_STATEMENTS = {
    duckdb.StatementType.SELECT,
    duckdb.StatementType.EXPLAIN,
    # DuckDB expands PIVOT into several statements.
    duckdb.StatementType.MULTI,
}
_CALL_OF_SUM = re.compile(r"\bsum\s*\(", re.IGNORECASE)
# Python puts these into a command line's arguments in place of bytes that it cannot decode.
_SURROGATE = re.compile("[\ud800-\udfff]")
_ROWS_AT_ONCE = 10_000
_POLL_SECONDS = 0.1


class QueryError(PitbookError):
    """DuckDB refuses a query. The message is DuckDB's own, followed by any hints."""


class DamagedDatabaseError(PitbookError):
    """The file is no good, and must be built again."""


class Database:
    """A database file that is open for reading.

    Unless it is `confined`, SQL can read and write other files. Then only Pitbook's own statements
    may be run, never a user's. `check` is called every so often while a query runs. If it raises,
    the query is interrupted.
    """

    def __init__(
        self, path: Path, *, confined: bool = True, check: Callable[[], None] = lambda: None
    ) -> None:
        self.path = path
        self._check = check
        # All threads that connect to one path share a DuckDB, with its settings and whatever file
        # had that path first. So this is a DuckDB of its own, to which the file is attached.
        self._connection = duckdb.connect(config=_SETTINGS)
        try:
            self._connection.execute(f"ATTACH {path_as_sql(path)} AS campaign (READ_ONLY)")
            self._connection.execute(f"{_USE_CAMPAIGN}; DETACH memory")
            if confined:
                self._connection.execute(_CONFINE)
        except (duckdb.Error, UnicodeDecodeError) as error:
            self.close()
            raise DamagedDatabaseError(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def seal(self) -> str:
        """Returns the seal of the last commit that was loaded."""
        try:
            rows = self._connection.execute("SELECT seal FROM log.loaded").fetchall()
            return str(rows[0][0])
        except (duckdb.Error, IndexError) as error:
            raise DamagedDatabaseError(str(error)) from error

    def query(self, text: str, notes: Notes) -> Table:
        """Returns the whole answer to a query."""
        parts = list(self.parts(text, notes))
        rows = []
        for part in parts:
            rows += part.rows
        return replace(parts[0], rows=rows)

    def parts(self, text: str, notes: Notes) -> Iterator[Table]:
        """Yields a query's answer in one or more parts.

        The first part has any hints at likely mistakes in the query, in the language of `notes`.
        If the query fails, the hints are added to the error.
        """
        try:
            columns = self._start_query(text)
            rows = self._next_rows()
        except QueryError as error:
            hints = self._hints(text, notes, error=str(error))
            raise QueryError("\n\n".join([str(error), *hints])) from error

        hints = ()
        found_nothing = _is_nothing(rows)
        # Looking for hints takes time. It is done only where a mistake is likely: for an empty
        # answer, and for a sum, which may add up a running total.
        if found_nothing or _CALL_OF_SUM.search(text):
            hints = self._hints(text, notes, found_nothing=found_nothing)
        yield Table(columns, rows, hints)
        while rows := self._next_rows():
            yield Table(columns, rows)

    def _start_query(self, text: str) -> tuple[str, ...]:
        """Starts a query, and returns its columns."""
        self.run(partial(_require_one_reading_query, text))
        answer = self._run_watched(lambda: self._connection.execute(text))
        return tuple(column[0] for column in answer.description)

    def _next_rows(self) -> list[tuple[Any, ...]]:
        """Returns the next rows of the running query's answer, or an empty list at its end."""
        return self._run_watched(lambda: self._connection.fetchmany(_ROWS_AT_ONCE))

    def _run_watched(self, step: Callable[[], T]) -> T:
        return self.run(lambda connection: _run_in_thread(connection, step, self._check))

    def _hints(
        self, text: str, notes: Notes, *, error: str = "", found_nothing: bool = False
    ) -> tuple[str, ...]:
        """Returns the likely mistakes that hints.sql finds in a query, or none if that fails."""
        hints_query = notes.hints_query()
        # The connection may still hold unread rows of the query, so this needs a cursor of its own.
        with self._connection.cursor() as cursor:
            try:
                cursor.execute(_USE_CAMPAIGN)
                rows = cursor.execute(hints_query, [text, error, found_nothing]).fetchall()
            except duckdb.Error:
                return ()
        return tuple(notes.say("sql.hint.marked", hint=hint) for (hint,) in rows)

    def run(self, work: Callable[[duckdb.DuckDBPyConnection], T]) -> T:
        """Calls `work` with the connection, and turns DuckDB's errors into Pitbook's."""
        try:
            with stoppable(self._connection):
                return work(self._connection)
        except (duckdb.IOException, duckdb.SerializationException, duckdb.FatalException) as error:
            raise DamagedDatabaseError(str(error)) from error
        except duckdb.Error as error:
            raise QueryError(str(error).strip()) from error
        except OverflowError as error:
            raise error_for("query.too_large", cause=error) from error


def path_as_sql(path: Path) -> str:
    """Returns the absolute path as a quoted SQL string."""
    return "'" + str(path.absolute()).replace("'", "''") + "'"


@contextmanager
def stoppable(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Makes Ctrl-C stop DuckDB's work and raise `KeyboardInterrupt`, as it does anywhere else.

    DuckDB itself reports Ctrl-C as a RuntimeError, and its threads go on until told to stop.
    """
    try:
        yield
    except RuntimeError as error:
        if str(error) != "Query interrupted":
            raise
        connection.interrupt()
        raise KeyboardInterrupt from error


def _run_in_thread(
    connection: duckdb.DuckDBPyConnection, step: Callable[[], T], check: Callable[[], None]
) -> T:
    """Runs a step in another thread, and interrupts it on Ctrl-C or if `check` raises.

    Within a long step, DuckDB may never look for Ctrl-C itself.
    """
    check()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(step)
        try:
            # On Windows, Ctrl-C cannot end a wait that has no timeout.
            while not future.done():
                wait([future], _POLL_SECONDS)
                check()
        finally:
            # The step can still be running here only if an exception has ended the wait above.
            while not future.done():
                connection.interrupt()
                wait([future], _POLL_SECONDS)
    return future.result()


def _require_one_reading_query(text: str, connection: duckdb.DuckDBPyConnection) -> None:
    if _SURROGATE.search(text):
        raise error_for("query.unknown_encoding")
    statements = connection.extract_statements(text)
    if not statements:
        raise error_for("query.empty").remedied_by("ready_made")
    if any(statement.type not in _READING_STATEMENTS for statement in statements):
        raise error_for("query.only_reading")
    if len(statements) != 1:
        raise error_for("query.several", count=len(statements))


def _is_nothing(rows: list[tuple[Any, ...]]) -> bool:
    """Tells whether a query found nothing: it has no row, or one row of only zeros and NULLs."""
    if not rows:
        return True
    return len(rows) == 1 and all(value in (0, None) for value in rows[0])
