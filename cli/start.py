"""Commands that make a campaign."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.console import (
    PATH,
    seed_option,
    warn,
)
from cli.output import print_text
from cli.progress_bar import progress_bar
from events.games import DEFAULT_GAME, GAMES
from events.languages import LANGUAGES

if TYPE_CHECKING:
    from ledger import Campaign

_DEMO_QUERY = (
    "SELECT driver, sum(wins) AS wins FROM driver_years GROUP BY driver ORDER BY wins DESC"
)
_lang_option = click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)


def _command_for(folder: Path) -> str:
    """Returns how a command for the campaign in that folder begins."""
    from projections.render.commands import shell_word

    return f"pitbook -C {shell_word(str(folder))}"


@click.command()
@click.argument("folder", type=PATH, required=False, metavar="[DIR]")
@_lang_option
def demo(folder: Path | None, lang: str) -> None:
    """Play three years with computer teams, and show what to try.

    The campaign is stored in the new folder DIR. If you give none, that is pitbook-demo.

    \b
    Example:
      pitbook demo
    """
    from ledger import Campaign

    if folder is None:
        folder = _free_demo_folder()
    with progress_bar() as progress:
        campaign = Campaign.demo(folder, lang=lang, progress=progress)
        front_page = campaign.publish(folder / "site", progress=progress)
    standings = campaign.standings()
    leader = standings.data["eternal"][0]["team"]
    last_round = campaign.rounds[-1]
    pitbook = _command_for(folder)
    print_text(
        f"{standings.text}"
        f"\nComputer teams have played {len(campaign.rounds)} rounds in {folder}. Now try:\n\n"
        f"  {pitbook} gazette {last_round}\n"
        f"  {pitbook} finances {leader}\n"
        f"  {pitbook} explain {last_round} --team {leader}\n"
        f"  {pitbook} verify\n"
        f'  {pitbook} sql "{_DEMO_QUERY}"\n'
        "\nTo start your own campaign: pitbook init my-campaign\n"
        f"\nSee the campaign's web site in your browser:\n  {front_page.resolve().as_uri()}\n"
        f"Or with the audit, SQL and practice races running in it:\n  {pitbook} preview\n"
        f"\nRound {campaign.open_round} is open, and its mail waits for you. "
        f"Be its game master, on a page in your browser:\n  {pitbook} ui\n"
    )


def _free_demo_folder() -> Path:
    """Returns the first of pitbook-demo, pitbook-demo-2 and so on that does not exist yet."""
    folder = Path("pitbook-demo")
    number = 1
    while folder.exists():
        number += 1
        folder = Path(f"pitbook-demo-{number}")
    return folder


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--game", type=click.Choice(GAMES), default=DEFAULT_GAME, show_default=True)
@click.option(
    "--setup",
    type=PATH,
    metavar="FILE",
    help="A TOML file with the campaign's name, house rules and players.",
)
@seed_option
def init(folder: Path, game: str, setup: Path | None, seed: str | None) -> None:
    """Start a campaign, or bring a running game into Pitbook.

    \b
    Examples:
      pitbook init club
      pitbook init league --game formula-de --setup setup.toml
    """
    from ledger import Campaign

    campaign = Campaign.create(folder, game=game, setup=setup, seed=seed, warn=warn)
    pitbook = _command_for(folder)
    print_text(f"Started a campaign of {game} in {folder}. Next:\n\n")
    for command, purpose in _first_steps(campaign).items():
        print_text(f"  {pitbook} {command:<16} # {purpose}\n")
    print_text(f"\nOr do it all on a page in your browser:\n  {pitbook} ui\n")
    print_text(f"\nKeep {folder / 'private'} to yourself: it holds the dice to come.\n")


def _first_steps(campaign: "Campaign") -> dict[str, str]:
    """Returns the commands with which a new campaign begins, each with what it is for."""
    if campaign.kind == "mail":
        return {
            "gazette start": "the opening gazette, for all players",
            "form": "the sheet that a new player fills in",
            "submit FILE...": "take the sheets that come back",
            f"resolve {campaign.open_round}": "play the round",
        }
    steps = {"act help": "what you can type", "act": "play at a prompt"}
    if campaign.kind == "league":
        steps["import FILE"] = "take results from a spreadsheet"
    return steps


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--teams", type=click.IntRange(min=1), default=10, show_default=True)
@click.option("--years", type=click.IntRange(min=1), default=3, show_default=True)
@seed_option
@_lang_option
def simulate(folder: Path, teams: int, years: int, seed: str | None, lang: str) -> None:
    """Have computer teams play a campaign of any size.

    \b
    Example:
      pitbook simulate trial --teams 21 --years 10
    """
    from ledger import Campaign

    with progress_bar() as progress:
        campaign = Campaign.simulate(
            folder, teams=teams, years=years, seed=seed, lang=lang, progress=progress
        )
    print_text(f"Played {len(campaign.rounds)} rounds. See: {_command_for(folder)} standings\n")


COMMANDS = (demo, init, simulate)
