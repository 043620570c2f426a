"""The command that plays a round."""

from functools import partial
from pathlib import Path

import click

from cli.console import (
    PATH,
    campaign,
    check_output,
    confirmed,
    is_interactive,
    report_options,
    show,
    warn,
)
from events.errors import SheetsMissingError


@click.command()
@click.argument("round_label", metavar="ROUND")
@click.option("--master", type=PATH, metavar="FILE", help="Your own sheet: see `form --master`.")
@click.option("--beacon", metavar="TEXT", help="The value of the beacon that was announced.")
@click.option("--relay", metavar="URL", help="Where to fetch drand's beacon from.")
@click.option("--dice", type=PATH, metavar="FILE", help="Dice rolled by hand.")
@click.option("--dry-run", is_flag=True, help="Use throwaway dice, and store nothing.")
@click.option("--yes", is_flag=True, help="Don't ask, however many sheets are missing.")
@report_options()
def resolve(
    round_label: str,
    master: Path | None,
    beacon: str | None,
    relay: str | None,
    dice: Path | None,
    dry_run: bool,
    yes: bool,
    style: str,
    output: Path | None,
) -> None:
    """Play the open round, and print its gazette.

    You name the round, so that repeating the command can never play a second one. Where
    `post` is set up, the mailbox is read first.

    \b
    Example:
      pitbook resolve 2/3 --master master.toml -o gazette-2-3.txt
    """
    check_output(output)
    book = campaign()
    play = partial(
        book.resolve,
        round_label,
        master=master,
        beacon=beacon,
        dice=dice,
        dry_run=dry_run,
        relay=relay,
    )
    try:
        asks = is_interactive() and not yes
        gazette = play(require_sheets=not yes, confirm=_plays_despite if asks else None)
    except SheetsMissingError as missing:
        warn(str(missing))
        _confirm(f"Play round {round_label} without them?")
        gazette = play()
    if dry_run:
        show(gazette, style, output, "Nothing was stored.")
        return
    played = f"Round {round_label} is played and sealed. Round {book.open_round} is open."
    try:
        show(gazette, style, output, f"{played} For its gazette: pitbook gazette {round_label}")
    except BrokenPipeError:
        warn(played)
        raise
    warn(played)


def _confirm(question: str) -> None:
    if not confirmed(question):
        raise click.ClickException("The round was not played. To play it anyway, add --yes.")


def _plays_despite(doubts: list[str]) -> bool:
    for doubt in doubts:
        warn(doubt)
    return confirmed("Play the round all the same?")


COMMANDS = (resolve,)
