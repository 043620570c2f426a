"""The command that plays a round."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from cli.console import PATH, campaign, check_output, report_options, show, warn


@click.command()
@click.argument("round_label", metavar="ROUND")
@click.option("--master", type=PATH, metavar="FILE", help="Your own sheet: see `form --master`.")
@click.option("--beacon", metavar="TEXT", help="The value of the beacon that was announced.")
@click.option("--dice", type=PATH, metavar="FILE", help="Dice rolled by hand.")
@click.option("--dry-run", is_flag=True, help="Use throwaway dice, and store nothing.")
@click.option("--yes", is_flag=True, help="Don't ask, however many sheets are missing.")
@report_options()
def resolve(
    round_label: str,
    master: Path | None,
    beacon: str | None,
    dice: Path | None,
    dry_run: bool,
    yes: bool,
    style: str,
    output: Path | None,
) -> None:
    """Play the open round, and print its gazette.

    You name the round, so that repeating the command can never play a second one.

    \b
    Example:
      pitbook resolve 2/3 --master master.toml -o gazette-2-3.txt
    """
    check_output(output)
    book = campaign()
    if not (yes or dry_run):
        _confirm_absences(book.status().data, round_label)
    gazette = book.resolve(round_label, master=master, beacon=beacon, dice=dice, dry_run=dry_run)
    show(gazette, style, output)
    if not dry_run:
        warn(f"Round {round_label} is played and sealed. Round {book.open_round} is open.")


def _confirm_absences(status: dict[str, Any], round_label: str) -> None:
    """Many missing sheets usually mean that the mail was not handed in yet."""
    senders = status.get("last_senders", ())
    absent = [team for team in senders if team in (status["missing"] or ())]
    if round_label != status["open_round"] or 2 * len(absent) <= len(senders):
        return
    warn(f"{len(absent)} of last round's {len(senders)} senders are missing: {', '.join(absent)}.")
    with suppress(click.Abort):
        if click.confirm(f"Play round {round_label} without them?", err=True):
            return
    raise click.ClickException("The round was not played. To play it anyway, add --yes.")


COMMANDS = (resolve,)
