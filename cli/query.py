"""`sql`: one query, a ready-made one, or a prompt."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.advice import with_advice
from cli.console import campaign, check_output, progress, report_options, warn, write
from events.errors import PitbookError

if TYPE_CHECKING:
    from ledger import Campaign, Table

_ENDS_QUERY = re.compile(r";\s*(--.*\s*)?\Z")
_WIDEST_CELL = 60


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
      pitbook sql "SELECT team, sum(wins) FROM team_years GROUP BY team"
    """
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
        write([text], output) if source else _answer(book, text, style, output)
    elif schema:
        with progress("Loading the log") as report_progress:
            described = book.sql_schema(progress=report_progress)
        lines = _schema_lines(described) if style == "table" else _lines([described], style, output)
        write(lines, output)
    elif query is not None:
        _answer(book, query, style, output)
    elif sys.stdin.isatty():
        _prompt(book, style)
    else:
        from ledger.files.text import decode

        _answer(book, decode(sys.stdin.buffer.read(), "The query"), style, output)


def _answer(book: "Campaign", query: str, style: str, output: Path | None) -> None:
    from projections.core.table_text import ROUND_COLUMNS

    # A query that fails at once leaves the output file as it was.
    with progress("Loading the log") as report_progress:
        first = next(rest := book.sql_parts(query, progress=report_progress))
    write(_lines(chain([first], rest), style, output), output)
    for hint in first.hints:
        warn(hint)
    if output and style == "csv" and ROUND_COLUMNS.intersection(first.columns):
        warn("Hint: Excel takes a round like 2/3 for a date. The columns year and race are safe.")


def _lines(parts: Iterable["Table"], style: str, output: Path | None) -> Iterator[str]:
    from projections.core import table_text

    if style == "table":
        on_terminal = not output and sys.stdout.isatty()
        return table_text.as_table(parts, _WIDEST_CELL if on_terminal else None)
    if style == "json":
        return table_text.as_json(parts)
    return table_text.as_spreadsheet(parts) if output else table_text.as_csv(parts)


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
    from projections.render.layout import wrap

    for view, column, sql_type, description in schema.rows:
        if column:
            yield "\n".join([*wrap(description, f"  {column:<20}{sql_type:<10}"), ""])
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
                _answer(book, query, style, None)
        except PitbookError as error:
            warn(with_advice(error))
        except KeyboardInterrupt:
            text = ""
            warn("")
        except EOFError:
            return


COMMANDS = (sql,)
