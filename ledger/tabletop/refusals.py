"""Words why an action was refused, for the table or as a fault of a file."""

from collections.abc import Callable

from events.errors import FileFault, IllegalActionError, PitbookError
from ledger.files.faults import Place, UnreadableError
from ledger.tabletop.usage import Verb
from projections.core.sentences import refusal
from projections.core.wording import Wording


def why_refused(error: UnreadableError | PitbookError, verb: Verb | None, say: Wording) -> str:
    """Words an error of a typed line. If the line was not understood, its verb's usage follows."""
    if isinstance(error, IllegalActionError):
        return refusal(error, say)
    if isinstance(error, PitbookError):
        return str(error)
    sentences = [say(f"illegal.{error.reason}", **error.details)]
    if verb:
        sentences.append(say("illegal.usage", usage=verb.usage, example=verb.example))
    return "\n".join(sentences)


def fault_worded_by(word_cause: Callable[[Wording], str], where: Place, say: Wording) -> FileFault:
    """Returns a fault whose cause has several sentences, in each language that `say` has."""
    translations = {lang: word_cause(type(say)(lang)) for lang in say.languages}
    cause = translations[say.lang]
    return FileFault(where.file, where.line, where.key, cause, where.sheet, translations)
