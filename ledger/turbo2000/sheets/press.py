"""T47: where the press ends, and what of it must not be printed."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from ledger.turbo2000.sheets.closings import after_farewell, is_closing
from ledger.turbo2000.sheets.fields import (
    FREE_TEXT,
    HEADINGS,
    STRAY,
    Cutter,
    Field,
    mentions_order,
    password_marks,
)
from ledger.turbo2000.sheets.signatures import (
    CONTACT_DETAILS,
    ends_sentence,
    has_only_capitals,
    is_about_this_mail,
    is_footer,
    is_postscript,
    small_words,
)
from ledger.turbo2000.sheets.strays import MASK, looks_like_order, meant_keyword, reads_well

MOST_LINES = 200
_MOST_WORDS_IN_A_FRAGMENT = 6
_MOST_WORDS_IN_A_NAME = 3
_MOST_FRAGMENTS = 2
_FULL_LINE = 50
_RULE = re.compile(r"[-_=~*]{2,}")
_LIST_ITEM = re.compile(r"(?:[-*\u2022]|[0-9]+[.)]) ")
_LABELLED = re.compile(r"[^\W\d]+: \w")
_NAME_AND_TITLE = re.compile(r"([^\W\d]+ [^\W\d]+) ?[,|(-]")
_YOURS = re.compile(r"(?:[Dd]eine?|[Ee]ure|[Ee]uer|Ihre?|[Yy]ours?) [^\W\da-z]")
_LIKE_A_PASSWORD = re.compile(r"(?i)(?:pass?w|kenn?w|pwd)\w* ?[:=]")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")


class PressLines(NamedTuple):
    """The indexes of the lines that follow PRESSE: those that are printed, and those left out."""

    printed: range
    left_out: range


def press_lines(
    press: Field, lines: Sequence[str], not_own: Container[int], *, ends_at_gap: bool
) -> PressLines:
    """Sorts the lines up to the next line of the sheet. `not_own` has the quoted ones."""
    start = press.line
    texts = [press.raw]
    is_last = True
    for index in range(start, min(len(lines), start + MOST_LINES)):
        line = " ".join(lines[index].split())
        if index in not_own or _is_closing(line):
            break
        is_indented = indent_of(lines[index]) > indent_of(lines[start - 1])
        has_ended = ends_at_gap and "" in texts[1:]
        if has_ended:
            is_of_sheet = bool(_first_field(line).label) or looks_like_order(line)
        else:
            is_order = is_sheet_line(line, press, after_gap=not texts[-1]) or _is_mistyped(line)
            is_of_sheet = is_order and not is_indented
        if is_of_sheet or _begins_with_secret(line):
            is_last = not texts[-1]
            break
        texts.append(line)
    end = start + len(texts) - 1
    if ends_at_gap and "" in texts[1:]:
        texts = texts[: texts.index("", 1)]
        is_last = True
    count = _count_before_signature(texts)
    if is_last or count < len(texts):
        count = _count_before_fragments(texts[:count])
    return PressLines(range(start, start + count - 1), range(start + count - 1, end))


def as_paragraphs(first: str, further: Sequence[str]) -> str:
    """Joins the lines of each paragraph. A line of the result is a paragraph."""
    lines = (line.strip() for line in further)
    text = "\n".join([first, *(line for line in lines if not line.startswith("#"))])
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
    return "\n".join(filter(None, paragraphs))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _first_field(line: str, *, as_formerly: bool = False) -> Field:
    return next(Cutter(as_formerly=as_formerly).cut(0, line), Field(STRAY, 0))


def is_sheet_line(line: str, press: Field, *, after_gap: bool, as_formerly: bool = False) -> bool:
    """A line that only begins like an order is still press, and the receipt says so."""
    first = _first_field(line, as_formerly=as_formerly)
    if first.key == STRAY or not first.label:
        return False
    if first.key in HEADINGS or (first.key.endswith("password") and len(first.raw.split()) < 2):
        return True
    written_alike = first.label.isupper() or not press.label.isupper()
    if first.key in (*FREE_TEXT, "team", "round"):
        return written_alike
    return written_alike and (after_gap or reads_well(first))


def _is_mistyped(line: str) -> bool:
    """Whether it is meant as an order: a keyword in capitals, or nearly one, and no sentence."""
    first = _first_field(line)
    word = first.label or line.partition(" ")[0]
    if not (word.isupper() and len(word) > 2 and (first.label or meant_keyword(line))):
        return False
    is_short = len(line.split()) <= _MOST_WORDS_IN_A_NAME
    return not ends_sentence(line) and (is_short or bool(re.search("[0-9]", line)))


def _begins_with_secret(line: str) -> bool:
    """Whether it gives a password, or the player's name or address, under their keyword."""
    key = _first_field(line).key
    return (
        key.endswith("password")
        or key in ("player", "address")
        or bool(_LIKE_A_PASSWORD.match(line))
    )


def _is_closing(line: str) -> bool:
    """The line "Thanks, dear fans!" is still press, and "Thanks, Erika!" is not."""
    if not is_closing(line):
        return False
    return not (ends_sentence(line) and small_words(after_farewell(line)))


