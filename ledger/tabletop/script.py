"""Reads a script, which is a file with an action on each line, and words its faults."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from events.errors import FileFault, PitbookError
from ledger.files.faults import (
    FaultyFileError,
    Place,
    RefusalError,
    UnreadableError,
    fault_at,
    fault_worded_by,
)
from ledger.files.given import GivenFile
from ledger.files.text import read_text
from ledger.tabletop.grammar import Grammar, clean
from ledger.tabletop.refusals import why_refused
from projections.core.wording import Wording
from projections.tabletop.state import T

MAX_SCRIPT_LINES = 5000
_SHOW_OR_HELP = re.compile(r"show|help( \S+)?")


class ScriptLine(NamedTuple):
    where: Place
    text: str


def read_script(file: GivenFile, say: Wording) -> list[ScriptLine]:
    """Returns a script's lines that are to be played, without their comments.

    It stops at `quit`, and skips `show` and `help`. A script that is empty or too long is refused.
    """
    try:
        typed_lines = read_text(file).split("\n")
    except RefusalError as error:
        raise FaultyFileError([error.fault(say)], say) from error
    lines = []
    for number, typed in enumerate(typed_lines, 1):
        if text := clean(typed):
            lines.append(ScriptLine(Place(file.name, number), text))
    if not 0 < len(lines) <= MAX_SCRIPT_LINES:
        counts = {"count": len(lines), "limit": MAX_SCRIPT_LINES}
        raise FaultyFileError([fault_at(Place(file.name), say, "view.script_size", **counts)], say)
    lines_to_play = []
    for line in lines:
        if line.text.lower() == "quit":
            break
        if not _SHOW_OR_HELP.fullmatch(line.text.lower()):
            lines_to_play.append(line)
    return lines_to_play


def script_refusal(
    error: UnreadableError | PitbookError,
    unplayed: Sequence[ScriptLine],
    grammar: Grammar[T],
    state: T,
    say: Wording,
) -> FaultyFileError:
    """Returns the error that refuses a script. `error` is about the first of the `unplayed` lines.

    The later lines cannot be played without that one, so only their form is checked. Their faults
    are listed too.
    """

    def fault_of(line: ScriptLine, cause: UnreadableError | PitbookError) -> FileFault:
        verb = grammar.verb_of(line.text, state)
        return fault_worded_by(partial(why_refused, cause, verb), line.where, say)

    refused_line, *later_lines = unplayed
    faults = [fault_of(refused_line, error)]
    for line in later_lines:
        if line.text.lower() == "undo":
            continue
        try:
            grammar.require_sound_form(line.text, state)
        except UnreadableError as later_error:
            faults.append(fault_of(line, later_error))
    return FaultyFileError(faults, say, "view.script_refused", count=len(faults))
