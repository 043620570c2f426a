"""Commands that keep a campaign going over the years."""

from pathlib import Path

import click

from cli.console import PATH, campaign, check_output, report_options, seed_option, show, warn, write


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

    last = ["start", *Campaign.restore(file, folder).rounds][-1]
    write([f"Restored the campaign in {folder}, as it was after {last}.\n"], None)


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
    warn("Send this notice to the players now.")


@click.command()
@click.argument("file", type=PATH)
@click.option("--reason", required=True, metavar="TEXT", help="Why. The next gazette prints it.")
@report_options()
def announce(file: Path, reason: str, style: str, output: Path | None) -> None:
    """Change something between two rounds, on the record.

    FILE is TOML. Any game takes rules_version. Turbo 2000 also takes deadline, contact (the address
    for sheets), site, the keys of the open round's [race] that change, a new [[calendar]], and
    [[handover]] with team, player and address. Past rounds stay as they are.

    \b
    Example:
      pitbook announce notice.toml --reason "agreed at the club evening"
    """
    check_output(output)
    show(campaign().announce(file, reason=reason), style, output)
    warn("Send this notice to the players now.")


COMMANDS = (backup, restore, reseed, announce)
