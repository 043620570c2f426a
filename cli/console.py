"""What the commands share: the campaign, the options for reports, and printing."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from events.languages import ALL_LANGUAGES

if TYPE_CHECKING:
    from ledger import Campaign, Report

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

lang_option = click.option(
    "--lang", type=click.Choice(ALL_LANGUAGES), help="Default: the campaign's language."
)
seed_option = click.option(
    "--seed",
    metavar="HEX",
    help="The master seed, 64 hex digits. For tests: it foretells all dice.",
)
at_option = click.option("--at", metavar="ROUND", help="Default: the last round played.")


def report_options(*formats: str) -> Callable[[F], F]:
    choices = formats or ("text", "json")

    def decorate(command: F) -> F:
        output = click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to a file.")
        style = click.option(
            "--format", "style", type=click.Choice(choices), default=choices[0], show_default=True
        )
        return style(output(command))

    return decorate


def campaign_folder() -> Path:
    folder: Path = click.get_current_context().obj
    return folder


def campaign() -> "Campaign":
    from ledger import Campaign

    return Campaign(campaign_folder())


def terminal_safe(text: str) -> str:
    """A log from elsewhere, or a file's name, may hold what would steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def with_folder(advice: str) -> str:
    """Makes the commands in a text work when pasted, if the campaign is in another folder."""
    from projections.render.commands import for_campaign

    context = click.get_current_context(silent=True)
    folder = context.obj if context else None
    return advice if folder in (None, Path()) else for_campaign(advice, folder)


def warn(text: str) -> None:
    click.echo(terminal_safe(with_folder(text)), err=True)


def show_advice(report: "Report", style: str = "text", output: Path | None = None) -> None:
    """For a report that may name commands. A gazette's bytes must stay as they are."""
    from dataclasses import replace

    show(replace(report, text=with_folder(report.text)), style, output)


def is_interactive() -> bool:
    """Whether somebody is there to answer a question. A script must not be asked a new one."""
    return sys.stdin.isatty()


def confirmed(question: str) -> bool:
    """No answer at all is a no."""
    with suppress(click.Abort):
        return click.confirm(question, err=True)
    return False


def check_output(output: Path | None) -> None:
    """Before any work is done: a mistyped -o must neither fail late nor overwrite the campaign."""
    if output is None:
        return
    for kept in ("log", "private"):
        if output.resolve().is_relative_to((campaign_folder() / kept).resolve()):
            raise click.ClickException(
                f"{output} is inside the campaign's {kept}/. Write elsewhere."
            )
    given = click.get_current_context().params
    for name, value in given.items():
        paths = [
            path
            for path in (value if isinstance(value, tuple) else [value])
            if isinstance(path, Path)
        ]
        if name != "output" and output.resolve() in [path.resolve() for path in paths]:
            raise click.ClickException(f"{output} is also an input. Write to another file.")
    if output.is_dir() or not output.parent.is_dir():
        raise click.ClickException(f"Cannot write {output}: name a file in an existing folder.")


def write(pieces: Iterable[str], output: Path | None) -> None:
    check_output(output)
    safe = map(terminal_safe, pieces)
    if output is None:
        sys.stdout.writelines(safe)
        sys.stdout.flush()
    else:
        with output.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(safe)


def show(
    report: "Report",
    style: str = "text",
    output: Path | None = None,
    done: str = "The command was carried out.",
) -> None:
    """`done` is said if the report cannot be written, so that nobody does it all again."""
    try:
        write([report.json() if style == "json" else report.text], output)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"Cannot write {output or 'the output'}: {error.strerror}."
        raise click.ClickException(terminal_safe(f"{cause} {done}")) from error
    for warning in report.warnings:
        warn(warning)
    if not report.ok:
        raise click.exceptions.Exit(1)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and nothing on a pipe."""
    with ExitStack() as shown:
        update: Callable[[int, int], None] | None = None

        # It starts with the first report, since most queries have nothing to wait for.
        def report(done: int, total: int) -> None:
            nonlocal update
            if sys.stderr.isatty():
                update = update or _start_bar(label, shown)
                update(done, total)

        yield report


def _start_bar(label: str, shown: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = shown.enter_context(bar).add_task(label, total=None)
    return lambda done, total: bar.update(task, completed=done, total=total)
