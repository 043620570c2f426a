"""What a player writes around his sheets, which is meant for the game master."""

import re
from collections.abc import Iterator

from ledger.files.text import one_line
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.mail_words import shortened
from ledger.turbo2000.sheets.closings import after_farewell
from ledger.turbo2000.sheets.signatures import (
    CONTACT_DETAILS,
    ends_sentence,
    is_footer,
    is_postscript,
    small_words,
)

_GREETING = re.compile(
    r"(?i)(?:hallo|hello|hi|hey|hei|moin|servus|dear|liebe[r]?|sehr geehrte[r]?"
    r"|guten \w+|good \w+)\b"
    r"(?: [\w.]+){0,3}?(?:[,!.:]|\Z)"
)
# A line of nothing but these words says only that a sheet follows. Any other word may matter.
_ANNOUNCING = re.compile(
    r"(?i)anbei|hier|hiermit|ist|sind|kommt|folgt|mein\w{0,2}|unser\w{0,2}|de[rmn]|die|das|für|zur"
    r"|im|anhang|unten|zug|züge|runde|rennen|dein\w?|eure|euer"
    r"|here|is|are|it|my|our|the|for|this|please|find|see|attached|below|as|follows?|orders?"
    r"|sheets?|move|round|race|your|first|next|erste[rn]?|nächste[rn]?"
)
# "Mit sportlichem Gruß", or any few words that end in a comma.
_SIGNING_OFF = re.compile(r"(?i)(?:\S+ ){0,3}(?:gr[u\xfc](?:\xdf|ss)\w*|regards|\S+,)")
# As in "Bitte Rückruf: 0171...". A signature has one word there, such as "Tel:".
_WORDS_BEFORE_COLON = re.compile(r"[^\W\d]+(?: [^\W\d]+)+:")
_SIGNATURE_MARK = "--"


def remarks_in(incoming: Incoming) -> str:
    """His words from the first that matter. Empty if he only greets and names his sheet."""
    lines = list(_own_lines(incoming))
    first = next((place for place, line in enumerate(lines) if _says_something(line)), len(lines))
    return shortened(one_line(" ".join(lines[first:])))


def _own_lines(incoming: Incoming) -> Iterator[str]:
    """The lines that are no orders, less the signature that a mail program adds below `--`."""
    for source, passed_over in incoming.passed_over.items():
        lines = [(line.line, line.words) for line in passed_over if line.words and not line.orders]
        lines += [
            remark
            for sheet in incoming.sheets
            if sheet.source == source
            for remark in sheet.remarks
        ]
        is_signature = False
        for _, words in sorted(lines):
            if words == _SIGNATURE_MARK or is_footer(words):
                is_signature = True
            elif is_postscript(words):
                is_signature = False
            if not is_signature:
                yield words


def _says_something(line: str) -> bool:
    greeting = _GREETING.match(line)
    rest = after_farewell(line[greeting.end() :].strip() if greeting else line)
    words = re.findall(r"[^\W\d_]{2,}", CONTACT_DETAILS.sub(" ", rest))
    if all(_ANNOUNCING.fullmatch(word) for word in words) or _SIGNING_OFF.fullmatch(line):
        return False
    if _WORDS_BEFORE_COLON.match(rest) and CONTACT_DETAILS.search(rest):
        return True
    if rest.isupper() or "?" in rest:
        return len(words) > 2 or rest.endswith(("?", "!"))
    # A name or an address has only capitals, and a lone small word is a name typed in haste.
    telling = [word for word in small_words(rest) if not _ANNOUNCING.fullmatch(word)]
    if len(words) == 1:
        return bool(telling) and ends_sentence(rest)
    return bool(telling) or len(small_words(rest)) > 1
