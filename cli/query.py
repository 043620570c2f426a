"""`sql`: answers one query or a ready-made one, or gives a prompt."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

import click

from cli.advice import with_advice
from cli.console import count_given, open_campaign, warn
from cli.output import Output, output_options
from cli.progress_bar import progress_bar
from events.errors import PitbookError

if TYPE_CHECKING:
    from ledger import Campaign, Table

# A semicolon at the end of the text. Only a comment may follow it.
_END_OF_QUERY = re.compile(r";\s*(--.*\s*)?\Z")
_WIDEST_CELL_ON_TERMINAL = 60


class _SqlCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parses the arguments, without taking a query that begins with a comment for an option.

        An SQL comment begins with "--", as an option does. So a space is put before such a query.
        """
        arguments = []
        for argument in args:
            is_query_with_comment = argument.startswith("--") and "\n" in argument
            arguments.append(f" {argument}" if is_query_with_comment else argument)
        return super().parse_args(ctx, arguments)


@click.command(cls=_SqlCommand)
@click.argument("query", required=False)
@click.option(
    "--report", metavar="NAME", help="Run a ready-made query. `--report list` names them all."
)
@click.option("--source", is_flag=True, help="With --report: print its SQL, to learn from.")
@click.option("--schema", is_flag=True, help="Describe the views and their columns.")
@output_options(("table", "csv", "json"))
def sql(query: str | None, report: str | None, source: bool, schema: bool, output: Output) -> None:
    """Ask the campaign's history anything, in read-only SQL.

    If you give no QUERY, you get a prompt at which you can type one query after another. You can
    also pipe a query into this command.

    \b
    Examples:
      pitbook sql --report champions
      pitbook sql "SELECT team, sum(wins) FROM team_years GROUP BY team"
    """
    if count_given(query, report, schema) > 1:
        raise click.UsageError("Give only one of QUERY, --report and --schema.")
    if source and report is None:
        raise click.UsageError("--source needs --report NAME.")
    output.check()
    campaign = open_campaign()
    if report == "list":
        output.write([_list_of_reports(campaign), "\n"])
    elif report is not None and source:
        output.write([_query_of_report(campaign, report)])
    elif report is not None:
        _answer(campaign, _query_of_report(campaign, report), output)
    elif schema:
        _show_schema(campaign, output)
    elif query is not None:
        _answer(campaign, query, output)
    elif sys.stdin.isatty():
        _run_prompt(campaign, Output(output.format))
    else:
        from ledger.files.text import decode

        _answer(campaign, decode(sys.stdin.buffer.read(), "The query"), output)


def _answer(campaign: "Campaign", query: str, output: Output) -> None:
    """Runs a query, writes its rows as they come, and then prints any hints."""
    from projections.core.table_text import ROUND_COLUMNS

    # The first rows are fetched before the output file is opened. So a query that fails at once
    # does not overwrite that file.
    with progress_bar() as progress:
        parts = campaign.sql_parts(query, progress=progress)
        first_part = next(parts)
    output.write(_formatted(chain([first_part], parts), output))
    for hint in first_part.hints:
        warn(hint)
    is_for_spreadsheet = output.file is not None and output.format == "csv"
    if is_for_spreadsheet and ROUND_COLUMNS.intersection(first_part.columns):
        warn("Hint: Excel takes a round like 2/3 for a date. The columns year and race are safe.")


def _formatted(parts: Iterable["Table"], output: Output) -> Iterator[str]:
    """Returns the parts of an answer as text in the output's format, piece by piece."""
    from projections.core import table_text

    if output.format == "table":
        is_on_terminal = output.file is None and sys.stdout.isatty()
        return table_text.as_table(parts, _WIDEST_CELL_ON_TERMINAL if is_on_terminal else None)
    if output.format == "json":
        return table_text.as_json(parts)
    return table_text.as_spreadsheet(parts) if output.file else table_text.as_csv(parts)


def _list_of_reports(campaign: "Campaign") -> str:
    """Returns a line for each ready-made query, with the comment that its SQL begins with."""
    lines = []
    for name, query in campaign.sql_reports().items():
        description = query.splitlines()[0].removeprefix("-- ")
        lines.append(f"  {name:<20}{description}")
    return "\n".join(lines)


def _query_of_report(campaign: "Campaign", name: str) -> str:
    """Returns the SQL of the ready-made query of that name. An unknown name raises an error."""
    query = campaign.sql_reports().get(name.lower().replace("_", "-"))
    if query is None:
        reports = _list_of_reports(campaign)
        raise PitbookError(f"There is no report {name!r}. These are ready:\n{reports}")
    return query


def _show_schema(campaign: "Campaign", output: Output) -> None:
    with progress_bar() as progress:
        schema = campaign.sql_schema(progress=progress)
    if output.format == "table":
        output.write(_schema_in_words(schema))
    else:
        output.write(_formatted([schema], output))


def _schema_in_words(schema: "Table") -> Iterator[str]:
    """Yields a heading for each view, and an indented entry for each of its columns."""
    from projections.render.layout import wrap

    for view, column, sql_type, description in schema.rows:
        if column:
            for line in wrap(description, f"  {column:<20}{sql_type:<10}"):
                yield f"{line}\n"
        else:
            yield f"\n{view}: {description}\n"


def _run_prompt(campaign: "Campaign", output: Output) -> None:
    """Answers one typed query after another, until the user leaves. Ctrl-C gives up one query."""
    with suppress(ImportError):
        import readline  # noqa: F401  Gives `input` a history, where the system has it.
    warn("End a query with a semicolon. `SHOW TABLES;` lists the views; `quit` leaves.")
    while True:
        try:
            query = _read_query()
            if query is None:
                return
            _answer(campaign, query, output)
        except PitbookError as error:
            warn(with_advice(error))
        except KeyboardInterrupt:
            warn("")
        except EOFError:
            return


def _read_query() -> str | None:
    """Reads lines until they make a whole query. Returns None if the user types `quit`."""
    typed = ""
    while True:
        typed += input("  ...> " if typed else "sql> ") + "\n"
        if typed.strip("; \n").lower() in ("quit", "exit"):
            return None
        if _END_OF_QUERY.search(typed):
            return typed


COMMANDS = (sql,)
