"""The command that answers SQL."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.console import campaign, report_options, warn, write
from events.errors import PitbookError

if TYPE_CHECKING:
    from ledger import Campaign

_SCHEMA = """
    SELECT table_name AS view, string_agg(column_name, ', ' ORDER BY column_index) AS columns
    FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal GROUP BY 1 ORDER BY 1
"""


@click.command()
@click.argument("query", required=False)
@click.option("--schema", is_flag=True, help="List the views and their columns.")
@report_options("table", "csv", "json")
def sql(query: str | None, schema: bool, style: str, output: Path | None) -> None:
    """Ask the campaign's history anything, in read-only SQL.

    Without a query, this reads one from a pipe, or gives a prompt.

    \b
    Example:
      pitbook sql "SELECT team, balance FROM balances WHERE round = '2/3'"
    """
    from projections.reports.table_text import FORMATS

    book = campaign()
    if not (schema or query) and sys.stdin.isatty():
        _prompt(book, style)
    else:
        table = book.sql(_SCHEMA if schema else query or sys.stdin.read())
        write([FORMATS[style](table)], output)


def _prompt(book: "Campaign", style: str) -> None:
    from projections.reports.table_text import FORMATS

    with suppress(ImportError):
        import readline  # noqa: F401  Gives `input` a history, where the system has it.
    warn("End a query with a semicolon. `SHOW TABLES;` lists the views; `quit` leaves.")
    text = ""
    while True:
        try:
            text += input("  ...> " if text else "sql> ") + "\n"
            if text.strip("; \n").lower() in ("quit", "exit"):
                return
            if text.rstrip().endswith(";"):
                query, text = text, ""
                write([FORMATS[style](book.sql(query))], None)
        except PitbookError as error:
            warn(str(error))
        except KeyboardInterrupt:
            text = ""
            warn("")
        except EOFError:
            return


COMMANDS = (sql,)
