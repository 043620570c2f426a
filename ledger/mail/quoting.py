"""Finds the lines of a reply that quote earlier mail.

A quoted line either is marked with `>`, or stands below an announcement. That is a header
("From: ... Sent: ..."), an attribution ("On 7 Dec, Nora wrote:"), or a title such as
"--- Original message ---".

Mail programs announce a quote in every language, so an announcement is known by its shape: by the
sender, date and time that it is made of. Words only tip a case that has too little of those.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ledger.mail.quote_attributions import attribution_length, attribution_names_sender
from ledger.mail.quote_headers import (
    has_many_labels,
    header_at_start,
    header_length,
    header_names_sender,
    starts_with_label,
)

# ">", or initials before it, as in "NB> ".
_QUOTE_MARK = re.compile(r"\s*(?:>|[^\W\d]\w{0,9}> )")
# Between dashes, a title with the word for "original" in one of many languages.
_ORIGINAL_MESSAGE = re.compile(
    r"(?i)-- ?(?:\w+ (?:d')?)?"
    r"(?:orig|urspr|oprind|opprinn|oorspr|alkuper|p\u016fvod|oryg|eredeti"
    r"|\u0438\u0441\u0445\u043e\u0434)"
    r"[\w -]{2,30}?--"
)
_CHARACTERS_SEARCHED_FOR_TITLE = 500
_LONGEST_ANNOUNCING_LINE = 400
_MOST_ANNOUNCING_LINES = 12


class _Line(NamedTuple):
    """A line that is not empty."""

    # Its index among all the lines, the empty ones too.
    place: int
    text: str
    is_marked: bool
    # Whether it can be part of a header or an attribution.
    can_announce: bool


def quoted_lines(
    lines: Sequence[str],
    is_content: Callable[[str], bool],
    *,
    in_mail: bool,
    needs_sender: bool = True,
) -> set[int]:
    """Returns the indexes of the lines that quote earlier mail, and of those that announce them.

    An announcement is a line such as "On 7 Dec, Nora wrote:". If lines marked with `>` follow it,
    the quote ends where the marks do. Otherwise the quote reaches to the end of the text.

    A line for which `is_content` holds is never part of a header or an attribution. `in_mail` says
    that the lines are a mail's body, and not a file. Without `needs_sender`, an announcement that
    names no sender counts too, as it did in the first releases.
    """
    filled_lines = _filled_lines(lines, is_content)
    quoted = {line.place for line in filled_lines if line.is_marked}
    for start, end in _announcements(filled_lines, needs_sender):
        # A mail that was saved as text begins with its own header.
        if start == 0 and not in_mail and starts_with_label(filled_lines[0].text):
            continue
        unmarked_quote_follows = end < len(filled_lines) and not filled_lines[end].is_marked
        if unmarked_quote_follows:
            quoted.update(range(filled_lines[start].place, len(lines)))
            break
        quoted.update(line.place for line in filled_lines[start:end])
    return quoted


def _filled_lines(lines: Sequence[str], is_content: Callable[[str], bool]) -> list[_Line]:
    """Returns the lines that are not empty, and notes which may be a quote or announce one."""
    filled_lines = []
    for place, line in enumerate(lines):
        text = line.strip()
        if not text:
            continue
        is_marked = bool(_QUOTE_MARK.match(line))
        is_too_long = len(text) > _LONGEST_ANNOUNCING_LINE
        can_announce = not (is_marked or is_too_long or is_content(text))
        filled_lines.append(_Line(place, text, is_marked, can_announce))
    return filled_lines


def _announcements(lines: Sequence[_Line], needs_sender: bool) -> Iterator[tuple[int, int]]:
    """Finds each run of lines that announces a quote, such as "On 7 Dec, Nora wrote:".

    Yields the start and the end of each, as the bounds of a slice of `lines`. With `needs_sender`,
    a header or an attribution counts only if it says who wrote the quoted mail.
    """
    # A line that cannot announce is blanked, so that no header or attribution reaches across it.
    texts = [line.text if line.can_announce else "" for line in lines]
    start = 0
    while start < len(lines):
        ahead = texts[start : start + _MOST_ANNOUNCING_LINES]
        length = 0
        if lines[start].can_announce:
            length = header_length(ahead) or attribution_length(ahead)
        end = start + max(length, 1)
        if _says_original_message(lines[start]):
            is_announcement = True
        elif length and needs_sender:
            is_announcement = _names_sender(ahead[:length])
        else:
            is_announcement = length > 0
        if is_announcement:
            yield start, end
        start = end


def _says_original_message(line: _Line) -> bool:
    """Tells whether the line has a title like "--- Original message ---", and no `>` before it."""
    if line.is_marked:
        return False
    return bool(_ORIGINAL_MESSAGE.search(line.text[:_CHARACTERS_SEARCHED_FOR_TITLE]))


def _names_sender(announcement: Sequence[str]) -> bool:
    """Tells whether a header or an attribution says who wrote the quoted mail."""
    header = header_at_start(announcement)
    if len(header.lines) > 1:
        return header_names_sender(header)
    text = " ".join(announcement)
    # A header in one line is recognised only if it has a mail address, so it names its sender.
    is_header_in_one_line = has_many_labels(text)
    return is_header_in_one_line or attribution_names_sender(text)
