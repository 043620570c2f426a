"""T47: takes what is private out of the lines of the press that are printed."""

import re

from ledger.turbo2000.sheets.closings import after_farewell
from ledger.turbo2000.sheets.fields import mentions_order, password_marks
from ledger.turbo2000.sheets.signatures import (
    CONTACT_DETAILS,
    ends_sentence,
    has_only_capitals,
    is_about_this_mail,
    is_footer,
    small_words,
)
from ledger.turbo2000.sheets.strays import MASK

_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")
_MOST_SENTENCES_IN_A_SIGNATURE = 10


def without_private_words(text: str, *, run_together: bool) -> str:
    """Takes a signature off the end of each paragraph, and masks what is private in the rest."""
    public_paragraphs = []
    for paragraph in text.split("\n"):
        unsigned = _without_signature(paragraph, run_together)
        public_paragraphs.append(CONTACT_DETAILS.sub(MASK, _without_password(unsigned)))
    return "\n".join(public_paragraphs)


def _without_signature(paragraph: str, run_together: bool) -> str:
    """Returns the paragraph without a signature that follows its last sentence in the same line.

    `run_together` says that the mail has lost its line breaks.
    """
    sentence_breaks = list(_SENTENCE_BREAK.finditer(paragraph))
    for space in sentence_breaks[-_MOST_SENTENCES_IN_A_SIGNATURE:]:
        before = paragraph[: space.start()]
        rest = paragraph[space.end() :]
        # The dot of "the 3. Grand Prix" ends no sentence.
        follows_ordinal = before[-2:-1].isdigit()
        is_name = _is_name(rest, run_together) and not follows_ordinal
        if is_name or _is_farewell_with_name(rest) or is_footer(rest) or is_about_this_mail(rest):
            return before
    return paragraph


def _is_farewell_with_name(text: str) -> bool:
    """Tells whether the text is a farewell, after which there is at most a name."""
    rest = after_farewell(text)
    starts_with_farewell = rest != text
    return starts_with_farewell and not small_words(rest)


def _is_name(text: str, run_together: bool) -> bool:
    """Tells whether the text is just a name. One word is enough only where line breaks are lost."""
    if ends_sentence(text) or mentions_order(text) or text[:1].isdigit():
        return False
    return has_only_capitals(text) and (run_together or len(text.split()) > 1)


def _without_password(paragraph: str) -> str:
    """Masks all that follows a word like "password", unless the text only talks about one."""
    for keyword in password_marks(paragraph):
        before = paragraph[: keyword.start()].strip()
        after = paragraph[keyword.end() :].strip()
        rest_of_sentence = _SENTENCE_BREAK.split(after, maxsplit=1)[0]
        if _may_give_password(before, keyword[0], rest_of_sentence):
            return f"{paragraph[: keyword.end()].rstrip()} {MASK}"
    return paragraph


def _may_give_password(before: str, label: str, rest_of_sentence: str) -> bool:
    """Tells whether a password may follow `label`, which is a word like "password:".

    `before` is the text before that word, and `rest_of_sentence` the text after it.
    """
    words = rest_of_sentence.rstrip(".!?").replace(",", " ").split()
    if not words:
        return False
    if label.endswith((":", "=")):
        is_mid_sentence = before and not ends_sentence(before)
        is_talk = is_mid_sentence and ends_sentence(rest_of_sentence) and "".join(words).isalpha()
        return not is_talk
    # "My password is secret" gives one, and "Password forgotten, he says" does not.
    label_has_several_words = " " in label.strip()
    is_announced = label_has_several_words and len(words) == 1
    return is_announced or not words[0].isalpha()
