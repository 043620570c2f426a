"""The closing formulas and signatures that end a sheet in a letter."""

import re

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
