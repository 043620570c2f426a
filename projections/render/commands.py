"""Commands in advice, set so that they work when they are pasted into a terminal."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from projections.render import layout

_COMMAND = re.compile(r"(`pitbook [^`\n]+`[.,:;)]?)")
# In backticks, or as the rest of an indented line.
_ADVISED = re.compile(r"(?m)(?<=`)pitbook [^`\n]+(?=`)|(?:(?<=  )|(?<=: ))pitbook [^`\n]+$")
# These name a campaign themselves, or are only spoken of and lack their arguments.
_NEEDS_NO_FOLDER = re.compile(
    r"pitbook (?:-C|init|restore|demo|command)\b|pitbook (?:submit|resolve|backup|announce)\Z"
)


def shell_word(text: str) -> str:
    """One argument. Double quotes work in the shells of every system, so they come first."""
    is_windows = os.name == "nt"
    if re.fullmatch(r"[\w./:@+=\\-]+" if is_windows else r"[\w./:@+=-]+", text):
        return text
    if is_windows or not re.search(r'["$`\\!]', text):
        return f'"{text}"'
    return shlex.quote(text)


def for_campaign(text: str, folder: Path) -> str:
    """Names the campaign's folder in each command, so that it works from any other."""

    def completed(command: re.Match[str]) -> str:
        if _NEEDS_NO_FOLDER.match(command[0]):
            return command[0]
        return f"{command[0]} -C {shell_word(str(folder))}"

    return _ADVISED.sub(completed, text)


def advice(texts: Iterable[str], indent: str = "  ", hanging: str = "  ") -> list[str]:
    """Wraps sentences, and gives a command a line of its own rather than break it."""
    lines: list[str] = []
    for text in texts:
        start = len(lines)
        for place, piece in enumerate(_COMMAND.split(text)):
            is_command = place % 2 == 1
            for word in [piece] if is_command else piece.split():
                if len(lines) == start:
                    lines.append(f"{indent}{word}")
                elif len(lines[-1]) + 1 + len(word) > layout.WIDTH:
                    lines.append(f"{indent}{hanging}{word}")
                else:
                    lines[-1] += f" {word}"
    return lines
