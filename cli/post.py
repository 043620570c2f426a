"""`post`: one pass over the mailbox, the same for ever, and the questions that set it up."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from time import sleep, strftime
from typing import Any

import click

from cli.advice import with_advice
from cli.console import campaign, check_output, report_options, show, warn, write
from events.errors import PitbookError

# After a failure it waits longer: a provider may lock an account that keeps failing to log in.
_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 60, 1800


@click.command()
@click.option("--setup", is_flag=True, help="Ask for the settings, and try both logins.")
@click.option("--dry-run", is_flag=True, help="Say what it would do. Store and send nothing.")
@click.option("--watch", is_flag=True, help="A pass every minute, until Ctrl-C.")
@report_options()
def post(setup: bool, dry_run: bool, watch: bool, style: str, output: Path | None) -> None:
    """Run the campaign from your mailbox: sheets, receipts and rounds.

    One pass fetches new mail, answers it, reminds, and plays a round that is due. Have cron or
    the Task Scheduler run it, or leave it running with --watch.

    \b
    Examples:
      pitbook post --setup
      pitbook post --dry-run
    """
    if setup and (dry_run or watch):
        raise click.UsageError("Give --setup by itself.")
    check_output(output)
    if setup:
        _set_up(style, output)
    elif watch:
        with suppress(KeyboardInterrupt):
            _watch(dry_run, style, output)
    else:
        show(campaign().post(dry_run=dry_run), style, output)


def _watch(dry_run: bool, style: str, output: Path | None) -> None:
    from ledger import Report

    book, pause, last = campaign(), _PAUSE_SECONDS, None
    report = book.post(dry_run=dry_run)
    warn("Watching the mailbox. Ctrl-C stops.")
    while True:
        if report != last:
            warn(strftime("%Y-%m-%d %H:%M"))
            with suppress(click.exceptions.Exit):
                show(report, style, output)
        sleep(pause := _PAUSE_SECONDS if report.ok else min(2 * pause, _LONGEST_PAUSE_SECONDS))
        last = report
        try:
            report = book.post(dry_run=dry_run)
        except PitbookError as error:
            report = Report("", {"faults": [str(error)]}, False, (with_advice(error),))


def _ask(table: dict[str, Any], key: str, question: str, default: Any, sort: Any = None) -> Any:
    table[key] = click.prompt(question, table.get(key, default), type=sort, err=True)
    return table[key]


def _set_up(style: str, output: Path | None) -> None:
    book = campaign()
    try:
        settings = book.post_settings()
    except PitbookError as error:
        if book.kind != "mail":
            raise
        warn(f"{error}\nYour answers will replace that file.")
        settings = {}
    warn("Your provider's help on setting up a mail program has these. Enter keeps what is in [ ].")
    address = _ask(settings, "address", "The campaign's mail address", None, _address)
    user = address
    for protocol, job, port in (("imap", "incoming", 993), ("smtp", "outgoing", 587)):
        server, host = settings.setdefault(protocol, {}), f"{protocol}.{address.rpartition('@')[2]}"
        _ask(server, "host", f"The server for {job} mail ({protocol.upper()})", host)
        if server.get("port") != _ask(server, "port", "  its port", port, click.IntRange(1, 65535)):
            server["security"] = "starttls" if server["port"] in (25, 143, 587) else "ssl"
        _ask(server, "security", "  its security", "ssl", click.Choice(["ssl", "starttls", "none"]))
        user = _ask(server, "user", "  your user name there", user)
    password = None
    if not os.environ.get("PITBOOK_MAIL_PASSWORD"):
        question = "The password, or app password (not shown; Enter keeps a stored one)"
        password = click.prompt(question, "", hide_input=True, show_default=False, err=True)
    _ask_schedule(settings.setdefault("schedule", {}))
    _ask_site(settings)
    show(book.post_setup(settings, password=password or None), style, output)
    if style == "text":
        write(["Next: `pitbook post --dry-run` shows what a pass would do.\n"], None)


def _address(typed: str) -> str:
    if typed.count("@") != 1 or "." not in typed.partition("@")[2] or " " in typed.strip():
        raise click.BadParameter("One is written like gm@example.org.")
    return typed.strip()


def _ask_schedule(schedule: dict[str, Any]) -> None:
    _ask(schedule, "round_days", "Days from one deadline to the next", 14, click.IntRange(1, 366))
    _ask(schedule, "remind_days", "Days before it to remind (0: never)", 2, click.IntRange(0, 366))
    question = "Play each round at its deadline, without asking you?"
    schedule["resolve"] = click.confirm(question, schedule.get("resolve", False), err=True)


def _ask_site(settings: dict[str, Any]) -> None:
    site = settings.pop("site", {})
    if not click.confirm("Publish a web site after each round?", bool(site), err=True):
        return
    settings["site"] = site
    _ask(site, "folder", "  its folder, from the campaign's", "../site")
    question = "  with the audit, SQL and practice in the browser?"
    site["tools"] = click.confirm(question, site.get("tools", True), err=True)
    before = shlex.join(site.get("upload", []))
    site["upload"] = click.prompt(
        "  the command that uploads it, if any", before, value_proc=_words, err=True
    )


def _words(command: str) -> list[str]:
    """A backslash belongs to a Windows path."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from error


COMMANDS = (post,)
