"""Judges text without a keyword: the rest of the field above it, a faulty line, or mere prose."""

import re
from dataclasses import replace
from typing import NamedTuple

from events.names import near_miss
from events.turbo2000.orders import UnreadableOrder
from ledger.files.faults import UnreadableError
from ledger.turbo2000.sheets.closings import after_farewell, is_closing
from ledger.turbo2000.sheets.fields import (
    COMPONENT_KEYS,
    ENTRY_KEYS,
    FREE_TEXT_KEYS,
    MAX_LINE_LENGTH,
    ORDER_KEYS,
    SENDER_KEYS,
    STRAY,
    Field,
    field_of,
)
from ledger.turbo2000.sheets.orders import (
    CONDITION,
    DEAL_VERBS,
    ORDER_TOPICS,
    read_component,
    read_orders,
    read_points,
    starts_with_kind,
)
from ledger.turbo2000.sheets.signatures import CONTACT_DETAILS, has_only_capitals

# It stands for words that were kept out of the log.
MASK = "[...]"
_KEYWORDS = (
    *("ZUGABGABEBLATT", "RENNMELDEBLATT", "SPIELER", "ADRESSE", "KENNWORT", "RENNSTALL", "RENNEN"),
    *("ELIMINATION", "BAU", "ENTWICKLUNG", "GESCHAEFT", "KONTAKTE", "VERTRAG", "TRAINING"),
    *("PRESSE", "DAUERAUFTRAG"),
    *("LEISTUNGSPUNKTE", "QUALIFIKATION", "RENNABSCHNITT"),
    *("SCRAP", "BUILD", "DEVELOPMENT", "DEAL", "CONTACT", "CONTRACT", "QUALIFYING", "SECTION"),
)
ADDENDUM_KEYWORDS = ("NACHTRAG", "ADDENDUM")
_NUMBERED_KEYWORDS = ("RENNABSCHNITT", "SECTION")
_LONGEST_MISTYPED_KEYWORD = 30
_LONGEST_TEXT_JUDGED = 2 * MAX_LINE_LENGTH

_DEAL_TERMS = re.compile(rf"\b(?:{DEAL_VERBS}) [0-9]", re.IGNORECASE)
_ORDER_SHAPE = re.compile(
    r"\A[\w.]{1,15}(?: [0-9])? ?: ?[0-9]{1,4}\Z"  # Quali: 20
    r"|\A[WMR] [0-9]"  # W 600.000
    r"|\A[0-9]\. ?\w+: ?[0-9]"  # 1. Abschnitt: 30
    r"|\b(?:jahr|year) ?: ?[0-9]"  # A bid without its keyword.
    r"|\A(?:[0-9]+ )?\S+-[WMR][0-9]+\b",  # 2 Turbo-R10
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r"\W*(?P<word>[^\W\d]+) ?[0-9]* ?(?P<colon>:?)")
# What may stand before a condition: "(but if ...".
_BEFORE_CONDITION = re.compile(r"\A[(* ]*(?:(?:aber|but) )?")
_PART_OR_AMOUNT = re.compile(r"\b[WMR] ?[0-9]|[0-9][.,'][0-9]{2}")
# A unit such as "Mio." may follow the figure.
_ENDS_IN_FIGURE = re.compile(r"[0-9]\S*(?: \w{2,}\.?)?\Z")
# A mail program wraps at 72 columns or so. A much shorter line was ended on purpose.
_WRAPPED_FROM = 60
_MOST_CONTINUATIONS = 4


class _Surroundings(NamedTuple):
    """What must be known of a field's sheet, to tell where the field ends."""

    run_together: bool
    # Whether a field with a keyword comes further down. If none does, a signature may follow.
    sheet_goes_on: bool
    as_formerly: bool


def meant_keyword(text: str) -> str | None:
    """Returns the keyword that the text's first word is a typo of, or None if there is none."""
    first_word = _FIRST_WORD.match(text)
    if not first_word:
        return None
    may_be_keyword = first_word["colon"] or first_word["word"].isupper() or re.search("[0-9]", text)
    if not may_be_keyword:
        return None
    # With words after it, NACHTRAG (addendum) begins a postscript, and is not meant as a heading.
    is_alone = not text[first_word.end() :].strip()
    keywords = (*_KEYWORDS, *ADDENDUM_KEYWORDS) if is_alone else _KEYWORDS
    return near_miss(first_word["word"][:_LONGEST_MISTYPED_KEYWORD], keywords)


