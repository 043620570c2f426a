"""What a game adds to the database: its views, and its ready-made questions."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

# This lists the views with their columns, and then the tables of events. `lead` names the views
# that come first.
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


class Column(NamedTuple):
    """What is known of a column of a view, in any language."""

    # The values that it can hold, if they are few and fixed.
    codes: Sequence[str]
    is_running_total: bool


class Schema:
    """Reads the sql/ folder that all games share, and then a game's own `folders`.

    A folder has its views in views.sql, facts on them in views.toml, and queries in questions/.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = (Path(__file__).with_name("sql"), *folders)

    def question_sources(self) -> dict[str, str]:
        """Returns the ready-made queries by name, with their comments still to be filled in."""
        queries = []
        for folder in self._folders:
            for path in folder.glob("questions/*.sql"):
                queries.append((path.stem, path.read_text(encoding="utf-8")))
        return dict(sorted(queries))

    def view_scripts(self) -> Iterator[str]:
        """Yields the SQL that creates the views, as one script for each folder.

        Where a script says {round_columns}, the names of the game's `round_columns` are filled in.
        """
        round_columns = "".join(f"{name}, " for name in self.round_columns)
        for script in self._read_files("views.sql"):
            yield script.replace("{round_columns}", round_columns)

    @cached_property
    def round_columns(self) -> dict[str, str]:
        """Returns the columns that follow from a round's name, such as the year in "2/3".

        Each comes with the SQL expression that computes it from the column `round`.
        """
        return self._merged_table("round_columns")

    def column(self, view: str, name: str) -> Column:
        """Returns what the views.toml files say about one column of a view.

        Codes in the view's own table win over those in [codes], which hold for all views.
        """
        view_table = self._merged_table(view)
        codes = self._merged_table("codes") | view_table.get("codes", {})
        return Column(codes.get(name, ()), name in view_table.get("running_totals", ()))

    def running_totals(self) -> Iterator[tuple[str, str]]:
        """Yields the view and the name of each column that is a running total."""
        for toml_file in self._toml_files:
            for view, table in toml_file.items():
                if "running_totals" in table:
                    for column in table["running_totals"]:
                        yield view, column

    @property
    def name_queries(self) -> dict[str, str]:
        """Returns, for each column that holds names, a query for all the names that it can hold."""
        return self._merged_table("names")

    @property
    def describing_query(self) -> str:
        """Returns a query that lists every view and column, with what it means in English."""
        leading_views = []
        for toml_file in self._toml_files:
            leading_views += toml_file.get("lead", [])
        return _DESCRIBE.format(lead=leading_views)

    def _merged_table(self, name: str) -> dict[str, Any]:
        """Merges the TOML tables of this name from all views.toml files. A later value wins."""
        merged: dict[str, Any] = {}
        for toml_file in self._toml_files:
            merged |= toml_file.get(name, {})
        return merged

    @cached_property
    def _toml_files(self) -> list[dict[str, Any]]:
        return [tomllib.loads(text) for text in self._read_files("views.toml")]

    def _read_files(self, name: str) -> Iterator[str]:
        """Yields the text of the file of this name, from each folder that has one."""
        for folder in self._folders:
            path = folder / name
            if path.exists():
                yield path.read_text(encoding="utf-8")
