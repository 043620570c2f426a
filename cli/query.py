"""`sql`: answers one query or a ready-made one, or gives a prompt."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from cli.advice import with_advice
from cli.console import count_given, lang_option, open_campaign, warn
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
@lang_option
@output_options(("table", "csv", "json"))
def sql(
    query: str | None,
    report: str | None,
    source: bool,
    schema: bool,
    lang: str | None,
    output: Output,
) -> None:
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
    answers = _Answers(open_campaign(), lang)
    if report == "list":
        output.write([answers.list_of_reports(), "\n"])
    elif report is not None and source:
        output.write([answers.query_of_report(report)])
    elif report is not None:
        answers.show(answers.query_of_report(report), output, is_ready_made=True)
    elif schema:
        answers.show_schema(output)
    elif query is not None:
        answers.show(query, output)
    elif sys.stdin.isatty():
        _run_prompt(answers, Output(output.format))
    else:
        from ledger.files.text import decode

        answers.show(decode(sys.stdin.buffer.read(), "The query"), output)


class _Answers:
    """Shows what is asked of one campaign, in one language."""

    def __init__(self, campaign: "Campaign", lang: str | None) -> None:
        from projections.core.table_text import AnswerWording

        self._campaign = campaign
        self.say = AnswerWording(lang or campaign.lang)

    @cached_property
    def _words(self) -> dict[str, Any]:
        """Returns the words of the ready-made questions, for which no other query should wait."""
        return self._campaign.sql_questions(lang=self.say.lang)

    @property
    def _questions(self) -> dict[str, dict[str, str]]:
        return {question["name"]: question for question in self._words["questions"]}

    def show(self, query: str, output: Output, *, is_ready_made: bool = False) -> None:
        """Runs a query, writes its rows as they come, and then prints any hints."""
        from projections.core.table_text import ROUND_COLUMNS, in_plain_words

        # The first rows are fetched before the output file is opened. So a query that fails at once
        # does not overwrite that file.
        with progress_bar() as progress:
            later_parts = self._campaign.sql_parts(query, lang=self.say.lang, progress=progress)
            first_part = next(later_parts)
        parts: Iterable[Table] = chain([first_part], later_parts)
        # Programs read CSV and JSON, so only a table is translated. Its own names are English.
        if is_ready_made and output.format == "table" and self.say.lang != "en":
            parts = (in_plain_words(part, self._words) for part in parts)
        output.write(self._formatted(parts, output))
        for hint in first_part.hints:
            warn(hint)
        is_for_spreadsheet = output.file is not None and output.format == "csv"
        if is_for_spreadsheet and ROUND_COLUMNS.intersection(first_part.columns):
            warn(self.say("sql.hint.marked", hint=self.say("sql.hint.excel")))

    def _formatted(self, parts: Iterable["Table"], output: Output) -> Iterator[str]:
        """Returns the parts of an answer as text in the output's format, piece by piece."""
        from projections.core import table_text

        if output.format == "table":
            is_on_terminal = output.file is None and sys.stdout.isatty()
            widest = _WIDEST_CELL_ON_TERMINAL if is_on_terminal else None
            return table_text.as_table(parts, widest, self.say.lang)
        if output.format == "json":
            return table_text.as_json(parts)
        return table_text.as_spreadsheet(parts) if output.file else table_text.as_csv(parts)

    def list_of_reports(self) -> str:
        """Returns a line for each ready-made query, with its name and its title."""
        names = sorted(self._questions)
        return "\n".join(f"  {name:<20}{self._questions[name]['title']}" for name in names)

    def query_of_report(self, name: str) -> str:
        """Returns the SQL of the ready-made query of that name. An unknown name raises an error."""
        question = self._questions.get(name.lower().replace("_", "-"))
        if question is None:
            reports = self.list_of_reports()
            raise self.say.refusal("sql.command.no_report", name=repr(name), reports=reports)
        return question["query"]

    def show_schema(self, output: Output) -> None:
        with progress_bar() as progress:
            schema = self._campaign.sql_schema(lang=self.say.lang, progress=progress)
        if output.format == "table":
            output.write(_schema_in_words(schema))
        else:
            output.write(self._formatted([schema], output))


def _schema_in_words(schema: "Table") -> Iterator[str]:
    """Yields a heading for each view, and an indented entry for each of its columns."""
    from projections.render.layout import wrap

    for view, column, sql_type, description in schema.rows:
        if column:
            for line in wrap(description, f"  {column:<20}{sql_type:<10}"):
                yield f"{line}\n"
        else:
            yield f"\n{view}: {description}\n"


def _run_prompt(answers: _Answers, output: Output) -> None:
    """Answers one typed query after another, until the user leaves. Ctrl-C gives up one query."""
    with suppress(ImportError):
        import readline  # noqa: F401  Gives `input` a history, where the system has it.
    warn(answers.say("sql.command.prompt"))
    while True:
        try:
            query = _read_query()
            if query is None:
                return
            answers.show(query, output)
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
