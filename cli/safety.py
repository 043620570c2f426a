"""Commands that keep a campaign going over the years."""

from pathlib import Path

import click

from cli.console import (
    PATH,
    campaign,
    campaign_folder,
    check_output,
    confirmed,
    report_options,
    seed_option,
    show,
    show_advice,
    warn,
    write,
)


@click.command()
@click.argument("file", type=PATH)
def backup(file: Path) -> None:
    """Save the whole campaign, private/ included, in one ZIP file.

    \b
    Example:
      pitbook backup club-backup.zip
    """
    campaign().backup(file)
    write([f"Saved {file}. It holds the dice to come, so keep it to yourself.\n"], None)


@click.command()
@click.argument("file", type=PATH)
@click.argument("folder", type=PATH, metavar="DIR")
def restore(file: Path, folder: Path) -> None:
    """Unpack a backup into a new folder.

    \b
    Example:
      pitbook restore club-backup.zip club
    """
    from ledger import Campaign
    from projections.render.commands import for_campaign

    restored = Campaign.restore(file, folder)
    last = ["start", *restored.rounds][-1]
    write([f"Restored the campaign in {folder}, as it was after {last}.\n"], None)
    if steps := restored.takeover().text:
        write(["\n", for_campaign(steps, folder)], None)
    elif _has_post(folder):
        paused = "`post` is paused in this copy, until you type `pitbook post --resume`.\n"
        write([for_campaign(paused, folder)], None)


@click.command()
@click.argument("file", type=PATH)
@report_options()
def handover(file: Path, style: str, output: Path | None) -> None:
    """Save the campaign for its next game master, and retire this copy.

    He unpacks FILE with `pitbook restore`. This copy then refuses to write or post, until
    `pitbook post --resume`.

    \b
    Example:
      pitbook handover club-handover.zip
    """
    check_output(output)
    show_advice(campaign().handover(file), style, output)


@click.command()
@click.argument("address")
@click.option("--yes", is_flag=True, help="Don't ask.")
@report_options()
def erase(address: str, yes: bool, style: str, output: Path | None) -> None:
    """Erase a former player's mail, name and address from private/.

    It cannot be undone. His orders stay in the log, which never had his name or address.

    \b
    Example:
      pitbook erase erika@example.org
    """
    check_output(output)
    book = campaign()
    if not yes:
        warn(book.erase(address, dry_run=True).text.rstrip())
        if not confirmed("That cannot be undone. Erase?"):
            raise click.ClickException(
                "Nothing was erased. To erase without being asked, add --yes."
            )
    show(book.erase(address), style, output)


@click.command()
@click.option("--reason", required=True, metavar="TEXT", help="Why. The next gazette prints it.")
@seed_option
def reseed(reason: str, seed: str | None) -> None:
    """Go on with a new master seed, after a handover or a loss.

    It works with log/ alone.

    \b
    Example:
      pitbook reseed --reason "new game master"
    """
    show(campaign().reseed(reason, seed=seed))
    _say_who_sends_notice()


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--deadline", metavar="DATE", help="Without FILE: move the open round's deadline.")
@click.option("--contact", metavar="ADDRESS", help="Without FILE: say where sheets go.")
@click.option("--reason", required=True, metavar="TEXT", help="Why. The next gazette prints it.")
@report_options()
def announce(
    file: Path | None,
    deadline: str | None,
    contact: str | None,
    reason: str,
    style: str,
    output: Path | None,
) -> None:
    """Change something between two rounds, on the record.

    FILE is TOML. Any game takes rules_version. Turbo 2000 also takes deadline, contact (the address
    for sheets), site, the keys of the open round's [race] that change, a new [[calendar]],
    [[extension]] with team and deadline, and [[handover]] with team, player and address. Past
    rounds stay as they are.

    \b
    Examples:
      pitbook announce notice.toml --reason "agreed at the club evening"
      pitbook announce --deadline 2027-01-22 --reason "the holidays"
    """
    options = {"deadline": deadline, "contact": contact}
    keys = {key: value for key, value in options.items() if value is not None}
    if bool(file) == bool(keys):
        raise click.UsageError("Give a FILE, or else --deadline or --contact.")
    check_output(output)
    show(campaign().announce(file or keys, reason=reason), style, output)
    _say_who_sends_notice()


def _has_post(folder: Path) -> bool:
    return (folder / "private" / "post.toml").exists()


def _say_who_sends_notice() -> None:
    if _has_post(campaign_folder()):
        warn("The next pass of `post` mails this notice to the players.")
    else:
        warn("Send this notice to the players now.")


COMMANDS = (backup, restore, handover, erase, reseed, announce)
