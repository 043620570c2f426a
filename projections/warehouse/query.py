"""Queries that can change nothing, and see nothing but the database."""

from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

import duckdb

from events.errors import PitbookError
from projections.reports.report import Table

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
    "lock_configuration": True,
}
_READING = {
    duckdb.StatementType.SELECT,
    duckdb.StatementType.EXPLAIN,
    # DuckDB expands PIVOT into several statements.
    duckdb.StatementType.MULTI,
}


class DamagedDatabaseError(PitbookError):
    """The file is no good, and must be built again."""


class Database:
    def __init__(self, path: Path, *, confined: bool = True) -> None:
        """Only Pitbook's own statements may run where it isn't `confined`: they can write files."""
        config = _CONFINED | {"enable_external_access": not confined}
        try:
            self._connection = duckdb.connect(path, read_only=True, config=config)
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
        return self.run(lambda connection: _answer(connection, text))

    def run(self, work: Callable[[duckdb.DuckDBPyConnection], T]) -> T:
        try:
            return work(self._connection)
        except (duckdb.IOException, duckdb.SerializationException, duckdb.FatalException) as error:
            raise DamagedDatabaseError(str(error)) from error
        except duckdb.Error as error:
            raise PitbookError(str(error).strip()) from error
        except RuntimeError as error:
            # This is how DuckDB reports Ctrl-C. Its threads go on until they are told to stop.
            if str(error) != "Query interrupted":
                raise
            self._connection.interrupt()
            raise KeyboardInterrupt from error


def _answer(connection: duckdb.DuckDBPyConnection, text: str) -> Table:
    statements = connection.extract_statements(text)
    if any(statement.type not in _READING for statement in statements):
        raise PitbookError("SQL here can only read: start the query with SELECT or WITH.")
    if len(statements) != 1:
        raise PitbookError(f"Give one query at a time, not {len(statements)}.")
    answer = connection.execute(text)
    return Table(tuple(column[0] for column in answer.description), answer.fetchall())
