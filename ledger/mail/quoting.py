"""Which lines of a reply repeat earlier mail.

Mail programs announce it in every language, so an announcement is known by its shape: by the
sender, date and time that it is made of. Words only tip a case that has too little of those.
"""

import re
from collections.abc import Callable, Sequence

_LONGEST = 400
_MARKED = re.compile(r"\s*(?:>|[^\W\d]\w{0,9}> )")
_ADDRESS = re.compile(r"[^\s@]@[\w-]+\.\w")
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<@]+@[^\s>@]+ ?[>)\]<]")
_TIME = re.compile(
    r"(?<![\d:])[0-2]?\d(?::|h| h )[0-5]\d(?!\d)|(?<=kl\. )\d\d?\.\d\d|(?<=klo )\d\d?\.\d\d"
)
_DAY = re.compile(r"(?<![\d.])\d\d?\.\d\d?\.|\d\d?\.? [^\W\d]{3}|[^\W\d]{3}\.? \d\d?\b")
_DATE = re.compile(
    r"(?<![\d.])(?:\d\d?([./-]) ?\d\d?\1 ?(?:20)?\d\d(?!\d)|20\d\d ?[./\u5e74\ub144-] ?\d\d?\b"
    r"|20\d\d ?\u5e74|\d\d?(?:\D{3,20}|(?:st|nd|rd|th)?,? )\b20\d\d\b|20\d\d\. [^\W\d])"
)
_PHONE = re.compile(r"[+(0][\d ()/-]{7,}\Z")
_LABEL = re.compile(r"[*_]*([^\W\d][\w.-]{0,19}(?: [^\W\d]{1,12}){0,2})[*_]* ?[:\uff1a](?!//)")
_INNER_LABEL = re.compile(r"[^\W\d]{1,20} ?[:\uff1a] ")
_FROM = re.compile(r"(?i)from|von|fra|fr\xe5n|van|de|da|od|l\xe4hett\xe4j\xe4|\u043e\u0442")
_RULE = re.compile(r"[-_=\u2014]{5,}")
_TITLED_RULE = re.compile(r"[-_=\u2014]{2,} ?[^\W\d][^\d:=]{3,40}? ?[-_=\u2014]{2,}")
_OUTLOOKS_RULE = re.compile(r"-{5}[^\W\d]+(?:[ '][^\W\d]+){1,3}-{5}")
_ORIGINAL = re.compile(
    r"(?i)-- ?(?:\w+ (?:d')?)?(?:orig|urspr|oprind|opprinn|oorspr|alkuper|p\u016fvod|oryg|eredeti"
    r"|\u0438\u0441\u0445\u043e\u0434)[\w -]{2,30}?--"
)
_WROTE = re.compile(
    r"(?i)\b(?:wrote|writes|schrieb|schreibt|geschrieben|skrev|skreiv|schreef|\xe9crit|escribi\xf3"
    r"|escreveu|scritto|kirjoitti|pisze|napisa\u0142\w*|napsal\w*|\xedrta|\w*\u043f\u0438(?:\u0441\u0430\u043b|\u0448\u0435\u0442)\w*)\b"
)
_FIRST_PERSON = re.compile(
    r"\b(?:I|[Ii]ch|[Jj]eg|[Jj]ag|[Ii]k|[Ww]ir|[Ww]e|[Mm]y|[Mm]ein\w*|[Oo]ur|[Uu]nser\w*)\b(?![.'-]\w)"
)
_NAMES = re.compile(r'<[^<>]*>|"[^"]*"|\S*@\S*')
_LOWER_CASE_WORD = re.compile(r"(?<![\w.'])[a-z\xdf-\xff][^\W\d]*")
_MOST_LOWER_CASE_WORDS = 9
# As in "Il giorno lun 7 dic 2026".
_MOST_WORDS_BEFORE_DATE = 4


def quoted_lines(
    lines: Sequence[str], is_own: Callable[[str], bool], *, in_mail: bool, needs_sender: bool = True
) -> set[int]:
    """Gives the indexes of the quoted lines.

    `is_own` knows a line that the caller is looking for, which announces nothing. The first
    releases believed an announcement that names no sender, as this does without `needs_sender`.
    """
    quoted = {index for index, line in enumerate(lines) if _MARKED.match(line)}
    filled = [index for index, line in enumerate(lines) if line.strip()]
    texts = [lines[index].strip() for index in filled]
    usable = [
        "" if index in quoted or len(text) > _LONGEST or is_own(text) else text
        for index, text in zip(filled, texts, strict=True)
    ]
    position = 0
    while position < len(filled):
        ahead = usable[position : position + 12]
        length = _header_length(ahead) or _attribution_length(ahead)
        is_original = filled[position] not in quoted and _ORIGINAL.search(texts[position][:500])
        if length and needs_sender and not (is_original or _names_sender(ahead[:length])):
            position += length
            continue
        if is_original and not length:
            length = 1
        # A mail that was saved as text begins with its own header.
        is_own_header = position == 0 and not in_mail and _LABEL.match(texts[0])
        if length and not is_own_header:
            following = filled[position + length : position + length + 1]
            if not quoted.issuperset(following):
                return quoted | set(range(filled[position], len(lines)))
            quoted.update(filled[position : position + length])
        position += length or 1
    return quoted


