"""The keywords of a sheet, in German and English, and how they are found in a line."""

import re

# What people put around a keyword to make it stand out.
ORNAMENT = " *=_-~+.|[]()\u2022\xb7\u25aa\u25e6\u2013"

# By the key of the field that they begin.
_SPELLINGS = {
    "player": "spieler(?:in)?|player",
    "address": "add?resse|address|anschrift",
    "team": "rennstall|team",
    "round": "rennen|runde|race|round",
    "scrap": "elimination|scrap",
    "build": "bau|build",
    "develop": "entwicklung|develop(?:ment)?",
    "deal": "gesch(?:ae|[\xe4a\ufffd?])fte?|deals?",
    "contact": "kontakte?|contacts?",
    "press": "presse|press",
    "standing": "dauerauftrag|standing order",
    "bid": "vertrag|contract",
    "training": "training",
    "W": "w|wagen|chassis",
    "M": "m|motor|engine",
    "R": "r|reifen|t[yi]res",
    "F": "f|fahrer|driver",
    "performance": "leistungspunkte|performance(?: points)?",
    "qualifying": "qualifi[kc]ation|qualifying",
    "section": "(?:(?:renn)?abschnitt|section) ?(?P<number>[0-9]{1,2})",
}
_NAMED_SPELLINGS = "|".join(f"(?P<{key}>{words})" for key, words in _SPELLINGS.items())
_WITH_COLON = rf"(?:{_NAMED_SPELLINGS})\** ?:"
# A heading needs no colon.
_HEADING = (
    r"(?:(?P<order_sheet>zugabgabeblatt|order ?sheet)"
    r"|(?P<entry_sheet>rennmeldeblatt|entry ?sheet)"
    r"|(?P<addendum>nachtrag|addendum))"
    r"(?![\w-])\**:?"
)
# A password is kept out of the log even where its colon is forgotten, as in "password is secret".
_PASSWORD = (
    r"(?:(?P<new_password>neues (?:kenn|pass)wort|new password)"
    r"|(?P<password>kennwort|passwor[td]|pw(?= ?:)))(?![\w-])"
    r"(?: (?:ist?|lautet)(?![\w-]))?\** ?[:=]?"
)
# It begins a word, or follows an asterisk. A match's `lastgroup` is the key of its field.
KEYWORD = re.compile(rf"(?<![^\s*])(?:{_HEADING}|{_PASSWORD}|{_WITH_COLON})", re.IGNORECASE)


def has_keyword(line: str) -> bool:
    """Tells whether a keyword in capitals stands anywhere in the line.

    A keyword of one letter, such as `W:`, does not count.
    """
    return any(keyword[0].isupper() and len(keyword[0]) > 2 for keyword in KEYWORD.finditer(line))


def begins_with_keyword(line: str) -> bool:
    return bool(KEYWORD.match(line.lstrip(ORNAMENT)))
