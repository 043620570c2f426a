"""Commands for the players' sheets, the inbox, and the letters to the players."""

from pathlib import Path

import click

from cli.console import (
    PATH,
    lang_option,
    open_campaign,
)
from cli.output import Output, file_option, output_options
from cli.progress_bar import progress_bar


@click.command()
@output_options()
def status(output: Output) -> None:
    """Show whose sheets are in, and whose are missing.

    In a table game, it shows the state of play.

    \b
    Example:
      pitbook status
    """
    output.show_advice(open_campaign().status())


@click.command()
@click.argument("team", required=False)
@click.option(
    "--master", is_flag=True, help="Print the game master's sheet, with every key explained."
)
@file_option
def form(team: str | None, master: bool, output_file: Path | None) -> None:
    """Print sheets to fill in: a team's, a newcomer's, or your own.

    If you name no TEAM, it prints the sheet with which a newcomer joins.

    \b
    Examples:
      pitbook form Ford
      pitbook form --master -o master.toml
    """
    if team and master:
        raise click.UsageError("Give a team or --master, not both.")
    campaign = open_campaign()
    text = campaign.master_form() if master else campaign.form(team)
    Output(file=output_file).write([text])


@click.command()
@click.argument("team", required=False)
@click.option(
    "--address", metavar="ADDRESS", help="Give TEAM this mail address. It is not published."
)
@click.option(
    "--clear-password",
    is_flag=True,
    help="Remove TEAM's password. Its player can set a new one with his next sheet.",
)
@click.option("--former", is_flag=True, help="List the players who have left instead.")
@output_options()
def players(
    team: str | None, address: str | None, clear_password: bool, former: bool, output: Output
) -> None:
    """List who plays which team, change an address, or remove a password.

    \b
    Examples:
      pitbook players
      pitbook players Ford --address erika@example.org
    """
    output.check()
    campaign = open_campaign()
    output.show(
        campaign.players(team, address=address, clear_password=clear_password, former=former)
    )


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@output_options()
def check(files: tuple[Path, ...], output: Output) -> None:
    """Say what sheets would do and cost, without storing them.

    The exit status is 1 if a line would be rejected. Players can use this too, since it needs only
    the folder log/.

    \b
    Example:
      pitbook check ford.txt
    """
    output.show(open_campaign().check(*files))


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option(
    "--as-round", metavar="ROUND", help="Use the sheets for ROUND, even if they name another round."
)
@click.option(
    "--entered",
    is_flag=True,
    help="You wrote these orders for the player, for example after a phone call.",
)
@click.option("--reason", default="", metavar="TEXT", help="Your reason. The gazette prints it.")
@output_options()
def submit(
    paths: tuple[Path, ...], as_round: str | None, entered: bool, reason: str, output: Output
) -> None:
    """Take sheets from files, mail or folders, and print receipts.

    Mail can be .eml files, an mbox or a Maildir. If a team has sent two mails, the one that
    arrived later counts.

    A team's new order sheet replaces its earlier one, and entries that come with it replace all
    earlier entries. An entry alone replaces the one for that driver, and a NACHTRAG adds to the
    order sheet. The receipt points out faulty lines. They are stored all the same, and are judged
    again when the round is played.

    \b
    Examples:
      pitbook submit inbox/
      pitbook submit ford.txt --entered --reason "she rang from her holiday"
    """
    needs_reason = bool(as_round) or entered
    if needs_reason != bool(reason):
        option = "--entered" if entered else "--as-round"
        raise click.UsageError(f"{option} and --reason go together.")
    output.check()
    receipts = open_campaign().submit(*paths, as_round=as_round, reason=reason, entered=entered)
    output.show(receipts)


