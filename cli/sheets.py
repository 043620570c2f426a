"""Commands of the order desk."""

from pathlib import Path

import click

from cli.console import PATH, campaign, check_output, report_options, show, write


@click.command()
@report_options()
def status(style: str, output: Path | None) -> None:
    """Show the open round, and whose sheets are in or missing.

    \b
    Example:
      pitbook status
    """
    show(campaign().status(), style, output)


@click.command()
@click.argument("team", required=False)
@click.option("--master", is_flag=True, help="The game master's sheet, with every key explained.")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to a file.")
def form(team: str | None, master: bool, output: Path | None) -> None:
    """Print sheets to fill in: a team's, a newcomer's, or your own.

    \b
    Examples:
      pitbook form Ford
      pitbook form --master -o master.toml
    """
    if team and master:
        raise click.UsageError("Give a team or --master, not both.")
    write([campaign().master_form() if master else campaign().form(team)], output)


@click.command()
@report_options()
def players(style: str, output: Path | None) -> None:
    """List who plays which team, with addresses.

    \b
    Example:
      pitbook players
    """
    show(campaign().players(), style, output)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@report_options()
def check(files: tuple[Path, ...], style: str, output: Path | None) -> None:
    """Say what sheets would do and cost, without storing them.

    The exit status is 1 if a line would be rejected. Players can use this with log/ alone.

    \b
    Example:
      pitbook check ford.txt
    """
    show(campaign().check(*files), style, output)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@report_options()
def submit(paths: tuple[Path, ...], style: str, output: Path | None) -> None:
    """Take sheets from files or folders, and print receipts.

    A team's new order sheet replaces its earlier one, and entries that come with it replace all
    earlier entries. An entry alone replaces the one for that driver. Faulty lines are reported and
    kept: the round decides.

    \b
    Example:
      pitbook submit inbox/
    """
    check_output(output)
    show(campaign().submit(*paths), style, output)


@click.command()
@click.argument("team")
@click.option("--driver", metavar="NAME", help="Only this driver's entry.")
def retract(team: str, driver: str | None) -> None:
    """Take back a team's waiting sheets.

    \b
    Example:
      pitbook retract Ford --driver Jones
    """
    show(campaign().retract(team, driver=driver))


COMMANDS = (status, form, players, check, submit, retract)
