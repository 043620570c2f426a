"""Words why an action was refused."""

from events.errors import IllegalActionError, PitbookError
from ledger.files.faults import UnreadableError
from ledger.tabletop.usage import Verb
from projections.core.sentences import refusal
from projections.core.wording import Wording


def why_refused(error: UnreadableError | PitbookError, verb: Verb | None, say: Wording) -> str:
    """Returns the reason why a typed line was refused, in words.

    If the line was not understood but its `verb` is known, that verb's usage follows.
    """
    if isinstance(error, IllegalActionError):
        return refusal(error, say)
    if isinstance(error, PitbookError):
        return error.message_in(say.lang)
    sentences = [say(f"illegal.{error.reason}", **error.details)]
    if verb:
        sentences.append(say("illegal.usage", usage=verb.usage, example=verb.example))
    return "\n".join(sentences)
