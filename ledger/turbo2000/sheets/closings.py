"""The closing formulas that end a sheet in a letter."""

import re

_FAREWELLS = (
    r"(?:(?:mit )?(?:viele|liebe|beste|herzliche|sch(?:\xf6|oe)ne|freundliche|sportliche)[nr]? )?"
    r"gr(?:u|\xfc|ue)(?:\xdf|ss)(?:en?)?|mfg|lg|vg|tsch(?:\xfc|ue)ss?|bis (?:bald|dann)"
    r"|(?:(?:best|kind|warm) )?regards|best wishes|all the best|cheers|sincerely|yours"
    r"|(?:danke|thanks|thank you|ciao)(?=[,!.]| und | and |\Z)"
)
_FOOTERS = r"sent from my|von meinem \S+ gesendet"
_FOOTER = re.compile(rf"-- ?\Z|(?:{_FOOTERS})\b", re.IGNORECASE)
# A word of its own, and not the start of a mail address or of a part's name.
_FAREWELL = re.compile(rf"(?:{_FAREWELLS})(?:[,!.]*(?: |\Z)|,)", re.IGNORECASE)
_SMILEY = re.compile(r"[:;]-?[)D]")
_MOST_WORDS_AFTER_FAREWELL = 6

STARTS_LIKE_CLOSING = re.compile(rf"-- ?\Z|(?:{_FAREWELLS}|{_FOOTERS})(?![\w-])", re.IGNORECASE)
CLOSING_WITHIN_LINE = re.compile(
    rf"(?:\A|(?<=[0-9*])) (?:-- |(?:{_FAREWELLS}|{_FOOTERS})(?![\w-])(?! an | to ))", re.IGNORECASE
)


def is_closing(line: str) -> bool:
    """Whether the line is a closing and no more: a farewell with a name or a few kind words."""
    if _FOOTER.match(line):
        return True
    if not _FAREWELL.match(line):
        return False
    rest = _SMILEY.sub("", after_farewell(line))
    return len(rest.split()) <= _MOST_WORDS_AFTER_FAREWELL and not re.search("[0-9:]", rest)


def after_farewell(line: str) -> str:
    """The line without the farewell that it begins with. Nothing is left of a program's footer."""
    if _FOOTER.match(line):
        return ""
    farewell = _FAREWELL.match(line)
    return line[farewell.end() :].strip() if farewell else line
