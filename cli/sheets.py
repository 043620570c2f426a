"""Commands of the order desk."""

from pathlib import Path

import click

from cli.console import (
    PATH,
    campaign,
    check_output,
    lang_option,
    progress,
    report_options,
    show,
    show_advice,
    write,
)


@click.command()
@report_options()
def status(style: str, output: Path | None) -> None:
    """Show whose sheets are in or missing, or the state of play.

    \b
    Example:
      pitbook status
    """
    show_advice(campaign().status(), style, output)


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
@click.argument("team", required=False)
@click.option("--address", metavar="ADDRESS", help="Change that team's. It stays in private/.")
@report_options()
def players(team: str | None, address: str | None, style: str, output: Path | None) -> None:
    """List who plays which team, or change an address.

    \b
    Examples:
      pitbook players
      pitbook players Ford --address erika@example.org
    """
    check_output(output)
    show(campaign().players(team, address=address), style, output)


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
@click.option("--as-round", metavar="ROUND", help="Overrule the round that the sheets name.")
@click.option("--entered", is_flag=True, help="You wrote these orders, as from a phone call.")
@click.option("--reason", default="", metavar="TEXT", help="Why. The gazette prints it.")
@report_options()
def submit(
    paths: tuple[Path, ...],
    as_round: str | None,
    entered: bool,
    reason: str,
    style: str,
    output: Path | None,
) -> None:
    """Take sheets from files, mail or folders, and print receipts.

    Mail can be .eml files, an mbox or a Maildir. The one that arrived later wins.

    A team's new order sheet replaces its earlier one, and entries that come with it replace all
    earlier entries. An entry alone replaces the one for that driver, and a NACHTRAG adds to the
    order sheet. Faulty lines are reported and kept: the round decides.

    \b
    Examples:
      pitbook submit inbox/
      pitbook submit ford.txt --entered --reason "she rang from her holiday"
    """
    if bool(as_round or entered) != bool(reason):
        option = "--entered" if entered else "--as-round"
        raise click.UsageError(f"{option} and --reason go together.")
    check_output(output)
    receipts = campaign().submit(*paths, as_round=as_round, reason=reason, entered=entered)
    show(receipts, style, output)


@click.command()
@click.argument("mail_id", metavar="[ID]", required=False)
@click.option("--take", is_flag=True, help="Take its sheets, whoever sent them and however late.")
@click.option("--as-round", metavar="ROUND", help="With --take: overrule the round that they name.")
@click.option(
    "--reason", default="", metavar="TEXT", help="Why. With --as-round, the gazette prints it."
)
@click.option(
    "--sheet", type=PATH, metavar="FILE", help="With --take: your copy of its sheet, as text."
)
@click.option("--dismiss", is_flag=True, help="Go on without it. If it was taken, undo that.")
@report_options()
def inbox(
    mail_id: str | None,
    take: bool,
    as_round: str | None,
    reason: str,
    sheet: Path | None,
    dismiss: bool,
    style: str,
    output: Path | None,
) -> None:
    """List the round's mail, look at one, and take or dismiss it.

    What needs your decision comes first.

    \b
    Examples:
      pitbook inbox
      pitbook inbox 3ea4fd06
      pitbook inbox 3ea4fd06 --take --as-round 2/3 --reason "he copied his last sheet"
    """
    if (take or dismiss) and not mail_id:
        raise click.UsageError("Give the mail's ID, which `pitbook inbox` lists.")
    if take and dismiss:
        raise click.UsageError("Give --take or --dismiss, not both.")
    if take and not reason:
        raise click.UsageError("Give a --reason for taking it.")
    if not take and (as_round or sheet or (reason and not dismiss)):
        raise click.UsageError("--as-round, --sheet and --reason go with --take.")
    check_output(output)
    report = campaign().inbox(
        mail_id, take=take, dismiss=dismiss, as_round=as_round, reason=reason, sheet=sheet
    )
    show_advice(report, style, output)


