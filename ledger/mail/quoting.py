"""Where a reply begins to repeat earlier mail."""

import re
from collections.abc import Sequence

_EARLIER_MAIL = re.compile(
    r"-{2,} ?(?:urspr\S+ nachricht|original[ -]?(?:message|nachricht)) ?-{2,}", re.IGNORECASE
)
# "On Monday, 7 December, Max wrote:", in any order of words, or just its wrapped end.
_ATTRIBUTION = re.compile(
    r"(?:wrote|schrieb) ?:|(?=.*[0-9@]).*\b(?:wrote|schrieb)\b.*:", re.IGNORECASE
)
_FROM = re.compile(r"\**(?:von|from):", re.IGNORECASE)
_MAIL_HEADER = re.compile(r"\**(?:gesendet|sent|datum|date|betreff|subject|an|to):", re.IGNORECASE)


def start_of_earlier_mail(lines: Sequence[str]) -> int:
    """The index from which a reply repeats earlier mail without `>` marks, as Outlook's do."""
    filled = [(index, line.strip()) for index, line in enumerate(lines) if line.strip()]
    at_top = True
    for position, (index, line) in enumerate(filled):
        following = filled[position + 1][1] if position + 1 < len(filled) else ""
        if _EARLIER_MAIL.search(line[:500]):
            return index
        # At the very top, these are the headers of the mail itself, saved as text.
        at_top = at_top and bool(_FROM.match(line) or _MAIL_HEADER.match(line))
        if not at_top and _FROM.match(line) and _MAIL_HEADER.match(following):
            return index
        if len(line) < 500 and _ATTRIBUTION.fullmatch(line) and not following.startswith(">"):
            return index
    return len(lines)
