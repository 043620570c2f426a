"""Recognises the parts of a signature by their shape: names, addresses, numbers and footers."""

import re

_MAIL_ADDRESS = r"[\w.+'-]{1,64} ?(?:@|\(at\)|\[at\]) ?[\w-]{1,63}(?:\.[\w-]{1,63})+"
_NO_DATE = r"(?!\d\d[/-]\d\d?[/-]\d{2,4}(?![\d/-]))"
_PHONE = (
    r"(?<![\w.,/-])(?<!\d )"  # It is not the rest of a word or of an amount.
    rf"(?:{_NO_DATE}(?:\+|\(?0)(?!00)(?:[ ()/-]{{0,3}}\d){{7,15}}"  # +47 55 08 15 00, 0171 550815
    r"|\(?\d{3}\)?[ -]\d{3}-\d{4})"  # (555) 555-0815
)
_POSTAL_ADDRESS = (
    r"[^\W\d][\w.-]{2,40} \d{1,4} ?[a-z]?,? "  # Hauptstr. 5a,
    r"(?:in )?(?:[A-Z]-)?\d{4,5} [^\W\d][\w-]+"  # D-12345 Musterstadt
)
CONTACT_DETAILS = re.compile(f"{_MAIL_ADDRESS}|{_PHONE}|{_POSTAL_ADDRESS}")

_WEB_ADDRESS = re.compile(r"(?:www\.|https?://)\S+")
_WORD = re.compile(r"(?<![\w'\u2019.])[^\W\d_]{2,}")
_NAME_PARTICLES = ("von", "van", "de", "der", "den", "da", "di", "du", "la", "le", "ter", "af")
# What a mail program, a virus scanner or an employer adds speaks of the mail itself.
_FOOTER = re.compile(
    r"(?i)(?:sent|gesendet) (?:from|with|via|using|von|mit)\b"
    r"|(?:get|hol dir) \S+ (?:for|f\xfcr) \S+\Z"
    r"|(?:this|diese) (?:e-?mail|mail|message|nachricht) "
    r"(?:and|is|was|has|may|contains|und|wurde|enth)"
)
# German can put the verb last. A sentence of news that ends so has a second verb.
_FOOTER_WITH_VERB_LAST = re.compile(
    r"(?:Von|Mit|Aus|Per|\xdcber) "
    r"(?:(?!(?:wird|werden|wurden?|hat|haben|hatten?|ist|sind) )\S+ ){1,8}"
    r"(?:gesendet|versendet|verschickt)\.?\Z"
)
_ABOUT_THIS_MAIL = re.compile(r"(?i)[^.!?]{0,300}\b(?:this|diese[rms]?) e-?mail")
_POSTSCRIPT = re.compile(r"(?i)\W*p\.? ?s\b")
_INITIAL = re.compile(r"\b[^\W\d_]\.\Z")


def ends_sentence(text: str) -> bool:
    """Tells whether the text ends as a sentence does: in a full stop, a "!", or a like sign.

    Any sign counts that does not lead on, as a comma does. The dot after an initial does not count.
    """
    if not text or _INITIAL.search(text[-3:]):
        return False
    leads_on = text[-1].isalnum() or text[-1] in ",;:>-/"
    return not leads_on


def is_footer(line: str) -> bool:
    """Tells whether the line is one that a mail program adds, such as "Sent from my phone".

    It knows more footers than closings.py. The list there must not grow, since it decides where a
    sheet ends, and the audit must read old mail as it was read then.
    """
    words = _WEB_ADDRESS.sub("", line).strip(" <")
    return bool(_FOOTER.match(words) or _FOOTER_WITH_VERB_LAST.match(words))


def is_about_this_mail(text: str) -> bool:
    """Tells whether the first sentence speaks of "this e-mail", as a legal disclaimer does.

    It is meant only for the press, where a player hardly writes such words. Elsewhere in a mail he
    may, and the game master must see them. That is why this test is not a part of `is_footer`.
    """
    return bool(_ABOUT_THIS_MAIL.match(text))


def is_postscript(line: str) -> bool:
    return bool(_POSTSCRIPT.match(line))


def _words(text: str) -> list[str]:
    """Returns the words of the text, but not those within contact details or a web address."""
    return _WORD.findall(_WEB_ADDRESS.sub(" ", CONTACT_DETAILS.sub(" ", text)))


def small_words(text: str) -> list[str]:
    """Returns the words that begin in lower case, but not parts of names such as "von".

    A sentence has such words, and a name or an address has none.
    """
    return [word for word in _words(text) if not word[0].isupper() and word not in _NAME_PARTICLES]


def has_only_capitals(text: str) -> bool:
    """Tells whether each word begins with a capital, as in a line of a signature or a headline."""
    has_content = any(character.isalnum() for character in text)
    return has_content and not small_words(text)


def is_sentence(text: str) -> bool:
    """Tells whether the text says something, and is not a line of a signature."""
    if CONTACT_DETAILS.search(text) or is_footer(text):
        return False
    small_word_count = len(small_words(text))
    return small_word_count > 1 or (small_word_count == 1 and ends_sentence(text))
