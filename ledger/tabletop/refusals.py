"""Words why an action was refused."""

from events.errors import IllegalActionError, PitbookError
from ledger.files.faults import UnreadableError
from ledger.tabletop.terms import NoSuchChoiceError
from ledger.tabletop.translated_usage import example_in, usage_in, usage_part_in
from ledger.tabletop.usage import Verb
from projections.core.sentences import refusal
from projections.core.wording import Wording
from projections.tabletop.wording import table_wording


def why_refused(error: UnreadableError | PitbookError, verb: Verb | None, say: Wording) -> str:
    """Returns the reason why a typed line was refused, in words.

    If the line was not understood but its `verb` is known, that verb's usage follows.
    """
    if isinstance(error, IllegalActionError):
        return refusal(error, say)
    if isinstance(error, PitbookError):
        return error.message_in(say.lang)
    sentences = [say(f"illegal.{error.reason}", **_details_in_words(error, say))]
    if verb:
        sentences.append(
            say("illegal.usage", usage=usage_in(verb, say), example=example_in(verb, say))
        )
    return "\n".join(sentences)


def _details_in_words(error: UnreadableError, say: Wording) -> dict[str, object]:
    """Returns an error's details, with its field and its choices in the wording's language."""
    details: dict[str, object] = dict(error.details)
    if "what" in details:
        details["what"] = usage_part_in(str(details["what"]), say)
    if isinstance(error, NoSuchChoiceError):
        details["names"] = [table_wording(say).choice(error.field, code) for code in error.codes]
    return details
