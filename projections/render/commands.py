"""Sets the commands in a piece of advice so that they work when pasted into a terminal."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from projections.render import layout

# A command with its backticks, and with any punctuation that follows.
_QUOTED_COMMAND = re.compile(r"(`pitbook [^`\n]+`[.,:;)]?)")
_COMMAND = re.compile(
    r"""
    (?<=`) pitbook[ ][^`\n]+ (?=`)  # between backticks
    | (?: (?<=[ ][ ]) | (?<=:[ ]) ) pitbook[ ][^`\n]+ $  # or from an indent or colon to the end
    """,
    re.VERBOSE | re.MULTILINE,
)
_NAMES_A_CAMPAIGN = re.compile(r"pitbook (?:-C|init|restore|demo|command)\b")
# Without their arguments, these are only being spoken of.
_LACKS_ITS_ARGUMENTS = re.compile(r"pitbook (?:submit|resolve|backup|announce)\Z")

_SAFE_WORD = re.compile(r"[\w./:@+=-]+")
_SAFE_WORD_ON_WINDOWS = re.compile(r"[\w./:@+=\\-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def shell_word(text: str) -> str:
    """Returns the text as one argument of a command, quoted if need be.

    Double quotes work in the shells of every system, so they are preferred.
    """
    if os.name == "nt":
        return text if _SAFE_WORD_ON_WINDOWS.fullmatch(text) else f'"{text}"'
    if _SAFE_WORD.fullmatch(text):
        return text
    if _SPECIAL_IN_DOUBLE_QUOTES.search(text):
        return shlex.quote(text)
    return f'"{text}"'


def for_campaign(text: str, folder: Path) -> str:
    """Adds `-C folder` to the `pitbook` commands in a text, so that they work from any folder.

    It leaves alone a command that takes no `-C` or has one, and one that is only mentioned by name.
    """

    def with_folder(match: re.Match[str]) -> str:
        command = match[0]
        if _NAMES_A_CAMPAIGN.match(command) or _LACKS_ITS_ARGUMENTS.match(command):
            return command
        return f"{command} -C {shell_word(str(folder))}"

    return _COMMAND.sub(with_folder, text)


def advice(texts: Iterable[str], indent: str = "  ", hanging: str = "  ") -> list[str]:
    """Wraps each text into lines, and never breaks a command that is in backticks.

    Every line starts with `indent`. All but the first line of a text have `hanging` after that.
    """
    lines: list[str] = []
    for text in texts:
        for number, word in enumerate(_words_and_commands(text)):
            if number == 0:
                lines.append(f"{indent}{word}")
            elif len(f"{lines[-1]} {word}") > layout.WIDTH:
                lines.append(f"{indent}{hanging}{word}")
            else:
                lines[-1] += f" {word}"
    return lines


def _words_and_commands(text: str) -> list[str]:
    """Splits a text into words. A command in backticks counts as one."""
    words = []
    for number, piece in enumerate(_QUOTED_COMMAND.split(text)):
        # `split` alternates between other text and a command.
        if number % 2 == 1:
            words.append(piece)
        else:
            words += piece.split()
    return words