@click.command()
@click.argument("team")
@click.option("--driver", metavar="NAME", help="Only this driver's entry.")
@click.option(
    "--last", is_flag=True, help="Only the latest submission: the one before stands again."
)
@report_options()
def retract(team: str, driver: str | None, last: bool, style: str, output: Path | None) -> None:
    """Take back a team's waiting sheets.

    \b
    Example:
      pitbook retract Ford --driver Jones
    """
    check_output(output)
    show(campaign().retract(team, driver=driver, last=last), style, output)


@click.command()
@click.argument("file", type=PATH)
@lang_option
@report_options()
def odds(file: Path, lang: str | None, style: str, output: Path | None) -> None:
    """Work out an entry's exact chances, for any boost and daring.

    Players can use this with log/ alone.

    \b
    Example:
      pitbook odds ford.txt
    """
    show(campaign().odds(file, lang=lang), style, output)


@click.command()
@click.argument("file", type=PATH)
@click.argument("other", type=PATH, required=False)
@click.option("--runs", default=1000, metavar="N", show_default=True, help="How many races.")
@click.option(
    "--rival", "rivals", type=PATH, multiple=True, metavar="FILE", help="Sheets that you made up."
)
@lang_option
@report_options()
def practice(
    file: Path,
    other: Path | None,
    runs: int,
    rivals: tuple[Path, ...],
    lang: str | None,
    style: str,
    output: Path | None,
) -> None:
    """Race a sheet's cars many times, with dice that count for nothing.

    Rivals run their latest entries. With OTHER, two plans are compared on the same dice.
    Players can use this with log/ alone.

    \b
    Examples:
      pitbook practice ford.txt
      pitbook practice careful.txt bold.txt --rival lotus.txt
    """
    check_output(output)
    with progress("Racing") as report_progress:
        report = campaign().practice(
            file, other, runs=runs, rivals=rivals, lang=lang, progress=report_progress
        )
    show(report, style, output)


@click.command()
@click.argument("team")
@click.argument("line", type=int)
@click.argument("text")
@click.option("--reason", required=True, metavar="TEXT", help="Why. The gazette prints it.")
@report_options()
def interpret(
    team: str, line: int, text: str, reason: str, style: str, output: Path | None
) -> None:
    """Read a typo as it was meant. Both versions are published.

    LINE is the number that the receipt gives. This prints a new receipt.

    \b
    Example:
      pitbook interpret Ford 6 "BAU: W 1.200.000" --reason "a zero was missing"
    """
    check_output(output)
    show(campaign().interpret(team, line, text, reason=reason), style, output)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--only",
    type=click.Choice(["receipt", "reminder", "gazette", "letter"]),
    multiple=True,
    help="Default: all.",
)
@click.option("--from", "sender", metavar="ADDRESS", help="Default: left to your mail program.")
@report_options()
def outbox(
    folder: Path, only: tuple[str, ...], sender: str | None, style: str, output: Path | None
) -> None:
    """Write receipts, reminders, the gazette and your letters as drafts.

    Open the .eml files with your mail program, and send them. Pitbook sends nothing itself.

    \b
    Example:
      pitbook outbox drafts --only receipt --only reminder
    """
    show(campaign().outbox(folder, only=only, sender=sender), style, output)


@click.command("write")
@click.argument("file", type=PATH)
@click.option("--team", "teams", multiple=True, metavar="TEAM", help="Default: all players.")
@click.option("--subject", required=True, metavar="TEXT")
@report_options()
def write_letter(
    file: Path, teams: tuple[str, ...], subject: str, style: str, output: Path | None
) -> None:
    """Write a letter to all players, or to one.

    FILE is plain text. The next pass of `post` mails it; without `post`, `outbox` makes drafts.

    \b
    Example:
      pitbook write letter.txt --subject "Club evening on Friday"
    """
    if len(teams) > 1:
        raise click.UsageError("Give one --team, and repeat the command for each other one.")
    check_output(output)
    team = teams[0] if teams else None
    show_advice(campaign().write(file, subject=subject, team=team), style, output)


COMMANDS = (
    *(status, form, players, check, odds, practice, submit, inbox, retract, interpret),
    *(write_letter, outbox),
)
