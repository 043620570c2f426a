"""Decides whether a copy that is not its gazette, letter for letter, is proof of a change."""

from typing import Literal, NamedTuple

from ledger.audit.gazette_forms import GazetteForms
from ledger.audit.kept_text import Difference, GazetteText, letters_of
from ledger.core.play_ref import PlayRef
from projections.core.fold import S

# Where a text comes from. In a reply in HTML, the player's words cannot be told from his quotes.
Medium = Literal["text", "page", "html_reply"]


class Mismatch(NamedTuple):
    """Where a copy first differs from the gazette of the play `ref`."""

    ref: PlayRef
    difference: Difference
    # Whether neither saving, mailing nor shortening can explain the copy.
    is_proof: bool


def mismatch(copy: str, gazettes: list[GazetteForms[S]], medium: Medium) -> Mismatch | None:
    """Returns where a copy first differs from the gazette that is most like it.

    Only gazettes whose heading the copy has are compared. If there is none, it returns None.
    """
    candidates: dict[GazetteText, PlayRef] = {}
    for gazette in gazettes:
        # A plain text is never compared with the gazette's web page. Text that was copied from
        # that page includes the labels of its charts, which would look like changes.
        forms = gazette.all() if medium == "page" else [gazette.text]
        for form in forms:
            if form.has_heading_in(copy):
                candidates[form] = gazette.ref
    if not candidates:
        return None
    nearest = max(candidates, key=lambda form: form.count_lines_in(copy))
    # Nobody takes a short excerpt for the gazette, and its other lines may be the player's notes.
    is_excerpt = 2 * len(letters_of(copy)) < len(nearest.letters)
    # In a reply in HTML, a line that the gazette lacks may be the player's own remark.
    could_be_proof = medium != "html_reply" and not is_excerpt
    is_proof = could_be_proof and all(form.is_changed_in(copy) for form in candidates)
    return Mismatch(candidates[nearest], nearest.first_difference(copy), is_proof)


def has_lines_dropped(copy: str, gazettes: list[GazetteForms[S]], medium: Medium) -> bool:
    """Tells whether a text that runs from a gazette's heading to its seal silently lacks lines."""
    if medium != "text":
        return False
    nearest = max(gazettes, key=lambda gazette: gazette.text.count_lines_in(copy))
    return nearest.text.has_lines_dropped_in(copy)