@click.command()
@click.argument("mail_id", metavar="[ID]", required=False)
@click.option("--take", is_flag=True, help="Take its sheets, whoever sent them and however late.")
@click.option(
    "--as-round",
    metavar="ROUND",
    help="With --take: use its sheets for ROUND, even if they name another round.",
)
@click.option(
    "--reason",
    default="",
    metavar="TEXT",
    help="Your reason. With --as-round, the gazette prints it.",
)
@click.option(
    "--sheet",
    type=PATH,
    metavar="FILE",
    help="With --take: a text file into which you have copied the mail's sheet.",
)
@click.option(
    "--dismiss",
    is_flag=True,
    help="Go on without this mail. If its sheets were taken, they are taken back.",
)
@output_options()
def inbox(
    mail_id: str | None,
    take: bool,
    as_round: str | None,
    reason: str,
    sheet: Path | None,
    dismiss: bool,
    output: Output,
) -> None:
    """List the round's mail, look at one, and take or dismiss it.

    The list begins with the mails that need your decision, and gives the ID of each mail.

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
    has_stray_reason = reason and not dismiss
    if not take and (as_round or sheet or has_stray_reason):
        raise click.UsageError("--as-round, --sheet and --reason go with --take.")
    output.check()
    report = open_campaign().inbox(
        mail_id, take=take, dismiss=dismiss, as_round=as_round, reason=reason, sheet=sheet
    )
    output.show_advice(report)


@click.command()
@click.argument("team")
@click.option("--driver", metavar="NAME", help="Only this driver's entry.")
@click.option(
    "--last",
    is_flag=True,
    help="Only what the team sent last. What it sent before that counts again.",
)
@output_options()
def retract(team: str, driver: str | None, last: bool, output: Output) -> None:
    """Take back a team's waiting sheets.

    \b
    Example:
      pitbook retract Ford --driver Jones
    """
    output.check()
    output.show(open_campaign().retract(team, driver=driver, last=last))


@click.command()
@click.argument("file", type=PATH)
@lang_option
@output_options()
def odds(file: Path, lang: str | None, output: Output) -> None:
    """Work out an entry's exact chances, for any boost and daring.

    Players can use this too, since it needs only the folder log/.

    \b
    Example:
      pitbook odds ford.txt
    """
    output.show(open_campaign().odds(file, lang=lang))


@click.command()
@click.argument("file", type=PATH)
@click.argument("other_file", type=PATH, required=False, metavar="[OTHER]")
@click.option("--runs", default=1000, metavar="N", show_default=True, help="How many races.")
@click.option(
    "--rival",
    "rivals",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A sheet that you have made up for a rival.",
)
@lang_option
@output_options()
def practice(
    file: Path,
    other_file: Path | None,
    runs: int,
    rivals: tuple[Path, ...],
    lang: str | None,
    output: Output,
) -> None:
    """Race a sheet's cars many times, with dice that count for nothing.

    The rivals race with their latest entries. If you give a second sheet as OTHER, both sheets
    race with the same dice, and are compared.
    Players can use this too, since it needs only the folder log/.

    \b
    Examples:
      pitbook practice ford.txt
      pitbook practice careful.txt bold.txt --rival lotus.txt
    """
    output.check()
    with progress_bar() as progress:
        report = open_campaign().practice(
            file, other_file, runs=runs, rivals=rivals, lang=lang, progress=progress
        )
    output.show(report)


@click.command()
@click.argument("team")
@click.argument("line", type=int)
@click.argument("text")
@click.option("--reason", required=True, metavar="TEXT", help="Your reason. The gazette prints it.")
@output_options()
def interpret(team: str, line: int, text: str, reason: str, output: Output) -> None:
    """Correct a typing mistake in one line of a team's sheet.

    LINE is the line's number on the receipt, and TEXT is what the player meant. Both the old and
    the new line are published. The command prints a new receipt.

    \b
    Example:
      pitbook interpret Ford 6 "BAU: W 1.200.000" --reason "a zero was missing"
    """
    output.check()
    output.show(open_campaign().interpret(team, line, text, reason=reason))


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--only",
    type=click.Choice(["receipt", "reminder", "gazette", "notice", "letter"]),
    multiple=True,
    help="Write only drafts of this kind. Default: all kinds.",
)
@click.option(
    "--from",
    "sender",
    metavar="ADDRESS",
    help="The sender's address. Default: your mail program fills it in.",
)
@output_options()
def outbox(folder: Path, only: tuple[str, ...], sender: str | None, output: Output) -> None:
    """Write receipts, reminders, news and your letters as drafts.

    The drafts are .eml files in DIR. Open them with your mail program, and send them. This
    command sends nothing itself.

    \b
    Example:
      pitbook outbox drafts --only receipt --only reminder
    """
    output.check(new_folder=folder)
    output.show(open_campaign().outbox(folder, only=only, sender=sender))


@click.command("write")
@click.argument("file", type=PATH)
@click.option(
    "--team",
    "teams",
    multiple=True,
    metavar="TEAM",
    help="Write only to this team. Default: all teams.",
)
@click.option("--subject", required=True, metavar="TEXT")
@output_options()
def write_letter(file: Path, teams: tuple[str, ...], subject: str, output: Output) -> None:
    """Write a letter to all players, or to one.

    FILE has the letter as plain text. The next pass of `post` mails it. If you don't use `post`,
    `outbox` makes drafts of it.

    \b
    Example:
      pitbook write letter.txt --subject "Club evening on Friday"
    """
    if len(teams) > 1:
        raise click.UsageError("Give one --team, and repeat the command for each other one.")
    output.check()
    team = teams[0] if teams else None
    output.show_advice(open_campaign().write(file, subject=subject, team=team))


COMMANDS = (
    status,
    form,
    players,
    check,
    odds,
    practice,
    submit,
    inbox,
    retract,
    interpret,
    write_letter,
    outbox,
)
