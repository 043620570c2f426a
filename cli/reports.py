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
    campaign,
    check_output,
    lang_option,
    progress,
    report_options,
    show,
    warn,
    write,
)


@click.command()
@click.argument("round_label", metavar="[ROUND]", required=False)
@lang_option
@click.option("--edition", type=int, metavar="N", help="1 is the gazette as first printed.")
@report_options("text", "json", "html", "pdf")
def gazette(
    round_label: str | None, lang: str | None, edition: int | None, style: str, output: Path | None
) -> None:
    """Print any gazette again, the same bytes every time.

    By default it is the latest. The opening gazette is `start`.

    \b
    Examples:
      pitbook gazette 2/3 --lang de
      pitbook gazette --format pdf -o gazette.pdf
    """
    book = campaign()
    if style == "html":
        write([book.gazette_html(round_label, lang=lang, edition=edition)], output)
    elif style == "pdf":
        if output is None and sys.stdout.isatty():
            raise click.UsageError("A PDF cannot be shown here. Add -o gazette.pdf.")
        check_output(output)
        pdf = book.gazette_pdf(round_label, lang=lang, edition=edition)
        if output:
            output.write_bytes(pdf)
        else:
            click.echo(pdf, nl=False)
    else:
        show(book.gazette(round_label, lang=lang, edition=edition), style, output)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--tools/--no-tools",
    default=None,
    help="Audit, SQL and practice in the browser. A site that has them keeps them.",
)
@lang_option
def publish(folder: Path, tools: bool | None, lang: str | None) -> None:
    """Write the campaign's web site, for any web host or for disk.

    Run it again after each round. It deletes nothing that it didn't write.

    \b
    Example:
      pitbook publish ../site --tools
    """
    with progress("Publishing") as report_progress:
        front_page = campaign().publish(
            folder, lang=lang, progress=report_progress, tools=tools, warn=warn
        )
    write([f"The site is in {folder}. Open it at:\n  {front_page.resolve().as_uri()}\n"], None)
    if tools and front_page.with_name("audit.html").exists():
        write(["Its tools run from a web host, or with `pitbook preview`.\n"], None)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: a free one.")
@click.option("--tools/--no-tools", default=True, help="Audit, SQL and practice in the browser.")
@lang_option
def preview(port: int, tools: bool, lang: str | None) -> None:
    """Show the web site with its tools, on this computer only.

    \b
    Example:
      pitbook preview
    """
    with ExitStack() as running, suppress(KeyboardInterrupt):
        with progress("Publishing") as report_progress:
            site = campaign().preview(
                port=port, lang=lang, progress=report_progress, tools=tools, warn=warn
            )
            address = running.enter_context(site)
        write([f"Open {address} in your browser. Ctrl-C ends the preview.\n"], None)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        while True:
            time.sleep(60)


@click.command()
@at_option
@lang_option
@report_options()
def standings(at: str | None, lang: str | None, style: str, output: Path | None) -> None:
    """Show the standings, now or after an earlier round.

    \b
    Example:
      pitbook standings --at 1/6
    """
    show(campaign().standings(at, lang=lang), style, output)


@click.command()
@click.argument("team")
@at_option
@lang_option
@report_options()
def finances(team: str, at: str | None, lang: str | None, style: str, output: Path | None) -> None:
    """Print a team's bank statement.

    \b
    Example:
      pitbook finances Ford
    """
    show(campaign().finances(team, at, lang=lang), style, output)


@click.command()
@click.option("--at", metavar="ROUND", help="Default: the open round.")
@lang_option
@report_options()
def rules(at: str | None, lang: str | None, style: str, output: Path | None) -> None:
    """Show the house rules that a round is played by.

    \b
    Example:
      pitbook rules --at 1/1
    """
    show(campaign().rules(at, lang=lang), style, output)


@click.command()
@click.option("--round", "round_label", metavar="ROUND", help="Only this round.")
@click.option("--team", metavar="TEAM", help="Only what concerns this team.")
@click.option("--type", "sort", metavar="TYPE", help="Like car.retired, or car for all of those.")
@lang_option
@report_options("text", "json", "jsonl")
def log(
    round_label: str | None,
    team: str | None,
    sort: str | None,
    lang: str | None,
    style: str,
    output: Path | None,
) -> None:
    """List events, in words or as JSON Lines.

    \b
    Example:
      pitbook log --round 2/3 --team Ford
    """
    events = campaign().events(round_label, team=team, type=sort, lang=lang)
    write(map(_in_words if style == "text" else _as_json, events), output)


def _in_words(event: dict[str, Any]) -> str:
    return f"{event['round']:<5} {event['seq']:>6}  {event.get('rule', ''):<5} {event['words']}\n"


def _as_json(event: dict[str, Any]) -> str:
    return json.dumps(event, ensure_ascii=False) + "\n"


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--format",
    "style",
    type=click.Choice(["parquet", "csv", "beancount"]),
    default="parquet",
    show_default=True,
)
def export(folder: Path, style: Literal["parquet", "csv", "beancount"]) -> None:
    """Write the data for spreadsheets and other tools.

    csv is for spreadsheets, parquet for pandas, and beancount for an audit of the money.

    \b
    Example:
      pitbook export ../tables --format csv
    """
    with progress("Exporting") as report_progress:
        files = campaign().export(folder, format=style, progress=report_progress)
    written = f"{len(files)} files to {folder}" if len(files) > 1 else files[0]
    write([f"Wrote {written}.\n"], None)


COMMANDS = (gazette, publish, preview, standings, finances, rules, log, export)