def with_keyword_meant(text: str) -> str:
    """Returns stray text with the keyword that it lacks, if that makes it an order, or else ""."""
    first_word = _FIRST_WORD.match(text)
    keyword = meant_keyword(text)
    if not first_word or not keyword:
        return ""
    if keyword in _NUMBERED_KEYWORDS:
        keyword += " " + re.sub("[^0-9]", "", first_word[0])
        rest = text[first_word.end() :]
    else:
        rest = text[first_word.end("word") :]
    line = f"{keyword}: {rest.lstrip(' :;.')}"
    return line if field_of(line).key in (*ORDER_KEYS, *ENTRY_KEYS, "training") else ""


def _is_condition(text: str) -> bool:
    """Tells whether the text begins in lower case, with a word like "if" or "otherwise"."""
    return text[:1].islower() and bool(CONDITION.match(_BEFORE_CONDITION.sub("", text)))


def looks_like_order(text: str) -> bool:
    """Tells whether stray text was probably meant as an order, and not as prose."""
    text = text[:_LONGEST_TEXT_JUDGED]
    first_word = _FIRST_WORD.match(text)
    is_written_as_keyword = (
        first_word
        and first_word["colon"]
        and first_word["word"].isupper()
        and len(first_word["word"]) > 3
    )
    if is_written_as_keyword or _is_condition(text) or meant_keyword(text):
        return True
    return bool(_DEAL_TERMS.search(text) or _ORDER_SHAPE.search(text))


def reads_well(field: Field) -> bool:
    """Tells whether an order, or a line of an entry, can be read without a fault."""
    if len(field.raw) > _LONGEST_TEXT_JUDGED:
        return False
    try:
        if field.key in ORDER_TOPICS:
            orders = read_orders(field.key, field.value)
            return not any(isinstance(order, UnreadableOrder) for order in orders)
        if field.key in COMPONENT_KEYS:
            read_component(field.key, field.value)
        else:
            read_points(field.value)
    except UnreadableError:
        return False
    return True


def join_continuations(
    fields: list[Field], run_together: bool, *, as_formerly: bool
) -> list[Field]:
    """Returns the fields, each joined with the lines without a keyword that continue it.

    Prose after the end of an order is taken off. `run_together` says that the sheet has lost its
    line breaks. `as_formerly` reads it as the first releases did.
    """
    whole_fields = []
    index = 0
    while index < len(fields):
        field = fields[index]
        later_fields = fields[index + 1 :]
        sheet_goes_on = any(later.key != STRAY for later in later_fields)
        surroundings = _Surroundings(run_together, sheet_goes_on, as_formerly)
        continuation = _continuation_of(field, later_fields, surroundings)
        if continuation:
            field = _joined(field, continuation)
        whole_fields.append(_without_prose_at_end(field, surroundings))
        index += 1 + len(continuation)
    return whole_fields


def _joined(field: Field, strays: list[Field]) -> Field:
    return replace(field, raw=" ".join(part.raw for part in (field, *strays)).strip())


def _continuation_of(
    field: Field, later_fields: list[Field], surroundings: _Surroundings
) -> list[Field]:
    """Returns the longest run of stray lines below a field that continues it. It may be empty."""
    if field.key == STRAY:
        return []
    # Some mail programs make a paragraph of every line, so an unfinished order may skip a gap.
    may_skip_gap = (
        field.key in ORDER_TOPICS and not surroundings.as_formerly and not reads_well(field)
    )
    strays = _strays_below(field, later_fields, most_lines_apart=2 if may_skip_gap else 1)
    while strays and not _is_continued_by(field, strays, surroundings):
        strays.pop()
    return strays


def _strays_below(field: Field, later_fields: list[Field], most_lines_apart: int) -> list[Field]:
    """Returns the stray lines that follow the field closely, one below the other."""
    strays: list[Field] = []
    last_line = field.line
    for later in later_fields[:_MOST_CONTINUATIONS]:
        is_close_below = last_line < later.line <= last_line + most_lines_apart
        if later.key != STRAY or later.label or not is_close_below:
            break
        strays.append(later)
        last_line = later.line
    return strays


def _is_continued_by(field: Field, strays: list[Field], surroundings: _Surroundings) -> bool:
    """Tells whether all of these stray lines belong to the field."""
    if field.key == "press":
        return surroundings.run_together and not any(stray.follows_press for stray in strays)
    if field.key == "address":
        return _are_prose(strays)
    if field.key == "contact":
        return _is_contact_continued_by(field, strays, surroundings)
    if field.key in SENDER_KEYS:
        may_be_unfinished = surroundings.run_together or not field.value
        return len(strays) == 1 and may_be_unfinished and _are_prose(strays)
    if reads_well(_joined(field, strays)):
        return True
    return len(strays) == 1 and _is_faulty_rest(field, strays[0].raw, surroundings)


