"""Commands that read the log."""

import json
import signal
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal

import click

from cli.console import (
    PATH,
    at_option,
    edition_option,
    lang_option,
    open_campaign,
    warn,
)
from cli.output import Output, output_options, print_text
from cli.progress_bar import progress_bar


@click.command()
@click.argument("round_label", metavar="[ROUND]", required=False)
@lang_option
@edition_option
@output_options(("text", "json", "html", "pdf"))
def gazette(round_label: str | None, lang: str | None, edition: int | None, output: Output) -> None:
    """Print any gazette again, exactly as it was.

    If you give no ROUND, it prints the latest gazette. For the opening gazette, give `start`.

    \b
    Examples:
      pitbook gazette 2/3 --lang de
      pitbook gazette --format pdf -o gazette.pdf
    """
    campaign = open_campaign()
    if output.format == "html":
        output.write([campaign.gazette_html(round_label, lang=lang, edition=edition)])
    elif output.format == "pdf":
        if output.file is None and sys.stdout.isatty():
            raise click.UsageError("A PDF cannot be shown here. Add -o gazette.pdf.")
        output.check()
        pdf = campaign.gazette_pdf(round_label, lang=lang, edition=edition)
        if output.file:
            output.file.write_bytes(pdf)
        else:
            click.echo(pdf, nl=False)
    else:
        output.show(campaign.gazette(round_label, lang=lang, edition=edition))


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--tools/--no-tools",
    default=None,
    help="Add the audit, SQL and practice races, which run in the browser. "
    "Default: as the site was last published.",
)
@lang_option
def publish(folder: Path, tools: bool | None, lang: str | None) -> None:
    """Write the campaign's web site into a folder.

    You can copy that folder to any web host, or open it on your own computer. Run the command
    again after each round. It never deletes a file that it has not written itself.

    \b
    Example:
      pitbook publish ../site --tools
    """
    with progress_bar() as progress:
        front_page = open_campaign().publish(
            folder, lang=lang, progress=progress, tools=tools, warn=warn
        )
    print_text(f"The site is in {folder}. Open it at:\n  {front_page.resolve().as_uri()}\n")
    if tools and front_page.with_name("audit.html").exists():
        print_text("Its tools run from a web host, or with `pitbook preview`.\n")


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="Default: any port that is free."
)
@click.option(
    "--tools/--no-tools",
    default=True,
    help="Add the audit, SQL and practice races, which run in the browser.",
)
@lang_option
def preview(port: int, tools: bool, lang: str | None) -> None:
    """Show the web site with its tools, on this computer only.

    \b
    Example:
      pitbook preview
    """
    with ExitStack() as server, suppress(KeyboardInterrupt):
        with progress_bar() as progress:
            site = open_campaign().preview(
                port=port, lang=lang, progress=progress, tools=tools, warn=warn
            )
            address = server.enter_context(site)
        print_text(f"Open {address} in your browser. Ctrl-C ends the preview.\n")
        # Being told to terminate then ends the preview as tidily as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        while True:
            time.sleep(60)


@click.command()
@at_option
@lang_option
@edition_option
@output_options()
def standings(at: str | None, lang: str | None, edition: int | None, output: Output) -> None:
    """Show the standings, now or after an earlier round.

    \b
    Examples:
      pitbook standings --at 1/6
      pitbook standings --at 1/6 --edition 1
    """
    output.show(open_campaign().standings(at, lang=lang, edition=edition))


@click.command()
@click.argument("team")
@at_option
@lang_option
@output_options()
def finances(team: str, at: str | None, lang: str | None, output: Output) -> None:
    """Print a team's bank statement.

    \b
    Example:
      pitbook finances Ford
    """
    output.show(open_campaign().finances(team, at, lang=lang))


@click.command()
@click.option("--at", metavar="ROUND", help="The round to show them for. Default: the open round.")
@lang_option
@output_options()
def rules(at: str | None, lang: str | None, output: Output) -> None:
    """Show the house rules that a round is played by.

    \b
    Example:
      pitbook rules --at 1/1
    """
    output.show(open_campaign().rules(at, lang=lang))


@click.command()
@click.option("--round", "round_label", metavar="ROUND", help="Only this round.")
@click.option("--team", metavar="TEAM", help="Only what concerns this team.")
@click.option(
    "--type",
    "event_type",
    metavar="TYPE",
    help="Only events of this type, such as car.retired. `car` gives all types that begin so.",
)
@lang_option
@output_options(("text", "json", "jsonl"))
def log(
    round_label: str | None,
    team: str | None,
    event_type: str | None,
    lang: str | None,
    output: Output,
) -> None:
    """List the events in the log, in words or as JSON Lines.

    \b
    Example:
      pitbook log --round 2/3 --team Ford
    """
    events = open_campaign().events(round_label, team=team, type=event_type, lang=lang)
    if output.format == "text":
        output.write(_event_in_words(event) for event in events)
    else:
        output.write(_event_as_json(event) for event in events)


def _event_in_words(event: dict[str, Any]) -> str:
    return f"{event['round']:<5} {event['seq']:>6}  {event.get('rule', ''):<5} {event['words']}\n"


def _event_as_json(event: dict[str, Any]) -> str:
    return json.dumps(event, ensure_ascii=False) + "\n"


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--format",
    type=click.Choice(["parquet", "csv", "beancount"]),
    default="parquet",
    show_default=True,
)
def export(folder: Path, format: Literal["parquet", "csv", "beancount"]) -> None:
    """Write the data for spreadsheets and other tools.

    The format csv is for spreadsheets, and parquet is for data tools such as pandas. The format
    beancount is for the bookkeeping program Beancount, with which you can check the money.

    \b
    Example:
      pitbook export ../tables --format csv
    """
    with progress_bar() as progress:
        files = open_campaign().export(folder, format=format, progress=progress)
    written = f"{len(files)} files to {folder}" if len(files) > 1 else files[0]
    print_text(f"Wrote {written}.\n")


COMMANDS = (gazette, publish, preview, standings, finances, rules, log, export)
