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
    """Tells whether the text ends as a sentence does. The dot after an initial ends none."""
    if not text or _INITIAL.search(text[-3:]):
        return False
    return not (text[-1].isalnum() or text[-1] in ",;:>-/")


def is_footer(line: str) -> bool:
    """Tells whether a mail program has added the line by itself, as "Sent from my phone".

    This knows more footers than closings.py, which says why.
    """
    words = _WEB_ADDRESS.sub("", line).strip(" <")
    return bool(_FOOTER.match(words) or _FOOTER_WITH_VERB_LAST.match(words))


def is_about_this_mail(text: str) -> bool:
    """Tells whether the first sentence speaks of "this e-mail", as a disclaimer does.

    This is separate from `is_footer` on purpose. It is only for the press, since news doesn't speak
    so. Around his sheets a player may well do, and the game master must be shown those words.
    """
    return bool(_ABOUT_THIS_MAIL.match(text))


def is_postscript(line: str) -> bool:
    return bool(_POSTSCRIPT.match(line))


def _words(text: str) -> list[str]:
    """Returns the words of the text, but not those within contact details or a web address."""
    return _WORD.findall(_WEB_ADDRESS.sub(" ", CONTACT_DETAILS.sub(" ", text)))


def small_words(text: str) -> list[str]:
    """Returns the words without a capital. A sentence has some, and a name or an address none."""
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
