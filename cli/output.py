"""Writes a command's report, in the format and to the file that the user has chosen."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.console import PATH, campaign_folder, terminal_safe, warn, with_folder

if TYPE_CHECKING:
    from ledger import Report

Command = Callable[..., None]

file_option = click.option(
    "-o", "--output", "output_file", type=PATH, metavar="FILE", help="Write to a file."
)


class Output:
    """Where a report goes, and in which format. Without a file, it goes to standard output."""

    def __init__(self, format: str = "text", file: Path | None = None) -> None:
        self.format = format
        self.file = file

    def check(self, new_folder: Path | None = None) -> None:
        """Raises if the output file cannot be written, or would overwrite the campaign or an input.

        A command that changes something, or that takes long, calls this before it begins. If it
        is going to make a `new_folder`, the file may lie in that folder, or in one above it.
        """
        if self.file is None:
            return
        target = self.file.resolve()
        for name in ("log", "private"):
            if target.is_relative_to((campaign_folder() / name).resolve()):
                raise click.ClickException(
                    f"{self.file} is inside the campaign's {name}/. Write elsewhere."
                )
        if target in _input_paths():
            raise click.ClickException(f"{self.file} is also an input. Write to another file.")
        will_have_folder = new_folder and new_folder.resolve().is_relative_to(target.parent)
        if self.file.is_dir() or not (self.file.parent.is_dir() or will_have_folder):
            raise click.ClickException(
                f"Cannot write {self.file}: name a file in an existing folder."
            )

    def write(self, pieces: Iterable[str]) -> None:
        """Writes the pieces of a text as they come, without any control characters."""
        self.check()
        safe_pieces = map(terminal_safe, pieces)
        if self.file is None:
            sys.stdout.writelines(safe_pieces)
            sys.stdout.flush()
        else:
            with self.file.open("w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(safe_pieces)

    def show(self, report: "Report", what_was_done: str = "The command was carried out.") -> None:
        """Writes a report and its warnings. If it is not `ok`, the command ends with status 1.

        If the report cannot be written, the error ends with the sentence `what_was_done`. The user
        then knows whether to repeat the command.
        """
        try:
            self.write([report.json() if self.format == "json" else report.text])
        except BrokenPipeError:
            # A reader such as `head` has had enough. click ends quietly on this.
            raise
        except OSError as error:
            place = self.file if self.file else "the output"
            message = f"Cannot write {place}: {error.strerror}. {what_was_done}"
            raise click.ClickException(terminal_safe(message)) from error
        for warning in report.warnings:
            warn(warning)
        if not report.ok:
            raise click.exceptions.Exit(1)

    def show_advice(self, report: "Report") -> None:
        """Shows a report that may suggest commands, with the campaign's folder added to those.

        This is not for a gazette, whose bytes must stay as they are.
        """
        from dataclasses import replace

        self.show(replace(report, text=with_folder(report.text)))


STANDARD_OUTPUT = Output()


def print_text(text: str) -> None:
    """Writes a text to standard output. It adds no newline."""
    STANDARD_OUTPUT.write([text])


def output_options(formats: tuple[str, ...] = ("text", "json")) -> Callable[[Command], Command]:
    """Gives a command the options --format and -o, which it receives together as `output`.

    The first of the formats is the default.
    """
    format_option = click.option(
        "--format", type=click.Choice(formats), default=formats[0], show_default=True
    )

    def add_options(command: Command) -> Command:
        @format_option
        @file_option
        @wraps(command)
        def command_with_output(format: str, output_file: Path | None, **arguments: Any) -> None:
            command(output=Output(format, output_file), **arguments)

        return command_with_output

    return add_options


def _input_paths() -> list[Path]:
    """Returns all paths that the running command was given, apart from that of its output."""
    paths = []
    for name, argument in click.get_current_context().params.items():
        if name != "output_file":
            values = argument if isinstance(argument, tuple) else (argument,)
            paths += [value.resolve() for value in values if isinstance(value, Path)]
    return paths
