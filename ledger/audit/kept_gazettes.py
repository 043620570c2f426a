"""Compares the log with a gazette that a player has kept.

The seals alone cannot show that nobody has rewritten the whole log. A kept gazette can.
"""

import json
import re
from typing import Any, NamedTuple

from ledger.audit.comparison import Comparison
from ledger.audit.examination import Examination
from ledger.audit.gazette_forms import without_site_additions
from ledger.audit.inexact_copies import Medium
from ledger.audit.kept_text import as_seen
from ledger.core.history import History
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.files.text import as_saved
from ledger.mail.submission import looks_like_mail
from projections.core.archive import Archive
from projections.core.fold import S
from projections.render.page_words import SavedPage

# A gazette's ruled line, as it stands in a mail that has not been decoded.
_ENCODED_RULED_LINE = re.compile(r"(?m)^(?:=3D){10}")
_START_OF_HTML = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


class _Part(NamedTuple):
    """The text of a file, or of one part of a mail."""

    text: str
    is_html: bool


def compare_seal(history: History[S], archive: Archive[S], seal: str) -> Comparison:
    """Compares the log with a seal that a player has typed."""
    examination = Examination(history, archive, archive.say("audit.typed_seal"))
    examination.examine_seal(seal)
    return examination.comparison()


def compare_gazette(
    history: History[S], archive: Archive[S], file: GivenFile, shown_name: str | None = None
) -> Comparison:
    """Compares the log with a gazette that was kept as text, as JSON, as a page or as a mail.

    The sentences call the file `shown_name`, if that is given.
    """
    name = shown_name or file.name
    parts = _parts_of(file)
    if any(_ENCODED_RULED_LINE.search(part.text) for part in parts):
        raise archive.say.refusal("audit.against.encoded", file=name)
    examination = Examination(history, archive, name)
    data = _as_json_gazette(parts[0].text) if len(parts) == 1 else None
    if data:
        examination.examine_json(data["proof"]["seal"], data, parts[0].text)
    else:
        text = "\n".join(_words_of(history, part) for part in parts)
        examination.examine_text(text, _medium_of(file, parts))
    return examination.comparison()


def is_mail(file: GivenFile) -> bool:
    """Tells whether a file has the form of a mail. A page that is saved as MHTML has it too."""
    return file.name.lower().endswith(".eml") or looks_like_mail(file.data)


def _parts_of(file: GivenFile) -> list[_Part]:
    """Returns the texts in a file: one for each part of a mail, or else just one."""
    data = file.within(MAX_FILE_BYTES)
    if is_mail(file):
        from ledger.mail.reading import read_mail

        mail = read_mail(data, file.name, converts_html=False)
        return [_Part(text, is_html) for text, is_html in mail.parts]
    text = as_saved(data, file.name)
    has_html_name = file.name.lower().endswith((".html", ".htm"))
    return [_Part(text, has_html_name or bool(_START_OF_HTML.match(text)))]


def _medium_of(file: GivenFile, parts: list[_Part]) -> Medium:
    """Says whether a file is plain text, a web page, or an HTML mail that quotes another."""
    html_texts = [part.text for part in parts if part.is_html]
    if not html_texts:
        return "text"
    if is_mail(file) and any("<blockquote" in text.lower() for text in html_texts):
        return "html_reply"
    return "page"


def _words_of(history: History[S], part: _Part) -> str:
    """Returns what a reader sees of a part, without a site's menu and notices."""
    if not part.is_html:
        return as_seen(part.text)
    page = SavedPage(part.text)
    return without_site_additions(history, page.text, page.signposts)


def _as_json_gazette(text: str) -> dict[str, Any] | None:
    """Returns the text's data if it is JSON with a seal, and otherwise None."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    match data:
        case {"proof": {"seal": str(seal)}} if seal:
            return dict(data)
    return None
