"""Holds the log to a gazette that a player has kept, which a chain of seals cannot do by itself."""

import json
import re
from contextlib import suppress

from events.errors import PitbookError
from ledger.audit.examination import Comparison, Examination
from ledger.audit.gazette_forms import gazette_on_page
from ledger.audit.kept_text import visible
from ledger.core.history import History
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.files.text import as_saved
from ledger.mail.submission import looks_like_mail
from projections.core.archive import Archive
from projections.core.fold import S
from projections.render.page_words import SavedPage

# A gazette's ruled line, as it stands in a mail that has not been decoded.
_QUOTED_PRINTABLE = re.compile(r"(?m)^(?:=3D){10}")
_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


def compare_seal(history: History[S], archive: Archive[S], seal: str) -> Comparison:
    examination = Examination(history, archive, archive.say("audit.typed_seal"))
    examination.of_bare_seal(seal)
    return examination.comparison()


def compare_gazette(
    history: History[S], archive: Archive[S], kept: GivenFile, name: str = ""
) -> Comparison:
    """`name` is what to call the file, if not by its own."""
    examination = Examination(history, archive, name or kept.name)
    parts = _parts_of(kept)
    if any(_QUOTED_PRINTABLE.search(text) for text, _ in parts):
        raise PitbookError(archive.say("audit.against.encoded", file=name or kept.name))
    match [_as_json(text) for text, _ in parts]:
        case [dict({"proof": {"seal": str(seal)}}) as data] if seal:
            examination.of_json(seal, data, parts[0][0])
        case _:
            text = "\n".join(_shown(history, *part) for part in parts)
            examination.of_text(text, is_page=any(is_page for _, is_page in parts))
    return examination.comparison()


def compare_text(
    history: History[S], archive: Archive[S], name: str, text: str, *, is_page: bool
) -> Comparison:
    """`text` is what a reader sees of a file."""
    examination = Examination(history, archive, name)
    examination.of_text(text, is_page=is_page)
    return examination.comparison()


def is_mail(file: GivenFile) -> bool:
    """A page that a phone has saved, as MHTML, has the form of a mail too."""
    return file.name.lower().endswith(".eml") or looks_like_mail(file.data)


def _parts_of(file: GivenFile) -> list[tuple[str, bool]]:
    """Each text, and whether it would be shown as HTML."""
    data, name = file.within(MAX_FILE_BYTES), file.name.lower()
    if is_mail(file):
        from ledger.mail.reading import read_mail

        return read_mail(data, file.name, converts_html=False).parts
    text = as_saved(data, file.name)
    return [(text, name.endswith((".html", ".htm")) or bool(_PAGE.match(text)))]


def _shown(history: History[S], text: str, is_page: bool) -> str:
    if not is_page:
        return visible(text)
    page = SavedPage(text)
    return gazette_on_page(history, page.text, page.signposts)


def _as_json(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None
