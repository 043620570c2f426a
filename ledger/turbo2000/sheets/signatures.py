"""Names, addresses and telephone numbers. They are known by their shape, in any language."""

import re

_MAIL_ADDRESS = r"[\w.+'-]{1,64} ?(?:@|\(at\)|\[at\]) ?[\w-]{1,63}(?:\.[\w-]{1,63})+"
_NO_DATE = r"(?!\d\d[/-]\d\d?[/-]\d{2,4}(?![\d/-]))"
_PHONE = (
    rf"(?<![\w.,/-])(?<!\d )(?:{_NO_DATE}(?:\+|\(?0)(?!00)(?:[ ()/-]{{0,3}}\d){{7,15}}"
    r"|\(?\d{3}\)?[ -]\d{3}-\d{4})"
)
_POSTAL_ADDRESS = r"[^\W\d][\w.-]{2,40} \d{1,4} ?[a-z]?,? (?:in )?(?:[A-Z]-)?\d{4,5} [^\W\d][\w-]+"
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
    """Whether it ends as a sentence does. The dot after an initial ends none."""
    if not text or _INITIAL.search(text[-3:]):
        return False
    return not (text[-1].isalnum() or text[-1] in ",;:>-/")


def is_footer(line: str) -> bool:
    """Whether it is what a mail program adds by itself, such as "Sent from my phone"."""
    words = _WEB_ADDRESS.sub("", line).strip(" <")
    return bool(_FOOTER.match(words) or _FOOTER_WITH_VERB_LAST.match(words))


def is_about_this_mail(text: str) -> bool:
    """Whether its first sentence speaks of "this e-mail", as a disclaimer does and news doesn't."""
    return bool(_ABOUT_THIS_MAIL.match(text))


def is_postscript(line: str) -> bool:
    return bool(_POSTSCRIPT.match(line))


def _words(text: str) -> list[str]:
    return _WORD.findall(_WEB_ADDRESS.sub(" ", CONTACT_DETAILS.sub(" ", text)))


def small_words(text: str) -> list[str]:
    """The words without a capital. Every sentence has some, and a name or an address has none."""
    return [word for word in _words(text) if not word[0].isupper() and word not in _NAME_PARTICLES]


def has_only_capitals(text: str) -> bool:
    """Whether it is all names and figures, like a line of a signature or a headline."""
    has_content = any(character.isalnum() for character in text)
    return has_content and not small_words(text)


def is_sentence(text: str) -> bool:
    """Whether it says something, and is not a line of a signature."""
    if CONTACT_DETAILS.search(text) or is_footer(text):
        return False
    count = len(small_words(text))
    return count > 1 or (count > 0 and ends_sentence(text))