def _count_before_signature(texts: list[str]) -> int:
    """How many of the lines stand above a disclaimer, a name, an address or a number."""
    for place in range(1, len(texts)):
        # A disclaimer's first sentence may be wrapped.
        if texts[place][:1].isupper() and is_about_this_mail(" ".join(texts[place : place + 2])):
            return place
        if is_signature_line(texts[place]) and not _belongs_to_text(texts, place):
            return place
    return len(texts)


def _is_surely_private(line: str) -> bool:
    if is_footer(line) or is_postscript(line):
        return True
    if CONTACT_DETAILS.search(line):
        return not (ends_sentence(line) and len(small_words(line)) > 1)
    return False


def is_signature_line(line: str) -> bool:
    if line.startswith("#"):
        return False
    if _is_surely_private(line) or _RULE.fullmatch(line):
        return True
    if _YOURS.match(line) and not ends_sentence(line) and len(line) < _FULL_LINE:
        return True
    if mentions_order(line) or not has_only_capitals(line):
        return False
    is_shouted = line.isupper() and len(line.split()) > _MOST_WORDS_IN_A_NAME
    is_answer = _LABELLED.match(line) and ends_sentence(line)
    if (is_shouted or is_answer) and not re.search("[0-9]{4}", line):
        return False
    return not line.endswith(("!", "?"))


def _belongs_to_text(texts: list[str], place: int) -> bool:
    """Whether a line of names and figures is a headline, an item of a list or a sentence's part."""
    line = texts[place]
    before = texts[place - 1]
    if _is_surely_private(line):
        return False
    if _LIST_ITEM.match(line) and any(text.endswith(":") for text in texts[:place]):
        return True
    if ends_sentence(before) and not _RULE.fullmatch(before):
        return False
    if before and not _RULE.fullmatch(line) and (ends_sentence(line) or len(line) >= _FULL_LINE):
        return True
    # A signature is the last thing, so a sentence below it shows that it is none.
    for later in texts[place + 1 :]:
        has_postcode = has_only_capitals(later) and re.search("[0-9]{4}", later)
        if _is_surely_private(later) or has_postcode:
            return False
        if small_words(later):
            return ends_sentence(later) or len(later) >= _FULL_LINE
    return False


def _count_before_fragments(texts: list[str]) -> int:
    """Leaves out the scraps below the last whole sentence or paragraph, such as "your Erika"."""
    count = len(texts)
    for place in range(len(texts) - 1, 0, -1):
        is_one_too_many = sum(map(bool, texts[place:])) > _MOST_FRAGMENTS
        if is_one_too_many or (texts[place] and not _is_fragment(texts[place])):
            break
        has_text_above = any(texts[:place])
        if has_text_above and (not texts[place] or ends_sentence(texts[place - 1])):
            count = place
    return count


def _is_fragment(line: str) -> bool:
    if ends_sentence(line) or _LABELLED.match(line) or _LIST_ITEM.match(line):
        return False
    name = _NAME_AND_TITLE.match(line)
    return len(line.split()) <= _MOST_WORDS_IN_A_FRAGMENT or bool(name and name[1].istitle())


def without_private_words(text: str, *, run_together: bool) -> str:
    """Takes a signature off the end of each paragraph, and masks what is private in the rest."""
    paragraphs = (_without_signature(line, run_together) for line in text.split("\n"))
    return "\n".join(CONTACT_DETAILS.sub(MASK, _without_password(line)) for line in paragraphs)


def _without_signature(paragraph: str, run_together: bool) -> str:
    """A mail program may have joined it to the last sentence."""
    for space in list(_SENTENCE_BREAK.finditer(paragraph))[-10:]:
        rest = paragraph[space.end() :]
        is_signed_off = after_farewell(rest) != rest and not small_words(after_farewell(rest))
        follows_ordinal = paragraph[: space.start() - 1][-1:].isdigit()
        is_name = _is_name(rest, run_together) and not follows_ordinal
        if is_signed_off or is_footer(rest) or is_about_this_mail(rest) or is_name:
            return paragraph[: space.start()]
    return paragraph


def _is_name(text: str, run_together: bool) -> bool:
    """One word alone is a name only where the line breaks are lost."""
    if ends_sentence(text) or mentions_order(text) or text[:1].isdigit():
        return False
    return has_only_capitals(text) and (run_together or len(text.split()) > 1)


def _without_password(paragraph: str) -> str:
    """Masks all that follows the word for a password, unless that is plainly just talk."""
    for mark in password_marks(paragraph):
        rest = _SENTENCE_BREAK.split(paragraph[mark.end() :].strip(), maxsplit=1)[0]
        before = paragraph[: mark.start()].strip()
        words = rest.rstrip(".!?").replace(",", " ").split()
        if mark[0].endswith((":", "=")):
            is_mid_sentence = before and not ends_sentence(before)
            is_talk = is_mid_sentence and ends_sentence(rest) and "".join(words).isalpha()
        else:
            # "Password forgotten, he says", but not "my password is secret".
            is_announced = " " in mark[0].strip() and len(words) == 1
            is_talk = "".join(words[:1]).isalpha() and not is_announced
        if words and not is_talk:
            return f"{paragraph[: mark.end()].rstrip()} {MASK}"
    return paragraph
