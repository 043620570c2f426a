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
from projections.hosting.wording import host_wording
from projections.turbo2000.wording import remark_in_words


class RejectedOrdersError(FaultyFileError):
    """The rules have rejected orders on the game master's sheet."""

    def in_words(self, fault: FileFault, say: Wording) -> str:
        """Words a fault without its TOML key, if it has a line number.

        The rules reject whole tables, so the line is enough to point to one.
        """
        return fault_in_words(replace(fault, key=()) if fault.line else fault, say)


def require_accepted(events: Sequence[Event], sheet: GivenFile, say: Wording) -> None:
    """Raises if a round's events reject any line of the game master's sheet."""
    rejections = [event for event in events if type(event) is LineRejected and event.team is None]
    if not rejections:
        return
    toml = TomlFile(sheet)
    faults = []
    for rejection in rejections:
        # A sheet that was given as keys has no lines that the game master could look at.
        line = None if isinstance(sheet, GivenKeys) else rejection.line
        place = Place(sheet.name, line, toml.key_on_line(rejection.line))
        faults.append(fault_worded_by(partial(_cause, rejection), place, say))
    raise RejectedOrdersError(faults, say, "post.round.not_played")


def _cause(rejection: LineRejected, say: Wording) -> str:
    # The rules' own sentence names two keys, which a form does not show.
    if rejection.reason == "rules_clash":
        clash = host_wording(say.lang)(f"master.clash.{rejection.args['low']}")
        return f"{clash} ({rejection.rule})"
    return f"{remark_in_words(rejection, say)} ({rejection.rule})"
