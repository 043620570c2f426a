"""Queries that can change nothing, and see nothing but the database."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

import duckdb

from events.errors import PitbookError
from projections.core.report import Table
from projections.warehouse.schema import HINTS

T = TypeVar("T")

# Read-only mode alone would still let a query read and write other files.
_CONFINED: dict[str, str | bool | int | float | list[str]] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "allowed_configs": ["enable_progress_bar"],
    "lock_configuration": True,
}
_READING = {
    duckdb.StatementType.SELECT,
    duckdb.StatementType.EXPLAIN,
    # DuckDB expands PIVOT into several statements.
    duckdb.StatementType.MULTI,
}


_SUM = re.compile(r"(?i)\bsum\s*\(")
_ROWS_AT_ONCE = 10_000


class QueryError(PitbookError):
    """What DuckDB says to a query."""


class DamagedDatabaseError(PitbookError):
    """The file is no good, and must be built again."""


class Database:
    def __init__(self, path: Path, *, confined: bool = True) -> None:
        """Only Pitbook's own statements may run where it isn't `confined`: they can write files."""
        self.path = path
        config = _CONFINED | {"enable_external_access": not confined}
        try:
            self._connection = duckdb.connect(path, read_only=True, config=config)
            # It would be printed into the answer.
            self._connection.execute("SET enable_progress_bar = false")
        except (duckdb.Error, UnicodeDecodeError) as error:
            raise DamagedDatabaseError(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def seal(self) -> str:
        """That of the last commit loaded."""
        try:
            return str(self._connection.execute("SELECT seal FROM log.loaded").fetchall()[0][0])
        except (duckdb.Error, IndexError) as error:
            raise DamagedDatabaseError(str(error)) from error

    def query(self, text: str) -> Table:
        [first, *more] = self.parts(text)
        return replace(first, rows=first.rows + [row for part in more for row in part.rows])

    def parts(self, text: str) -> Iterator[Table]:
        """An answer in parts, of which there is at least one. The first has the hints."""
        try:
            columns = self.run(lambda connection: _start(connection, text))
            rows = self.run(_next_rows)
        except QueryError as error:
            hints = self._hints(text, str(error), found_nothing=False)
            raise QueryError("\n\n".join([str(error), *hints])) from error
        found_nothing = len(rows) <= 1 and all(own in (0, None) for row in rows for own in row)
        # The rest is not worth the time that asking takes.
        is_suspect = found_nothing or _SUM.search(text)
        yield Table(columns, rows, self._hints(text, "", found_nothing) if is_suspect else ())
        while rows := self.run(_next_rows):
            yield Table(columns, rows)

    def _hints(self, text: str, error: str, found_nothing: bool) -> tuple[str, ...]:
        asking, facts = HINTS.read_text(encoding="utf-8"), [text, error, found_nothing]
        with self._connection.cursor() as aside, suppress(duckdb.Error):
            return tuple(f"Hint: {hint}" for (hint,) in aside.execute(asking, facts).fetchall())
        return ()

    def run(self, work: Callable[[duckdb.DuckDBPyConnection], T]) -> T:
        try:
            with stoppable(self._connection):
                return work(self._connection)
        except (duckdb.IOException, duckdb.SerializationException, duckdb.FatalException) as error:
            raise DamagedDatabaseError(str(error)) from error
        except duckdb.Error as error:
            raise QueryError(str(error).strip()) from error
        except OverflowError as error:
            raise PitbookError(f"A value is too large to show: {error}") from error


@contextmanager
def stoppable(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """DuckDB reports Ctrl-C as a RuntimeError, and its threads go on until told to stop."""
    try:
        yield
    except RuntimeError as error:
        if str(error) != "Query interrupted":
            raise
        connection.interrupt()
        raise KeyboardInterrupt from error


def _aside(connection: duckdb.DuckDBPyConnection, step: Callable[[], T]) -> T:
    """Runs a step in another thread: within a long one, DuckDB may never look for Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(step)
        try:
            # On Windows, Ctrl-C cannot end a wait that has no timeout.
            while not running.done():
                wait([running], 0.1)
        finally:
            while not running.done():
                connection.interrupt()
                wait([running], 0.1)
    return running.result()


def _start(connection: duckdb.DuckDBPyConnection, text: str) -> tuple[str, ...]:
    """Returns the names of the columns."""
    if re.search("[\ud800-\udfff]", text):
        raise PitbookError("The query has letters in an unknown encoding. Give it as a file.")
    statements = connection.extract_statements(text)
    if not statements:
        raise PitbookError("The query is empty.").remedied_by("ready_made")
    if any(statement.type not in _READING for statement in statements):
        raise PitbookError("SQL here can only read: start the query with SELECT or WITH.")
    if len(statements) != 1:
        raise PitbookError(f"Give one query at a time, not {len(statements)}.")
    answer = _aside(connection, lambda: connection.execute(text))
    return tuple(column[0] for column in answer.description)


def _next_rows(connection: duckdb.DuckDBPyConnection) -> list[tuple[Any, ...]]:
    return _aside(connection, lambda: connection.fetchmany(_ROWS_AT_ONCE))