def _names_sender(announcement: Sequence[str]) -> bool:
    """Whether it says who wrote the earlier mail. A deadline or a letterhead has a date too."""
    is_ruled = _is_rule(announcement[0])
    header = _labelled(announcement[1:] if is_ruled else announcement)
    if len(header) > 1:
        return _header_names_sender(header, is_ruled)
    text = " ".join(announcement)
    if _BRACKETED_ADDRESS.search(text) or len(_INNER_LABEL.findall(text)) >= 3:
        return True
    if wrote := _WROTE.search(text):
        # "Am 3.12. geschrieben:" has no subject.
        return wrote[0].lower() != "geschrieben" or " hat " in text
    date, time = _DATE.search(text), _TIME.search(text)
    if not (date and time) or len(text[: date.start()].split()) > _MOST_WORDS_BEFORE_DATE:
        return False
    rest = text[max(date.end(), time.end()) :]
    words = re.findall(r"[^\W\d]{2,}", rest.replace("Uhr", ""))
    verbs = [word for word in words if word.islower()]
    has_verb_or_bare_date = len(verbs) == 1 or (not verbs and date.start() == 0)
    return bool(_ADDRESS.search(rest)) or (has_verb_or_bare_date and _is_full_name(words[:2]))


def _header_names_sender(header: Sequence[str], is_ruled: bool) -> bool:
    """In a language that we don't know, the sender comes first, and the date right below him."""
    labelled = [(found[1], line[found.end() :]) for line in header if (found := _LABEL.match(line))]
    first = labelled[0][1]
    if any(_FROM.fullmatch(label) and not _is_dated(value) for label, value in labelled):
        return True
    is_letterhead = "mail" in labelled[0][0].lower()
    if _ADDRESS.search(first) and not is_letterhead:
        return True
    if any(_BRACKETED_ADDRESS.search(line) for line in header):
        return True
    words = first.strip(" *_").split()
    is_name = _is_full_name(words) or (is_ruled and first.istitle() and not _is_dated(first))
    return is_name and _is_dated(header[1])


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line) or _TITLED_RULE.fullmatch(line))


def _is_full_name(words: Sequence[str]) -> bool:
    return len(words) > 1 and all(word[0].isupper() for word in words)


def _header_length(lines: Sequence[str]) -> int:
    """Of the header that these lines begin with: labelled lines, perhaps under a rule."""
    ruled = _is_rule(lines[0])
    block = _labelled(lines[ruled:])
    if _is_header(block, ruled) or _OUTLOOKS_RULE.fullmatch(lines[0]):
        return ruled + len(block)
    one_line = len(_INNER_LABEL.findall(lines[0])) >= 3 and _LABEL.match(lines[0].lstrip("-_ "))
    return int(bool(one_line and _ADDRESS.search(lines[0]) and _is_dated(lines[0])))


def _labelled(lines: Sequence[str]) -> list[str]:
    """With the lines in between that a long value was wrapped to."""
    count = 0
    for number, line in enumerate(lines, 1):
        if _LABEL.match(line):
            count = number
        elif not (count and line and number - count < 2):
            break
    return list(lines[:count])


def _is_dated(text: str) -> bool:
    return bool(_DATE.search(text) or _TIME.search(text))


def _is_header(block: list[str], ruled: bool) -> bool:
    """A signature or a letterhead has labels too, but not what a mail program fills in."""
    labels = [found[1] for line in block if (found := _LABEL.match(line))]
    if len(labels) < 2:
        return False
    addresses = sum(bool(_ADDRESS.search(line)) for line in block)
    dated, timed = (any(map(own.search, block)) for own in (_DATE, _TIME))
    from_first = bool(_FROM.fullmatch(labels[0]))
    if dated and timed:
        return bool(addresses or from_first or ruled or len(labels) > 2)
    if any(map(_PHONE.search, block)) and not from_first:
        return False
    signs = addresses + (dated or timed) + from_first + ruled + (len(labels) > 3)
    return signs >= 2


def _attribution_length(lines: Sequence[str]) -> int:
    """Of a sentence like "On 7 Dec 2026, at 20:00, Max wrote:", over as many as three lines."""
    for count in (1, 2, 3):
        if len(lines) < count or not lines[count - 1]:
            break
        text = " ".join(lines[:count])
        # Only a long line was wrapped, and it begins with the date or the sender.
        if count > 1 and not (len(lines[0]) > 30 and (_is_dated(lines[0]) or "@" in lines[0])):
            break
        if _is_attribution(text):
            rest = lines[count : count + 1]
            return count + (
                not text.endswith(":") and any(len(r) < 40 and r.endswith(":") for r in rest)
            )
    return 0


def _is_attribution(text: str) -> bool:
    bare = _NAMES.sub(" ", text)
    if _FIRST_PERSON.search(bare) or len(_LOWER_CASE_WORD.findall(bare)) > _MOST_LOWER_CASE_WORDS:
        return False
    wrote, time = _WROTE.search(bare), _TIME.search(bare)
    sender, date = _BRACKETED_ADDRESS.search(text), _DATE.search(bare)
    if not text.endswith((":", "\uff1a")):
        return bool(
            (date and time and (sender or wrote)) or (wrote and _TITLED_RULE.fullmatch(text))
        )
    if sender or _ADDRESS.search(text):
        is_only_sender = sender and len(_LOWER_CASE_WORD.findall(bare)) < 2
        return bool(wrote or (date and time) or (sender and (date or time)) or is_only_sender)
    # What follows is a name and a verb, and no clause of a sentence.
    last = max((found.end() for found in (wrote, date, time) if found), default=0)
    if len(_LOWER_CASE_WORD.findall(bare[last:])) > 2 + (not wrote):
        return False
    if wrote:
        return bool(
            date
            or time
            or _DAY.search(bare)
            or re.fullmatch(r"(?!Wie |As )(?:[A-Z]\S* ){0,3}\w+ ?:", bare)
        )
    return bool(
        date and time and len(re.findall(r"[^\W\d]{2,}", bare[last:].replace("Uhr", ""))) >= 2
    )
