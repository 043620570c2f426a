"""`post`: one pass over the mailbox, the same for ever, and making this copy the host."""

from contextlib import suppress
from pathlib import Path
from time import sleep, strftime
from typing import TYPE_CHECKING

import click

from cli.advice import with_advice
from cli.console import (
    campaign,
    check_output,
    confirmed,
    is_interactive,
    report_options,
    show,
    show_advice,
    warn,
    with_folder,
    write,
)
from cli.post_setup import announce_addresses, ask_and_set_up
from events.errors import PitbookError

if TYPE_CHECKING:
    from ledger import Campaign

_PAUSE_SECONDS = 60
_TAKEOVER_REASON = "a new game master"


@click.command()
@click.option("--setup", is_flag=True, help="Ask for the settings, and try them.")
@click.option("--dry-run", is_flag=True, help="Say what it would do. Store and send nothing.")
@click.option("--watch", is_flag=True, help="A pass every minute, until Ctrl-C.")
@click.option("--resend", is_flag=True, help="Try the servers and all failed letters again now.")
@click.option("--resume", is_flag=True, help="Make a restored or copied campaign the host.")
@click.option("--yes", is_flag=True, help="With --resume: don't ask.")
@report_options()
def post(
    setup: bool,
    dry_run: bool,
    watch: bool,
    resend: bool,
    resume: bool,
    yes: bool,
    style: str,
    output: Path | None,
) -> None:
    """Run the campaign from your mailbox: sheets, receipts and rounds.

    One pass fetches new mail, answers it, reminds, and plays a round that is due. Have cron or
    the Task Scheduler run it, or leave it running with --watch.

    \b
    Examples:
      pitbook post --setup
      pitbook post --dry-run
    """
    if setup and (dry_run or watch or resend or resume):
        raise click.UsageError("Give --setup by itself.")
    if [watch, resend, resume].count(True) > 1:
        raise click.UsageError("Give only one of --watch, --resend and --resume.")
    if yes and not resume:
        raise click.UsageError("--yes goes with --resume.")
    check_output(output)
    book = campaign()
    if setup:
        show(ask_and_set_up(book), style, output)
        if style == "text":
            if is_interactive() and not book.takeover().data:
                announce_addresses(book)
            next_steps = "Next: `pitbook post --dry-run` shows what a pass would do.\n"
            write([with_folder(book.takeover().text or next_steps)], None)
    elif watch:
        with suppress(KeyboardInterrupt):
            _watch(book, dry_run, style, output)
    elif resume and not (yes or dry_run):
        _ask_and_resume(book, style, output)
    else:
        show_advice(book.post(dry_run=dry_run, resend=resend, resume=resume), style, output)


def _watch(book: "Campaign", dry_run: bool, style: str, output: Path | None) -> None:
    """A server that needs a rest has its back-off in the journal, so the pause never grows."""
    from ledger import Report

    last = None
    report = book.post(dry_run=dry_run)
    warn("Watching the mailbox. Ctrl-C stops.")
    while True:
        if report != last:
            warn(strftime("%Y-%m-%d %H:%M"))
            with suppress(click.exceptions.Exit):
                show_advice(report, style, output)
        sleep(_PAUSE_SECONDS)
        last = report
        try:
            report = book.post(dry_run=dry_run)
        except PitbookError as error:
            report = Report("", {"faults": [str(error)]}, False, (with_advice(error),))


def _ask_and_resume(book: "Campaign", style: str, output: Path | None) -> None:
    if is_interactive():
        _lead_through_takeover(book)
    preview = book.post(resume=True, dry_run=True)
    if not preview.data["paused"]:
        show(preview, style, output)
        return
    warn(preview.text)
    if not confirmed("Make this copy the host?"):
        raise click.ClickException(
            "This copy stays paused. To resume without being asked, add --yes."
        )
    report = book.post(resume=True)
    if style == "text" and not output:
        # All but its last line has just been shown.
        write([report.text.splitlines()[-1], "\n"], None)
    else:
        show(report, style, output)


def _lead_through_takeover(book: "Campaign") -> None:
    """Offers each step that a new game master has left: mailbox and password, seed, address."""

    def is_left(name: str) -> bool:
        return any(step["name"] == name for step in book.takeover().data)

    if is_left("setup") and confirmed("Set up the campaign's mailbox and its password now?"):
        show(ask_and_set_up(book))
    if is_left("seed") and confirmed(
        "The former game master knows the seed of the dice. Replace it now?"
    ):
        show(book.reseed(_TAKEOVER_REASON))
    if is_left("contact"):
        address = book.post_settings()["address"]
        if confirmed(f"Tell the players that sheets go to {address}?"):
            show(book.announce({"contact": address}, reason=_TAKEOVER_REASON))


COMMANDS = (post,)
