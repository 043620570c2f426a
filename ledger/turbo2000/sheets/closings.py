"""Recognises a closing, which ends a sheet in a mail: a farewell, a footer, or the line `-- `."""

import re

_FAREWELLS = (
    r"(?:(?:mit )?(?:viele|liebe|beste|herzliche|sch(?:\xf6|oe)ne|freundliche|sportliche)[nr]? )?"
    r"gr(?:u|\xfc|ue)(?:\xdf|ss)(?:en?)?|mfg|lg|vg|tsch(?:\xfc|ue)ss?|bis (?:bald|dann)"
    r"|(?:(?:best|kind|warm) )?regards|best wishes|all the best|cheers|sincerely|yours"
    # These also begin ordinary sentences, so they count only before a stop, an "and" or the end.
    r"|(?:danke|thanks|thank you|ciao)(?=[,!.]| und | and |\Z)"
)
# signatures.py knows more footers, on purpose. There, a footer is only kept out of the gazette.
# Here it ends a sheet, and the audit reads old mail with this list, so it must not grow.
_FOOTERS = r"sent from my|von meinem \S+ gesendet"
_FOOTER = re.compile(rf"-- ?\Z|(?:{_FOOTERS})\b", re.IGNORECASE)
# A word of its own, and not the start of a mail address or of a part's name.
_FAREWELL = re.compile(rf"(?:{_FAREWELLS})(?:[,!.]*(?: |\Z)|,)", re.IGNORECASE)
_SMILEY = re.compile(r"[:;]-?[)D]")
_MOST_WORDS_AFTER_FAREWELL = 6

# The first releases took every line that starts so for a closing.
STARTS_LIKE_CLOSING = re.compile(rf"-- ?\Z|(?:{_FAREWELLS}|{_FOOTERS})(?![\w-])", re.IGNORECASE)
# A closing right after a keyword, a figure or an asterisk. "Ciao an Lotus" begins a deal instead.
CLOSING_WITHIN_LINE = re.compile(
    rf"(?:\A|(?<=[0-9*])) (?:-- |(?:{_FAREWELLS}|{_FOOTERS})(?![\w-])(?! an | to ))", re.IGNORECASE
)


def is_closing(line: str) -> bool:
    """Tells whether the line only closes a mail, as "Best regards" or "Sent from my phone" does.

    A few words may follow a farewell, such as a name. A figure or a colon may not, since the line
    could then hold an order.
    """
    if _FOOTER.match(line):
        return True
    if not _FAREWELL.match(line):
        return False
    rest = _SMILEY.sub("", after_farewell(line))
    return len(rest.split()) <= _MOST_WORDS_AFTER_FAREWELL and not re.search("[0-9:]", rest)


def after_farewell(line: str) -> str:
    """Returns the line without a farewell like "Best regards" at its start.

    For a footer like "Sent from my phone", it returns "".
    """
    if _FOOTER.match(line):
        return ""
    farewell = _FAREWELL.match(line)
    return line[farewell.end() :].strip() if farewell else line
