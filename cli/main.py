"""The command itself: its groups of commands, and how errors reach the user."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from cli import disputes, post, query, reports, rounds, safety, sheets, start, table
from cli.advice import with_advice
from cli.console import terminal_safe, with_folder
from events.errors import PitbookError, UsageError

# Who needs them, and an example.
_GROUPS = {
    ("For a newcomer", "init club"): start.COMMANDS,
    ("For the game master of a game by mail", "submit inbox"): (
        *sheets.COMMANDS,
        *rounds.COMMANDS,
        *post.COMMANDS,
    ),
    ("For a table game's referee, and a league's secretary", "act help"): table.COMMANDS,
    ("For anyone who has log/", "gazette 2/3"): (*reports.COMMANDS, *query.COMMANDS),
    ("For whoever settles a dispute", "explain 2/3 --team Ford"): disputes.COMMANDS,
    ("For whoever keeps the campaign", "backup club.zip"): safety.COMMANDS,
}


class _Pitbook(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for (title, example), commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:<9}", c.get_short_help_str(66)) for c in commands])
                formatter.write_text(f"Example: pitbook {example}")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Advice ends in `-C DIR`, where it is least in the way. That outranks one in front."""
        if len(args) > 2 and args[-2] == "-C":
            rest = super().parse_args(ctx, args[:-2])
            ctx.params["campaign"] = Path(args[-1])
            return rest
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(with_advice(error)) from error
        except PitbookError as error:
            raise click.ClickException(terminal_safe(with_folder(with_advice(error)))) from error
        except BrokenPipeError:
            raise
        except MemoryError as error:
            raise click.ClickException("This needs more memory than there is.") from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                terminal_safe(f"{place}{error.strerror or error}")
            ) from error


@click.group(cls=_Pitbook, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "--campaign",
    type=click.Path(path_type=Path),
    envvar="PITBOOK_CAMPAIGN",
    default=os.curdir,
    metavar="DIR",
    help="The campaign; it can also stand last. Default: $PITBOOK_CAMPAIGN, then this folder.",
)
@click.version_option(package_name="pitbook")
@click.pass_context
def pitbook(ctx: click.Context, campaign: Path) -> None:
    """A game master's ledger: play rounds, reprint any gazette, and ask SQL about it all.

    New here? Try `pitbook demo`. A round is written 2/3: race 3 of year 2. In a table game, give
    a match like m1, or an action's number. `pitbook COMMAND --help` has more examples.
    """
    ctx.obj = campaign


for _commands in _GROUPS.values():
    for _command in _commands:
        pitbook.add_command(_command)


def main() -> None:
    # Reading a log makes a great many objects, and next to no garbage.
    gc.set_threshold(200_000)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python has None for a stream that was closed before it started.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    # A gazette is the same bytes on every system, whatever its code page and line ends.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        pitbook(prog_name="pitbook")
    except OSError as error:
        # From --help or --version, which are printed before any command runs.
        sys.exit(f"Error: {error.strerror}")
    finally:
        _drop_unwritable_output()
        # Python's last search for garbage, as it exits, takes a tenth of a short command's time.
        gc.freeze()


def _drop_unwritable_output() -> None:
    """Python would try again as it exits, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
