"""Commands that settle a dispute."""

from pathlib import Path
from typing import Literal

import click

from cli.console import (
    PATH,
    count_given,
    edition_option,
    lang_option,
    open_campaign,
)
from cli.output import Output, output_options
from cli.progress_bar import progress_bar


@click.command()
@click.argument("round_label", metavar="[ROUND]", required=False)
@click.option("--driver", metavar="NAME", help="Explain all that happened to one driver.")
@click.option(
    "--team", metavar="TEAM", help="Explain all that happened to one team, player or piece."
)
@click.option(
    "--event", type=int, metavar="SEQ", help="Explain one event. `pitbook log` shows its number."
)
@lang_option
@edition_option
@output_options()
def explain(
    round_label: str | None,
    driver: str | None,
    team: str | None,
    event: int | None,
    lang: str | None,
    edition: int | None,
    output: Output,
) -> None:
    """Explain a result: which order, rule and dice led to it.

    If you give no ROUND, it is the last one played. In a table game, give the number of an action,
    or a match like m1.

    \b
    Examples:
      pitbook explain 2/3 --driver Prost
      pitbook explain 2/3 --team Ford --edition 1
      pitbook explain m1 --team Red
    """
    if count_given(driver, team, event) > 1:
        raise click.UsageError("Give only one of --driver, --team and --event.")
    answer = open_campaign().explain(
        round_label, driver=driver, team=team, event=event, lang=lang, edition=edition
    )
    output.show(answer)


@click.command()
@click.option(
    "--against",
    type=PATH,
    multiple=True,
    metavar="GAZETTE",
    help="Check the log against a gazette that you kept, or against the seal in its last line.",
)
@click.option(
    "--sheet", type=PATH, multiple=True, metavar="FILE", help="Check that this sheet was played."
)
@click.option(
    "--since",
    metavar="SEAL",
    help="Save time: play again only the rounds after a seal that you have verified.",
)
@lang_option
@output_options()
def verify(
    against: tuple[Path, ...],
    sheet: tuple[Path, ...],
    since: str | None,
    lang: str | None,
    output: Output,
) -> None:
    """Check that every result follows from the orders, rules and dice.

    If something is wrong, it names the first file of the log and the first event that are at
    fault. It always lists what the game master has decided by himself. Anyone who has the folder
    log/ can run it.

    \b
    Example:
      pitbook verify --against gazette-2-3.txt --sheet ford.txt
    """
    with progress_bar() as progress:
        audit = open_campaign().verify(
            against=against, sheets=sheet, since=since, lang=lang, progress=progress
        )
    output.show(audit)


@click.command()
@click.argument("round_label", metavar="ROUND")
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option(
    "--reason", default="", metavar="TEXT", help="Your reason. The corrected gazette prints it."
)
@click.option(
    "--as-round", metavar="ROUND", help="Use the sheets for ROUND, even if they name another round."
)
@click.option("--without", multiple=True, metavar="TEAM", help="Leave out this team's sheets.")
@click.option("--master", type=PATH, metavar="FILE", help="Replace your own sheet of that round.")
@click.option("--dice", type=PATH, metavar="FILE", help="Replace that round's hand-rolled dice.")
@click.option(
    "--refit",
    is_flag=True,
    help="If a later sheet names a part that the team then lacks, use a similar one.",
)
@click.option(
    "--yes", is_flag=True, help="Store the new results, so that they count in place of the old."
)
@click.option(
    "--compensate",
    is_flag=True,
    help="Keep the old results, and draft corrections that make up for them in the open round.",
)
@lang_option
@output_options()
def amend(
    round_label: str,
    files: tuple[Path, ...],
    reason: str,
    as_round: str | None,
    without: tuple[str, ...],
    master: Path | None,
    dice: Path | None,
    refit: bool,
    yes: bool,
    compensate: bool,
    lang: str | None,
    output: Output,
) -> None:
    """Correct a past round, and play it and all later ones again.

    The dice stay the same. Without --yes, this only shows who would gain and who would lose. So
    anyone who has the folder log/ can use it to ask "what if?".

    Each FILE is a corrected sheet, or the ID of a mail in the inbox. A sheet that names a later
    round corrects that round too. In a league, FILE is the race's result, in a form that `import`
    takes.

    \b
    Examples:
      pitbook amend 2/3 ford.txt --refit --reason "I mistyped it" --yes
      pitbook amend 2/3 3ea4fd06 --as-round 2/3
      pitbook amend 2026/3 results.csv
    """
    if yes and compensate:
        raise click.UsageError("Give --yes or --compensate, not both.")
    if (yes or compensate) and not reason:
        raise click.UsageError("Give a --reason, which all players will see.")
    output.check()
    mode: Literal["show", "commit", "compensate"] = "show"
    if yes:
        mode = "commit"
    elif compensate:
        mode = "compensate"
    with progress_bar() as progress:
        report = open_campaign().amend(
            round_label,
            *files,
            reason=reason,
            without=without,
            master=master,
            dice=dice,
            refit=refit,
            mode=mode,
            lang=lang,
            progress=progress,
            as_round=as_round,
        )
    output.show(report)


COMMANDS = (explain, verify, amend)
