"""The commands of the table games."""

import sys
from pathlib import Path

import click

from cli.console import (
    PATH,
    campaign,
    check_output,
    lang_option,
    report_options,
    show,
)


# A square's coordinates may be negative, which would be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[LINE]")
@click.option("--file", type=PATH, metavar="FILE", help="Play these lines: all, or none.")
@report_options()
def act(words: tuple[str, ...], file: Path | None, style: str, output: Path | None) -> None:
    """Play a table game: one action, a file of them, or at a prompt.

    `act help` lists what is possible now, and `act undo` takes back the last action. Each action
    is stored at once, so you can stop at any time.

    \b
    Examples:
      pitbook act
      pitbook act help
      pitbook act --file play.txt
    """
    if option := next((word for word in words if word.startswith("--")), None):
        raise click.NoSuchOption(option, possibilities=["--file", "--format", "--output"])
    if words and file:
        raise click.UsageError("Give a LINE or --file, not both.")
    check_output(output)
    book = campaign()
    if words:
        # The shell has taken the quotes off a name of several words.
        quoted = (f'"{w}"' if " " in w and len(words) > 1 else w for w in words)
        show(book.act(" ".join(quoted)), style, output)
    elif file:
        show(book.act_script(file), style, output)
    elif sys.stdin.isatty():
        from cli.table_prompt import prompt

        prompt(book)
    else:
        show(book.act_script(sys.stdin.buffer), style, output)


@click.command("import")
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Correct races that are in already.")
@click.option("--reason", default="", metavar="TEXT", help="Why. The gazette prints it.")
@click.option("--takeover", is_flag=True, help="The drivers' XP already includes these races.")
@report_options()
def import_results(
    file: Path, replace: bool, reason: str, takeover: bool, style: str, output: Path | None
) -> None:
    """Take a league's finished races from CSV or XLSX.

    Give the club's table, with a row for each driver and a column for each race. Or give a row for
    each result: race, driver, position, and optionally status, circuit, date, season and npcs.
    Races that are in already are left alone. If a row is at fault, nothing is stored.

    \b
    Examples:
      pitbook import season.xlsx
      pitbook import race-3.csv --replace --reason "two places were swapped"
    """
    if replace != bool(reason):
        raise click.UsageError("--replace and --reason go together.")
    check_output(output)
    show(
        campaign().import_results(file, replace=replace, reason=reason, takeover=takeover),
        style,
        output,
    )


@click.command()
@click.argument("drivers", nargs=-1, metavar="[DRIVER]...")
@lang_option
@report_options()
def grid(drivers: tuple[str, ...], lang: str | None, style: str, output: Path | None) -> None:
    """Show the starting order of a league's next race.

    Name the drivers who have come. By default it is all of them.

    \b
    Example:
      pitbook grid Kari Ola
    """
    show(campaign().grid(*drivers, lang=lang), style, output)


COMMANDS = (act, import_results, grid)
