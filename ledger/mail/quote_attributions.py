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
# A wrapped attribution has a first line of more characters than this.
_WRAPPED_ABOVE = 30
# Its last line has fewer characters than this.
_LAST_PIECE_BELOW = 40


def attribution_length(lines: Sequence[str]) -> int:
    """Returns how many of the first lines are an attribution, such as "On 7 Dec, Nora wrote:".

    That is 0 if they are none. A wrapped attribution has several lines, but never an empty one.
    """
    for count, line in enumerate(lines[:_MOST_LINES], 1):
        if not line:
            break
        if count > 1 and not _may_be_wrapped(lines[0]):
            break
        text = " ".join(lines[:count])
        if _is_attribution(text):
            may_go_on = not text.endswith(":") and count < len(lines)
            ends_in_next_line = may_go_on and _is_last_piece(lines[count])
            return count + 1 if ends_in_next_line else count
    return 0


def _may_be_wrapped(first_line: str) -> bool:
    """Tells whether the line may begin an attribution that goes on in the next line.

    Such a line is long, and has a date, a time or a mail address.
    """
    if len(first_line) <= _WRAPPED_ABOVE:
        return False
    return has_date_or_time(first_line) or "@" in first_line


def _is_last_piece(line: str) -> bool:
    """Tells whether the line can be the end of a wrapped attribution, such as "wrote:"."""
    return len(line) < _LAST_PIECE_BELOW and line.endswith(":")


def _is_attribution(text: str) -> bool:
    """Tells whether the text is what a mail program puts above a quote: "On 7 Dec, Nora wrote:".

    The clues are a final colon, a mail address, a word for "wrote", a date and a time.
    """
    # A name or an address may hold any word or figure, so the clues are sought around them.
    sentence = _SENDER.sub(" ", text)
    is_wordy = _count_lower_case_words(sentence) > _MOST_LOWER_CASE_WORDS
    is_written_by_person = is_wordy or _FIRST_PERSON.search(sentence)
    if is_written_by_person:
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
    """Tells whether a text is an attribution, although it does not end in a colon.

    `sentence` is the same text without mail addresses, and without names in quotation marks.
    """
    if _says_wrote(sentence):
        return _has_date_and_time(sentence) or bool(TITLED_RULE.fullmatch(text))
    return _has_date_and_time(sentence) and bool(BRACKETED_ADDRESS.search(text))


def _is_attribution_without_address(sentence: str) -> bool:
    """Tells whether a sentence that ends in a colon is an attribution, though it has no address.

    It is one if it reads like "On 7 Dec, Nora wrote:", "Nora wrote:", or "7 Dec 2026 20:00, Nora
    Beispiel:".
    """
    wrote = _WROTE.search(sentence)
    clues = (wrote, DATE.search(sentence), TIME.search(sentence))
    end_of_clues = max((clue.end() for clue in clues if clue), default=0)
    rest = sentence[end_of_clues:]
    # Only a name may follow the clues, and a name has few words in lower case. If no word for
    # "wrote" was found, one more is allowed: it may be "wrote" in a language that we don't know.
    most_lower_case_words = 2 if wrote else 3
    if _count_lower_case_words(rest) > most_lower_case_words:
        return False
    if not wrote:
        has_room_for_name = len(_words_without_uhr(rest)) >= 2
        return _has_date_and_time(sentence) and has_room_for_name
    is_dated = has_date_or_time(sentence) or bool(_DAY_WITHOUT_YEAR.search(sentence))
    return is_dated or bool(_NAME_AND_VERB.fullmatch(sentence))


def attribution_names_sender(text: str) -> bool:
    """Tells whether an attribution, such as "On 7 Dec, Nora wrote:", names who wrote the quote.

    A date and a time alone are not enough, since a player's own line about a deadline has them too.
    """
    if BRACKETED_ADDRESS.search(text):
        return True
    word_for_wrote = _WROTE.search(text)
    if not word_for_wrote:
        return _names_sender_after_date(text)
    if word_for_wrote[0].lower() == "geschrieben":
        # "Nora hat geschrieben:" (Nora wrote) names her. "Geschrieben:" (written) names nobody.
        return " hat " in text
    # Any other word for "wrote" is taken to come with the name of the writer.
    return True


def _names_sender_after_date(text: str) -> bool:
    """Tells whether the text begins with a date and a time, which an address or a name follows."""
    date = DATE.search(text)
    time = TIME.search(text)
    if not (date and time):
        return False
    if len(text[: date.start()].split()) > _MOST_WORDS_BEFORE_DATE:
        return False
    after_date_and_time = text[max(date.end(), time.end()) :]
    if ADDRESS.search(after_date_and_time):
        return True
    words = _words_without_uhr(after_date_and_time)
    if not is_full_name(words[:2]):
        return False
    lower_case_words = [word for word in words if word.islower()]
    # A single one may be "wrote" in a language that we don't know.
    has_one_verb = len(lower_case_words) == 1
    is_only_date_time_and_name = not lower_case_words and date.start() == 0
    return has_one_verb or is_only_date_time_and_name


def _says_wrote(sentence: str) -> bool:
    return bool(_WROTE.search(sentence))


def _has_date_and_time(sentence: str) -> bool:
    return bool(DATE.search(sentence) and TIME.search(sentence))


def _count_lower_case_words(text: str) -> int:
    return len(_LOWER_CASE_WORD.findall(text))


def _words_without_uhr(text: str) -> list[str]:
    """Returns the words of the text, but not the "Uhr" (o'clock) that follows a German time."""
    return _WORD.findall(text.replace("Uhr", ""))
