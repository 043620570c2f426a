"""Commands that make a campaign."""

from itertools import count
from pathlib import Path

import click

from cli.console import PATH, progress, seed_option, warn, write
from events.games import DEFAULT_GAME, GAMES
from events.languages import LANGUAGES

_DEMO_SEED = "2002" * 16
_lang_option = click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)


def _command_for(folder: Path) -> str:
    from projections.render.commands import shell_word

    return f"pitbook -C {shell_word(str(folder))}"


@click.command()
@click.argument("folder", type=PATH, required=False, metavar="[DIR]")
@_lang_option
def demo(folder: Path | None, lang: str) -> None:
    """Play three years with computer teams, and show what to try.

    The campaign stays in DIR, by default pitbook-demo.

    \b
    Example:
      pitbook demo
    """
    from ledger import Campaign

    if folder is None:
        names = (Path("pitbook-demo" if n == 1 else f"pitbook-demo-{n}") for n in count(1))
        folder = next(path for path in names if not path.exists())
    with progress("Playing") as report_progress:
        campaign = Campaign.simulate(folder, seed=_DEMO_SEED, lang=lang, progress=report_progress)
    with progress("Publishing") as report_progress:
        front_page = campaign.publish(folder / "site", progress=report_progress)
    standings, last = campaign.standings(), campaign.rounds[-1]
    leader, run = standings.data["eternal"][0]["team"], _command_for(folder)
    query = "SELECT driver, sum(wins) AS wins FROM driver_years GROUP BY driver ORDER BY wins DESC"
    write(
        [
            standings.text,
            f"\nComputer teams have played {len(campaign.rounds)} rounds in {folder}. Now try:\n\n",
            f"  {run} gazette {last}\n",
            f"  {run} finances {leader}\n",
            f"  {run} explain {last} --team {leader}\n",
            f"  {run} verify\n",
            f'  {run} sql "{query}"\n',
            "\nTo start your own campaign: pitbook init my-campaign\n",
            f"\nSee the campaign's web site in your browser:\n  {front_page.resolve().as_uri()}\n",
            f"Or with the audit, SQL and practice races running in it:\n  {run} preview\n",
        ],
        None,
    )


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--game", type=click.Choice(GAMES), default=DEFAULT_GAME, show_default=True)
@click.option("--setup", type=PATH, metavar="FILE", help="Name, house rules and players (TOML).")
@seed_option
def init(folder: Path, game: str, setup: Path | None, seed: str | None) -> None:
    """Start a campaign, or take over a running one.

    \b
    Examples:
      pitbook init club
      pitbook init league --game formula-de --setup setup.toml
    """
    from ledger import Campaign

    campaign = Campaign.create(folder, game=game, setup=setup, seed=seed, warn=warn)
    run, first = _command_for(folder), campaign.open_round
    by_mail = {
        "gazette start": "the opening gazette, for all players",
        "form": "the sheet that a new player fills in",
        "submit FILE...": "take the sheets that come back",
        f"resolve {first}": "play the round",
    }
    table = {"act help": "what you can type", "act": "play at a prompt"}
    league = {"import FILE": "take results from a spreadsheet"}
    steps = {"mail": by_mail, "table": table, "league": table | league}[campaign.kind]
    write(
        [
            f"Started a campaign of {game} in {folder}. Next:\n\n",
            *(f"  {run} {step:<16} # {purpose}\n" for step, purpose in steps.items()),
            f"\nKeep {folder / 'private'} to yourself: it holds the dice to come.\n",
        ],
        None,
    )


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

    with progress("Playing") as report_progress:
        campaign = Campaign.simulate(
            folder, teams=teams, years=years, seed=seed, lang=lang, progress=report_progress
        )
    write([f"Played {len(campaign.rounds)} rounds. See: {_command_for(folder)} standings\n"], None)


COMMANDS = (demo, init, simulate)
