"""What the rules reject on the game master's sheet. He is there to mend it, so the round stops."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from events.base import Event
from events.errors import FileFault
from events.turbo2000.remarks import LineRejected
from ledger.files.faults import FaultyFileError, Place, fault_in_words, fault_worded_by
from ledger.files.given import GivenFile, GivenKeys
from ledger.files.toml_file import TomlFile
from projections.core.wording import Wording
from projections.turbo2000.wording import remark_in_words


class RejectedOrdersError(FaultyFileError):
    """The rules reject whole tables, so a line is all that the message needs to point to one."""

    def in_words(self, fault: FileFault, say: Wording) -> str:
        return fault_in_words(replace(fault, key=()) if fault.line else fault, say)


def require_accepted(events: Sequence[Event], sheet: GivenFile, say: Wording) -> None:
    """Raises if a round's events reject any line of the game master's sheet."""
    rejections = [event for event in events if type(event) is LineRejected and event.team is None]
    if not rejections:
        return
    toml = TomlFile(sheet)
    faults = []
    for rejection in rejections:
        line = None if isinstance(sheet, GivenKeys) else rejection.line
        place = Place(sheet.name, line, toml.key_on_line(rejection.line))
        faults.append(fault_worded_by(partial(_cause, rejection), place, say))
    raise RejectedOrdersError(faults, say, say("post.round.not_played"))


def _cause(rejection: LineRejected, say: Wording) -> str:
    return f"{remark_in_words(rejection, say)} ({rejection.rule})"
