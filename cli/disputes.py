"""Commands that settle a dispute."""

from pathlib import Path

import click

from cli.console import PATH, campaign, check_output, lang_option, progress, report_options, show


@click.command()
@click.argument("round_label", metavar="[ROUND]", required=False)
@click.option("--driver", metavar="NAME", help="All that happened to one driver.")
@click.option("--team", metavar="TEAM", help="All that happened to one team, player or piece.")
@click.option("--event", type=int, metavar="SEQ", help="One event, by its number in `pitbook log`.")
@lang_option
@report_options()
def explain(
    round_label: str | None,
    driver: str | None,
    team: str | None,
    event: int | None,
    lang: str | None,
    style: str,
    output: Path | None,
) -> None:
    """Say why: from the order line through rule and dice to the result.

    By default ROUND is the last one played. In a table game it is an action's number, or a match.

    \b
    Examples:
      pitbook explain 2/3 --driver Prost
      pitbook explain m1 --team Red
    """
    if [driver, team, event].count(None) < 2:
        raise click.UsageError("Give only one of --driver, --team and --event.")
    answer = campaign().explain(round_label, driver=driver, team=team, event=event, lang=lang)
    show(answer, style, output)


@click.command()
@click.option(
    "--against",
    type=PATH,
    multiple=True,
    metavar="GAZETTE",
    help="A gazette that you kept, or its seal.",
)
@click.option("--sheet", type=PATH, multiple=True, metavar="FILE", help="Was this sheet played?")
@click.option("--since", metavar="SEAL", help="Decide again only what follows a seal you verified.")
@lang_option
@report_options()
def verify(
    against: tuple[Path, ...],
    sheet: tuple[Path, ...],
    since: str | None,
    lang: str | None,
    style: str,
    output: Path | None,
) -> None:
    """Audit the log: seals, dice, every decision, and the sums.

    It names the first commit and event at fault, and always lists where the game master used his
    discretion. It needs log/ alone.

    \b
    Example:
      pitbook verify --against gazette-2-3.txt --sheet ford.txt
    """
    with progress("Verifying") as report_progress:
        audit = campaign().verify(
            against=against, sheets=sheet, since=since, lang=lang, progress=report_progress
        )
    show(audit, style, output)


@click.command()
@click.argument("round_label", metavar="ROUND")
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("--reason", default="", metavar="TEXT", help="Why. The corrected gazette prints it.")
@click.option("--as-round", metavar="ROUND", help="Take the sheets for ROUND, whichever they name.")
@click.option("--without", multiple=True, metavar="TEAM", help="Leave out this team's sheets.")
@click.option("--master", type=PATH, metavar="FILE", help="Replace your own sheet of that round.")
@click.option("--dice", type=PATH, metavar="FILE", help="Replace that round's hand-rolled dice.")
@click.option("--refit", is_flag=True, help="Fit later sheets to the parts that teams now have.")
@click.option("--yes", is_flag=True, help="Make the outcome the campaign's history.")
@click.option("--compensate", is_flag=True, help="Draft corrections for the open round instead.")
@lang_option
@report_options()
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
    style: str,
    output: Path | None,
) -> None:
    """Play a past round again with corrected sheets, and all since.

    The dice stay the same. Without --yes, this only shows who would gain and lose, so anyone with
    log/ can use it to ask "what if?". A sheet that names a later round corrects that round too.
    FILE can also be the ID of a mail in the inbox. In a league, it is the race's result as `import`
    takes it.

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
    check_output(output)
    with progress("Playing again") as report_progress:
        difference = campaign().amend(
            round_label,
            *files,
            reason=reason,
            without=without,
            master=master,
            dice=dice,
            refit=refit,
            mode="commit" if yes else "compensate" if compensate else "show",
            lang=lang,
            progress=report_progress,
            as_round=as_round,
        )
    show(difference, style, output)


COMMANDS = (explain, verify, amend)
