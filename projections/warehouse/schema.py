"""What a game adds to the database: its views, with what they mean, and ready-made questions."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

_DESCRIBE = """
    WITH views AS (FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal)
    SELECT view, "column", type, description FROM (
        SELECT 1 AS part, view_name AS view, 0 AS n, NULL AS "column", NULL AS type,
            'A row for ' || comment AS description
        FROM views
        UNION ALL
        SELECT 1, table_name, column_index, column_name, data_type, comment
        FROM duckdb_columns() WHERE table_oid IN (SELECT view_oid FROM views)
        UNION ALL
        SELECT 2, 'event.' || table_name, 0, NULL, NULL,
            string_agg(column_name, ', ' ORDER BY column_index)
        FROM duckdb_columns() WHERE schema_name = 'event' GROUP BY table_name
    ) ORDER BY part, list_position({lead}::VARCHAR[], view) NULLS LAST, view, n
"""


HINTS = Path(__file__).with_name("hints.sql")


class Column(NamedTuple):
    """A running total has what to do `instead` of adding it up."""

    meaning: str
    codes: Sequence[str]
    instead: str

    @property
    def description(self) -> str:
        total = f". RUNNING TOTAL: do not add it up over time. {self.instead}" * bool(self.instead)
        codes = ", ".join(f"'{code}'" for code in self.codes)
        return self.meaning + f". One of: {codes}" * bool(codes) + total


class Schema:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = (Path(__file__).with_name("sql"), *folders)

    def questions(self) -> dict[str, str]:
        """A commented .sql file each, whose first line says what it answers."""
        paths = (path for folder in self._folders for path in folder.glob("questions/*.sql"))
        return dict(sorted((path.stem, path.read_text(encoding="utf-8")) for path in paths))

    def views(self) -> Iterator[str]:
        columns = "".join(f"{name}, " for name in self.round_columns)
        return (text.replace("{round_columns}", columns) for text in self._texts("sql"))

    @cached_property
    def round_columns(self) -> dict[str, str]:
        """The numbers that follow from a round's name, each as an expression over `round`."""
        return self._merged("round_columns")

    @cached_property
    def rows(self) -> dict[str, str]:
        """By view, what it has a row for."""
        tables = (pair for file in self._files for pair in file.items())
        return {name: own["row"] for name, own in tables if "row" in own}

    def column(self, view: str, name: str) -> Column:
        own = self._merged(view)
        codes = (self._merged("codes") | own.get("codes", {})).get(name, ())
        meaning = own.get(name) or self._merged("columns")[name]
        return Column(meaning, codes, own.get("totals", {}).get(name, ""))

    @property
    def names(self) -> dict[str, str]:
        """By column, a query for the names that it can hold."""
        return self._merged("names")

    @property
    def describing_query(self) -> str:
        return _DESCRIBE.format(lead=[view for own in self._files for view in own.get("lead", ())])

    def _merged(self, table: str) -> dict[str, Any]:
        return {key: text for file in self._files for key, text in file.get(table, {}).items()}

    @cached_property
    def _files(self) -> list[dict[str, Any]]:
        return [tomllib.loads(text) for text in self._texts("toml")]

    def _texts(self, suffix: str) -> Iterator[str]:
        paths = (folder / f"views.{suffix}" for folder in self._folders)
        return (path.read_text(encoding="utf-8") for path in paths if path.exists())
