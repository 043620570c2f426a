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

# A greeting and up to three words of a name: "Hallo lieber Otto,".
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
# Two letters or more.
_WORD = re.compile(r"[^\W\d_]{2,}")


def remarks_in(incoming: Incoming) -> str:
    """Returns what a player has written around his sheets, from the first line that matters.

    It is empty if he only greets, says that a sheet follows, and signs.
    """
    lines = list(_lines_of_prose(incoming))
    for index, line in enumerate(lines):
        if _says_something(line):
            return shortened(one_line(" ".join(lines[index:])))
    return ""


def _lines_of_prose(incoming: Incoming) -> Iterator[str]:
    """Yields the lines that are no orders, less the signature that a mail program adds."""
    for source, passed_over in incoming.passed_over.items():
        lines = [(line.line, line.words) for line in passed_over if line.words and not line.orders]
        for sheet in incoming.sheets:
            if sheet.source == source:
                lines += sheet.remarks
        is_in_signature = False
        for _, words in sorted(lines):
            if words == _SIGNATURE_MARK or is_footer(words):
                is_in_signature = True
            elif is_postscript(words):
                is_in_signature = False
            if not is_in_signature:
                yield words


def _says_something(line: str) -> bool:
    """Guesses whether a line is more than a greeting, a farewell, a name or an address."""
    greeting = _GREETING.match(line)
    after_greeting = line[greeting.end() :].strip() if greeting else line
    rest = after_farewell(after_greeting)
    words = _WORD.findall(CONTACT_DETAILS.sub(" ", rest))
    only_announces_sheet = all(_ANNOUNCING.fullmatch(word) for word in words)
    if only_announces_sheet or _SIGNING_OFF.fullmatch(line):
        return False
    if _WORDS_BEFORE_COLON.match(rest) and CONTACT_DETAILS.search(rest):
        return True
    if rest.isupper() or "?" in rest:
        # One or two words may be a name, unless they end in a question or exclamation mark.
        return len(words) > 2 or rest.endswith(("?", "!"))
    # In a name or an address, every word begins with a capital. A single word in lower case may
    # still be a name, unless it ends like a sentence.
    lowercase_words = small_words(rest)
    has_word_of_note = not all(_ANNOUNCING.fullmatch(word) for word in lowercase_words)
    if len(words) == 1:
        return has_word_of_note and ends_sentence(rest)
    return has_word_of_note or len(lowercase_words) > 1
