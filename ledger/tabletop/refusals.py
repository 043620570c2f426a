"""Words why an action was refused, for the table or as a fault of a file."""

from collections.abc import Callable

from events.errors import FileFault
from ledger.files.faults import Place
from projections.core.wording import Wording


def fault_worded_by(word_cause: Callable[[Wording], str], where: Place, say: Wording) -> FileFault:
    """Returns a fault whose cause has several sentences, in each language that `say` has."""
    translations = {lang: word_cause(type(say)(lang)) for lang in say.languages}
    cause = translations[say.lang]
    return FileFault(where.file, where.line, where.key, cause, where.sheet, translations)
