"""What the rules reject on the game master's sheet. He is there to mend it, so the round stops."""

from collections.abc import Sequence

from events.base import Event
from events.errors import FileFault
from events.turbo2000.remarks import LineRejected
from ledger.files.faults import FaultyFileError
from ledger.files.given import GivenFile, GivenKeys
from projections.core.wording import Wording
from projections.turbo2000.wording import remark_in_words


def require_accepted(events: Sequence[Event], sheet: GivenFile, say: Wording) -> None:
    """Raises if a round's events reject any line of the game master's sheet."""
    rejections = [event for event in events if type(event) is LineRejected and event.team is None]
    if rejections:
        faults = [_fault(rejection, sheet, say) for rejection in rejections]
        raise FaultyFileError(faults, say, say("post.round.not_played"))


def _fault(rejection: LineRejected, sheet: GivenFile, say: Wording) -> FileFault:
    causes = {
        lang: f"{remark_in_words(rejection, type(say)(lang))} ({rejection.rule})"
        for lang in say.languages
    }
    line = None if isinstance(sheet, GivenKeys) else rejection.line
    return FileFault(sheet.name, line, (), causes[say.lang], translations=causes)
