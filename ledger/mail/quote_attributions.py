"""Recognises an attribution: the sentence that many mail programs put above a quote.

    On 7 Dec 2026, at 20:00, Nora Beispiel <nora@example.org> wrote:

The hard part is to tell it from a player's own sentence, such as "As I wrote on 3 December:".
"""

import re
from collections.abc import Sequence

from ledger.mail.quote_clues import (
    ADDRESS,
    BRACKETED_ADDRESS,
    DATE,
    TIME,
    TITLED_RULE,
    has_date_or_time,
    is_full_name,
)

_WROTE = re.compile(
    r"(?i)\b(?:wrote|writes|schrieb|schreibt|geschrieben|skrev|skreiv|schreef|\xe9crit|escribi\xf3"
    r"|escreveu|scritto|kirjoitti|pisze|napisa\u0142\w*|napsal\w*|\xedrta"
    r"|\w*\u043f\u0438(?:\u0441\u0430\u043b|\u0448\u0435\u0442)\w*)\b"  # Russian
)
# "I", "we", "my" and "our", which no mail program writes.
_FIRST_PERSON = re.compile(
    r"\b(?:I|[Ii]ch|[Jj]eg|[Jj]ag|[Ii]k|[Ww]ir|[Ww]e|[Mm]y|[Mm]ein\w*|[Oo]ur|[Uu]nser\w*)\b"
    r"(?![.'-]\w)"
)
_DAY_WITHOUT_YEAR = re.compile(
    r"(?<![\d.])\d\d?\.\d\d?\."  # 7.12.
    r"|\d\d?\.? [^\W\d]{3}"  # 7 Dec
    r"|[^\W\d]{3}\.? \d\d?\b"  # Dec 7
)
# "Nora Beispiel wrote:", but not "As Nora wrote:".
_NAME_AND_VERB = re.compile(r"(?!Wie |As )(?:[A-Z]\S* ){0,3}\w+ ?:")
# A mail address, or a name in quotation marks.
_SENDER = re.compile(r'<[^<>]*>|"[^"]*"|\S*@\S*')
_WORD = re.compile(r"[^\W\d]{2,}")
_LOWER_CASE_WORD = re.compile(r"(?<![\w.'])[a-z\xdf-\xff][^\W\d]*")
_COLONS = (":", "\uff1a")

_MOST_LINES = 3
_MOST_LOWER_CASE_WORDS = 9
# As in "Il giorno lun 7 dic 2026".
_MOST_WORDS_BEFORE_DATE = 4
# A line is wrapped only if it is longer than this, and its last piece is shorter than that.
_WRAPPED_ABOVE = 30
_LAST_PIECE_BELOW = 40


def attribution_length(lines: Sequence[str]) -> int:
    """Returns how many of the first lines are an attribution. That may be 0.

    An attribution does not reach across an empty one of `lines`.
    """
    for count, line in enumerate(lines[:_MOST_LINES], 1):
        if not line:
            break
        if count > 1 and not _may_be_wrapped(lines[0]):
            break
        text = " ".join(lines[:count])
        if _is_attribution(text):
            may_go_on = not text.endswith(":") and count < len(lines)
            return count + 1 if may_go_on and _is_last_piece(lines[count]) else count
    return 0


def _may_be_wrapped(first_line: str) -> bool:
    """Tells whether the line is long, and has the date or the sender that an attribution needs."""
    if len(first_line) <= _WRAPPED_ABOVE:
        return False
    return has_date_or_time(first_line) or "@" in first_line


def _is_last_piece(line: str) -> bool:
    """Tells whether the line can be the end of a wrapped attribution, such as "wrote:"."""
    return len(line) < _LAST_PIECE_BELOW and line.endswith(":")


def _is_attribution(text: str) -> bool:
    # A name or an address may hold any word or figure, so the clues are sought around them.
    sentence = _SENDER.sub(" ", text)
    is_wordy = _count_lower_case_words(sentence) > _MOST_LOWER_CASE_WORDS
    if is_wordy or _FIRST_PERSON.search(sentence):
        return False
    if not text.endswith(_COLONS):
        return _is_attribution_without_colon(text, sentence)
    if BRACKETED_ADDRESS.search(text):
        is_only_sender = _count_lower_case_words(sentence) < 2
        return is_only_sender or _says_wrote(sentence) or has_date_or_time(sentence)
    if ADDRESS.search(text):
        return _says_wrote(sentence) or _has_date_and_time(sentence)
    return _is_attribution_without_address(sentence)


def _is_attribution_without_colon(text: str, sentence: str) -> bool:
    """Judges a text that ends in no colon. `sentence` is that text without its sender."""
    if _says_wrote(sentence):
        return _has_date_and_time(sentence) or bool(TITLED_RULE.fullmatch(text))
    return _has_date_and_time(sentence) and bool(BRACKETED_ADDRESS.search(text))


def _is_attribution_without_address(sentence: str) -> bool:
    """Judges a sentence that ends in a colon, and gives at most its sender's name."""
    wrote = _WROTE.search(sentence)
    clues = (wrote, DATE.search(sentence), TIME.search(sentence))
    end_of_clues = max((clue.end() for clue in clues if clue), default=0)
    rest = sentence[end_of_clues:]
    # The rest must be a name and no clause. If "wrote" wasn't recognised, it may have a verb too.
    most_lower_case_words = 2 if wrote else 3
    if _count_lower_case_words(rest) > most_lower_case_words:
        return False
    if not wrote:
        return _has_date_and_time(sentence) and len(_words_after_time(rest)) >= 2
    is_dated = has_date_or_time(sentence) or bool(_DAY_WITHOUT_YEAR.search(sentence))
    return is_dated or bool(_NAME_AND_VERB.fullmatch(sentence))


def attribution_names_sender(text: str) -> bool:
    """Tells whether an attribution says who wrote the quoted mail. A deadline has a date too."""
    if BRACKETED_ADDRESS.search(text):
        return True
    if wrote := _WROTE.search(text):
        # "Am 3.12. geschrieben:" has no subject.
        lacks_subject = wrote[0].lower() == "geschrieben" and " hat " not in text
        return not lacks_subject
    return _names_sender_after_date(text)


def _names_sender_after_date(text: str) -> bool:
    """Tells whether the text begins with a date and a time, which an address or a name follows."""
    date = DATE.search(text)
    time = TIME.search(text)
    if not (date and time):
        return False
    if len(text[: date.start()].split()) > _MOST_WORDS_BEFORE_DATE:
        return False
    rest = text[max(date.end(), time.end()) :]
    if ADDRESS.search(rest):
        return True
    words = _words_after_time(rest)
    if not is_full_name(words[:2]):
        return False
    # Besides the name there is one verb, or else the text is nothing but "date, time, name".
    verbs = [word for word in words if word.islower()]
    return len(verbs) == 1 or (not verbs and date.start() == 0)


def _says_wrote(sentence: str) -> bool:
    return bool(_WROTE.search(sentence))


def _has_date_and_time(sentence: str) -> bool:
    return bool(DATE.search(sentence) and TIME.search(sentence))


def _count_lower_case_words(text: str) -> int:
    return len(_LOWER_CASE_WORD.findall(text))


def _words_after_time(rest: str) -> list[str]:
    """Returns the words of what follows a time, without the "Uhr" that ends a German one."""
    return _WORD.findall(rest.replace("Uhr", ""))
