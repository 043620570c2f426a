"""`sql`: one query, a ready-made one, or a prompt."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.advice import with_advice
from cli.console import campaign, check_output, progress, report_options, warn, write
from events.errors import PitbookError

if TYPE_CHECKING:
    from ledger import Campaign, Table

_ENDS_QUERY = re.compile(r";\s*(--.*\s*)?\Z")


class _TakesComments(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A query that begins with a comment would be taken for an option."""
        spaced = [f" {arg}" if arg.startswith("--") and "\n" in arg else arg for arg in args]
        return super().parse_args(ctx, spaced)


@click.command(cls=_TakesComments)
@click.argument("query", required=False)
@click.option("--report", metavar="NAME", help="Run a ready-made query. `list` names them all.")
@click.option("--source", is_flag=True, help="With --report: print its SQL, to learn from.")
@click.option("--schema", is_flag=True, help="Describe the views and their columns.")
@report_options("table", "csv", "json")
def sql(
    query: str | None,
    report: str | None,
    source: bool,
    schema: bool,
    style: str,
    output: Path | None,
) -> None:
    """Ask the campaign's history anything, in read-only SQL.

    Without a query, this reads one from a pipe, or gives a prompt.

    \b
    Examples:
      pitbook sql --report champions
      pitbook sql "SELECT team, balance FROM balances WHERE round = '2/3'"
    """
    from projections.warehouse.schema import DESCRIBE_SCHEMA

    if (query is not None) + (report is not None) + schema > 1:
        raise click.UsageError("Give only one of QUERY, --report and --schema.")
    if source and report is None:
        raise click.UsageError("--source needs --report NAME.")
    check_output(output)
    book = campaign()
    if report == "list":
        write([_library(book), "\n"], output)
    elif report is not None:
        text = _report_named(book, report)
        write([text if source else _answer(book, text, style)], output)
    elif schema and style == "table":
        write(_schema_lines(_ask(book, DESCRIBE_SCHEMA)), output)
    elif schema or query is not None:
        write([_answer(book, DESCRIBE_SCHEMA if query is None else query, style)], output)
    elif sys.stdin.isatty():
        _prompt(book, style)
    else:
        from ledger.files.text import decode

        write([_answer(book, decode(sys.stdin.buffer.read(), "The query"), style)], output)


def _ask(book: "Campaign", query: str) -> "Table":
    with progress("Loading the log") as report_progress:
        return book.sql(query, progress=report_progress)


def _answer(book: "Campaign", query: str, style: str) -> str:
    from projections.core.table_text import FORMATS

    return FORMATS[style](_ask(book, query))


def _library(book: "Campaign") -> str:
    return "\n".join(
        f"  {name:<20}{text.splitlines()[0].removeprefix('-- ')}"
        for name, text in book.sql_reports().items()
    )


def _report_named(book: "Campaign", name: str) -> str:
    text = book.sql_reports().get(name.lower().replace("_", "-"))
    if text is None:
        raise PitbookError(f"There is no report {name!r}. These are ready:\n{_library(book)}")
    return text


def _schema_lines(schema: "Table") -> Iterator[str]:
    for view, column, sql_type, description in schema.rows:
        if column:
            yield f"  {column:<20}{sql_type:<10}{description}\n"
        else:
            yield f"\n{view}: {description}\n"


def _prompt(book: "Campaign", style: str) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  Gives `input` a history, where the system has it.
    warn("End a query with a semicolon. `SHOW TABLES;` lists the views; `quit` leaves.")
    text = ""
    while True:
        try:
            text += input("  ...> " if text else "sql> ") + "\n"
            if text.strip("; \n").lower() in ("quit", "exit"):
                return
            if _ENDS_QUERY.search(text):
                query, text = text, ""
                write([_answer(book, query, style)], None)
        except PitbookError as error:
            warn(with_advice(error))
        except KeyboardInterrupt:
            text = ""
            warn("")
        except EOFError:
            return


COMMANDS = (sql,)
