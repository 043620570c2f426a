"""The command that plays a round."""

from functools import partial
from pathlib import Path

import click

from cli.console import PATH, is_confirmed, is_interactive, open_campaign, warn
from cli.output import Output, output_options
from events.errors import SheetsMissingError


@click.command()
@click.argument("round_label", metavar="ROUND")
@click.option("--master", type=PATH, metavar="FILE", help="Your own sheet: see `form --master`.")
@click.option(
    "--beacon",
    metavar="TEXT",
    help="The value of the announced beacon, such as the numbers of a lottery.",
)
@click.option("--relay", metavar="URL", help="The server from which a drand beacon is fetched.")
@click.option("--dice", type=PATH, metavar="FILE", help="A file of dice that you rolled by hand.")
@click.option("--dry-run", is_flag=True, help="Try the round with other dice, and store nothing.")
@click.option("--yes", is_flag=True, help="Don't ask, however many sheets are missing.")
@output_options()
def resolve(
    round_label: str,
    master: Path | None,
    beacon: str | None,
    relay: str | None,
    dice: Path | None,
    dry_run: bool,
    yes: bool,
    output: Output,
) -> None:
    """Play the open round, and print its gazette.

    You must name the round, so that you cannot play two rounds by typing the command twice. If
    `post` is set up, the mailbox is read first.

    \b
    Example:
      pitbook resolve 2/3 --master master.toml -o gazette-2-3.txt
    """
    output.check()
    campaign = open_campaign()
    resolve_as_given = partial(
        campaign.resolve,
        round_label,
        master=master,
        beacon=beacon,
        dice=dice,
        dry_run=dry_run,
        relay=relay,
    )
    confirm = _ask_to_play_despite if is_interactive() and not yes else None
    try:
        gazette = resolve_as_given(require_sheets=not yes, confirm=confirm)
    except SheetsMissingError as error:
        warn(str(error))
        if not is_confirmed(f"Play round {round_label} without them?"):
            raise click.ClickException(
                "The round was not played. To play it anyway, add --yes."
            ) from error
        gazette = resolve_as_given(require_sheets=False)
    if dry_run:
        output.show(gazette, "Nothing was stored.")
        return
    played = f"Round {round_label} is played and sealed. Round {campaign.open_round} is open."
    try:
        output.show(gazette, f"{played} For its gazette: pitbook gazette {round_label}")
    except BrokenPipeError:
        # The gazette's reader has quit early. The user must still learn that the round is played.
        warn(played)
        raise
    warn(played)


def _ask_to_play_despite(doubts: list[str]) -> bool:
    """Prints the reasons why a team's move may be missing, and asks whether to play anyway."""
    for doubt in doubts:
        warn(doubt)
    return is_confirmed("Play the round all the same?")


COMMANDS = (resolve,)
