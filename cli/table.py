"""The commands of the table games."""

import sys
from pathlib import Path

import click

from cli.console import (
    PATH,
    lang_option,
    open_campaign,
)
from cli.output import Output, output_options


# Unknown options are let through, because click would take a negative coordinate for one.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[LINE]")
@click.option(
    "--file",
    type=PATH,
    metavar="FILE",
    help="Play the actions in this file. If one is refused, none is stored.",
)
@output_options()
def act(words: tuple[str, ...], file: Path | None, output: Output) -> None:
    """Play a table game: one action, a file of them, or at a prompt.

    `act help` lists what is possible now, and `act undo` takes back the last action. Each action
    is stored at once, so you can stop at any time.

    \b
    Examples:
      pitbook act
      pitbook act help
      pitbook act --file play.txt
    """
    # click lets unknown options through for this command, so a mistyped one is caught here.
    for word in words:
        if word.startswith("--"):
            raise click.NoSuchOption(word, possibilities=["--file", "--format", "--output"])
    if words and file:
        raise click.UsageError("Give a LINE or --file, not both.")
    output.check()
    campaign = open_campaign()
    if words:
        output.show(campaign.act(_line_of(words)))
    elif file:
        output.show(campaign.act_script(file))
    elif sys.stdin.isatty():
        from cli.table_prompt import run_prompt

        run_prompt(campaign)
    else:
        output.show(campaign.act_script(sys.stdin.buffer))


def _line_of(words: tuple[str, ...]) -> str:
    """Joins the command's arguments into a line. A single argument is the whole line already."""
    if len(words) == 1:
        return words[0]
    # The shell has taken the quotes off a name of several words, so they are put back.
    return " ".join(f'"{word}"' if " " in word else word for word in words)


@click.command("import")
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Correct races that are in the log already.")
@click.option("--reason", default="", metavar="TEXT", help="Your reason. The gazette prints it.")
@click.option(
    "--takeover",
    is_flag=True,
    help="Add no experience points (XP), since the drivers' XP already includes these races.",
)
@click.option("--dry-run", is_flag=True, help="Show how the file is read, and store nothing.")
@output_options()
def import_results(
    file: Path, replace: bool, reason: str, takeover: bool, dry_run: bool, output: Output
) -> None:
    """Take a league's finished races from CSV or XLSX.

    Give the club's table, with a row for each driver and a column for each race. Or give a row for
    each result: race, driver, position, and optionally status, circuit, date, season and npcs.
    A file with only driver and position is the next race. Races that are in the log already are
    left alone. If any row has a mistake, nothing is stored.

    \b
    Examples:
      pitbook import season.xlsx --dry-run
      pitbook import season.xlsx
      pitbook import race-3.csv --replace --reason "two places were swapped"
    """
    if replace != bool(reason) and not (replace and dry_run):
        raise click.UsageError("--replace and --reason go together.")
    output.check()
    report = open_campaign().import_results(
        file, replace=replace, reason=reason, takeover=takeover, dry_run=dry_run
    )
    output.show(report)


@click.command()
@click.argument("drivers", nargs=-1, metavar="[DRIVER]...")
@lang_option
@output_options()
def grid(drivers: tuple[str, ...], lang: str | None, output: Output) -> None:
    """Show the starting order of a league's next race.

    Name the drivers who take part. If you name none, all drivers are placed.

    \b
    Example:
      pitbook grid Kari Ola
    """
    output.show(open_campaign().grid(*drivers, lang=lang))


@click.command()
@lang_option
@output_options()
def sponsors(lang: str | None, output: Output) -> None:
    """Show a league's sponsors, their deals, and each change to them.

    To enter or mend sponsors, write them into a file and give it to `announce`.

    \b
    Examples:
      pitbook sponsors
      pitbook announce sponsors.toml --reason "a price was mistyped"
    """
    output.show(open_campaign().sponsors(lang=lang))


COMMANDS = (act, import_results, grid, sponsors)
