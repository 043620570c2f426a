"""What surrounds a sheet in a letter: closing formulas, signatures and quoted earlier mail."""

import re
from collections.abc import Sequence

_FAREWELLS = (
    r"(?:(?:mit )?(?:viele|liebe|beste|herzliche|sch(?:\xf6|oe)ne|freundliche|sportliche)[nr]? )?"
    r"gr(?:u|\xfc|ue)(?:\xdf|ss)(?:en?)?|mfg|lg|vg|tsch(?:\xfc|ue)ss?|bis (?:bald|dann)"
    r"|(?:(?:best|kind|warm) )?regards|best wishes|all the best|cheers|sincerely|yours"
    r"|(?:danke|thanks|thank you|ciao)(?=[,!.]| und | and |\Z)"
    r"|sent from my|von meinem \S+ gesendet"
)
CLOSING_LINE = re.compile(rf"-- ?\Z|(?:{_FAREWELLS})(?![\w-])", re.IGNORECASE)
CLOSING_WITHIN_LINE = re.compile(
    rf"(?:\A|(?<=[0-9*])) (?:-- |(?:{_FAREWELLS})(?![\w-])(?! an | to ))", re.IGNORECASE
)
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