def _are_prose(strays: list[Field]) -> bool:
    return not any(looks_like_order(stray.raw) for stray in strays)


def _is_contact_continued_by(
    contact: Field, strays: list[Field], surroundings: _Surroundings
) -> bool:
    """Tells whether the stray lines continue the free text of a KONTAKTE field.

    That text is published, so lines that could be the sender's signature do not count.
    """
    if _is_in_asterisks(_joined(contact, strays).raw):
        return True
    if not _are_prose(strays):
        return False
    is_wrapped = len(contact.text) >= _WRAPPED_FROM
    if is_wrapped and len(strays) == 1 and strays[0].raw[0].islower():
        return True
    may_be_signature = not surroundings.sheet_goes_on
    if may_be_signature:
        return False
    is_unfinished = surroundings.run_together or is_wrapped or not contact.raw
    return is_unfinished or all(stray.indented for stray in strays)


def _is_in_asterisks(text: str) -> bool:
    return text.count("*") == 2 and text.startswith("*") and text.endswith("*")


def _is_faulty_rest(order: Field, text: str, surroundings: _Surroundings) -> bool:
    """Tells whether a stray line belongs to the order above it, though together they are faulty.

    That holds for a condition ("if ..."), and for the terms of a deal that is unfinished. Such a
    line is joined to the order, so that the two are rejected as one.
    """
    is_condition_within_sheet = surroundings.sheet_goes_on and CONDITION.match(text.lstrip("(* "))
    if order.value and (_is_condition(text) or is_condition_within_sheet):
        return True
    is_unfinished_deal = order.key == "deal" and not reads_well(order)
    return is_unfinished_deal and bool(_DEAL_TERMS.search(text))


def _without_prose_at_end(field: Field, surroundings: _Surroundings) -> Field:
    """Returns the field without any prose that follows a complete order in the same line.

    The prose may be a signature, which must not be logged. `MASK` takes its place, so that the line
    is still rejected. But no mask is added, and the order stands, if the prose is a farewell, or if
    it is the rest of a mail that has lost its line breaks.
    """
    if not _may_end_in_prose(field):
        return field
    ends_mail = surroundings.run_together and not surroundings.sheet_goes_on
    words = field.raw.split()
    fewest_words_taken_off = 2 if surroundings.as_formerly else 1
    # Words are taken off the end, one by one, until what is left reads as an order.
    for count in range(len(words) - fewest_words_taken_off, 0, -1):
        order = replace(field, raw=" ".join(words[:count]))
        tail = " ".join(words[count:])
        if not (order.value and reads_well(order)):
            continue
        if surroundings.as_formerly:
            is_prose = tail[0].isalpha()
        elif not _is_complete(order):
            continue
        elif _is_farewell(tail):
            return order
        else:
            is_prose = _is_prose(tail, ends_mail)
        if is_prose:
            return order if ends_mail else replace(order, raw=f"{order.raw} {MASK}")
    return field


def _may_end_in_prose(field: Field) -> bool:
    """Tells whether the field is an order that may be unreadable only because prose follows it.

    An order that is too long, or that has a condition, is faulty in any case.
    """
    if field.key in (STRAY, *FREE_TEXT_KEYS, "team", "round"):
        return False
    if len(field.text) > MAX_LINE_LENGTH or CONDITION.search(field.raw):
        return False
    return not reads_well(field)


def _is_complete(order: Field) -> bool:
    """Tells whether a readable order has come to its end, which is mostly a figure.

    Being readable is not enough. `BAU: W` is readable as a blank line of the form, but the words
    after it are meant as its amount.
    """
    return order.key == "standing" or bool(_ENDS_IN_FIGURE.search(order.raw))


def _is_farewell(tail: str) -> bool:
    """Tells whether the words after an order are a farewell, and hold no more of an order."""
    if is_closing(tail):
        return True
    starts_with_farewell = after_farewell(tail) != tail
    return starts_with_farewell and not _PART_OR_AMOUNT.search(tail)


def _is_prose(tail: str, ends_mail: bool) -> bool:
    """Tells whether `tail`, the words after an order, are a name or a sentence.

    Otherwise they are more of the order, which is then faulty, and is logged as it was typed.
    `ends_mail` says that they are the rest of a mail that has lost its line breaks.
    """
    if CONTACT_DETAILS.search(tail):
        return True
    words = tail.split()
    if len(words) < 2 or not tail[0].isalpha():
        return False
    if starts_with_kind(tail) or _PART_OR_AMOUNT.search(tail):
        return False
    return ends_mail or len(words) > 2 or has_only_capitals(tail)
