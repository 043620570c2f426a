"""Text without a keyword: the rest of the field before it, a faulty line, or mere prose."""

import re
from dataclasses import replace

from events.names import near_miss
from events.turbo2000.orders import UnreadableOrder
from ledger.files.faults import UnreadableError
from ledger.turbo2000.sheets.closings import after_farewell, is_closing
from ledger.turbo2000.sheets.fields import FREE_TEXT, MAX_LINE_LENGTH, PERSONAL, STRAY, Field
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

_DEAL_TERMS = re.compile(rf"\b(?:{DEAL_VERBS}) [0-9]", re.IGNORECASE)
# `Quali: 20` or `1: 30`; a bid without its keyword; a part by itself.
_ORDER_SHAPE = re.compile(
    r"\A[\w.]{1,15}(?: [0-9])? ?: ?[0-9]{1,4}\Z"
    r"|\A[WMR] [0-9]|\A[0-9]\. ?\w+: ?[0-9]"
    r"|\b(?:jahr|year) ?: ?[0-9]|\A(?:[0-9]+ )?\S+-[WMR][0-9]+\b",
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r"\W*([^\W\d]+) ?[0-9]* ?(:?)")
# A mail program wraps at 72 columns or so. A much shorter line was ended on purpose.
_WRAPPED_FROM = 60
_MOST_CONTINUATIONS = 4
_PART_OR_AMOUNT = re.compile(r"\b[WMR] ?[0-9]|[0-9][.,'][0-9]{2}")


def meant_keyword(text: str) -> str | None:
    word = _FIRST_WORD.match(text)
    if word and (word[2] or word[1].isupper() or re.search("[0-9]", text)):
        # With words after it, NACHTRAG is only a postscript.
        is_alone = not text[word.end() :].strip()
        return near_miss(
            word[1][:30], (*_KEYWORDS, "NACHTRAG", "ADDENDUM") if is_alone else _KEYWORDS
        )
    return None


def _is_condition(text: str) -> bool:
    return (
        bool(CONDITION.match(re.sub(r"\A[(* ]*(?:(?:aber|but) )?", "", text)))
        and text[:1].islower()
    )


def looks_like_order(text: str) -> bool:
    word = _FIRST_WORD.match(text := text[: 2 * MAX_LINE_LENGTH])
    shouted = bool(word and word[2] and word[1].isupper() and len(word[1]) > 3)
    return (
        shouted
        or _is_condition(text)
        or bool(meant_keyword(text) or _DEAL_TERMS.search(text) or _ORDER_SHAPE.search(text))
    )


def join_continuations(
    fields: list[Field], run_together: bool, *, as_formerly: bool
) -> list[Field]:
    joined: list[Field] = []
    position = 0
    while position < len(fields):
        item, position = fields[position], position + 1
        # Some mail programs make a paragraph of every line.
        is_unfinished = item.key in ORDER_TOPICS and not as_formerly and not reads_well(item)
        following = _strays_below(item, fields[position:], most_apart=2 if is_unfinished else 1)
        more_follows = any(later.key != STRAY for later in fields[position:])
        for count in range(len(following), 0, -1) if item.key != STRAY else ():
            longer = replace(item, raw=" ".join(f.raw for f in (item, *following[:count])).strip())
            if _continues(item, following[:count], longer, run_together, more_follows):
                item, position = longer, position + count
                break
        is_last = run_together and not more_follows
        joined.append(_without_tail(item, last=is_last, as_formerly=as_formerly))
    return joined


def _strays_below(item: Field, later: list[Field], most_apart: int) -> list[Field]:
    strays: list[Field] = []
    line = item.line
    for stray in later[:_MOST_CONTINUATIONS]:
        if stray.key != STRAY or stray.label or not line < stray.line <= line + most_apart:
            break
        strays.append(stray)
        line = stray.line
    return strays


def _without_tail(item: Field, *, last: bool, as_formerly: bool) -> Field:
    """Words after a whole order may be a signature, which must not be logged with the line."""
    free_text = item.key in (STRAY, *FREE_TEXT, "team", "round")
    if (
        free_text
        or len(item.text) > MAX_LINE_LENGTH
        or CONDITION.search(item.raw)
        or reads_well(item)
    ):
        return item
    words = item.raw.split()
    for count in range(len(words) - (2 if as_formerly else 1), 0, -1):
        start = replace(item, raw=" ".join(words[:count]))
        tail = " ".join(words[count:])
        if not (start.value and reads_well(start)):
            continue
        if as_formerly:
            is_prose = tail[0].isalpha()
        elif _ends_in_figure(start) and _is_farewell(tail):
            return start
        else:
            is_prose = _ends_in_figure(start) and _is_prose(tail, is_letter=last)
        if is_prose:
            # Where the line breaks are lost, that is simply the letter going on.
            return start if last else replace(start, raw=f"{start.raw} {MASK}")
    return item


def _ends_in_figure(order: Field) -> bool:
    """A blank form's `W  M  R` reads well too, but what follows it is its first amount."""
    return order.key == "standing" or bool(re.search(r"[0-9]\S*(?: \w{2,}\.?)?\Z", order.raw))


def _is_farewell(tail: str) -> bool:
    return is_closing(tail) or (after_farewell(tail) != tail and not _PART_OR_AMOUNT.search(tail))


def _is_prose(tail: str, *, is_letter: bool) -> bool:
    """Tells a name or a sentence from the rest of a faulty order, which is logged as typed."""
    if CONTACT_DETAILS.search(tail):
        return True
    words = tail.split()
    if len(words) < 2 or not tail[0].isalpha():
        return False
    if starts_with_kind(tail) or _PART_OR_AMOUNT.search(tail):
        return False
    return is_letter or len(words) > 2 or has_only_capitals(tail)


def _continues(
    item: Field, strays: list[Field], longer: Field, run_together: bool, more_follows: bool
) -> bool:
    free_text = not any(looks_like_order(stray.raw) for stray in strays)
    if item.key == "press":
        return run_together and not any(stray.follows_press for stray in strays)
    if item.key == "address":
        return free_text
    if item.key == "contact":
        if _is_in_asterisks(longer.raw):
            return True
        return free_text and _continues_contact(item, strays, run_together, more_follows)
    if item.key in (*PERSONAL, "team", "round"):
        return len(strays) == 1 and (run_together or not item.value) and free_text
    if reads_well(longer):
        return True
    return len(strays) == 1 and _is_faulty_rest(item, strays[0].raw, more_follows)


def _is_in_asterisks(text: str) -> bool:
    return text.count("*") == 2 and text[0] == text[-1] == "*"


def _continues_contact(
    contact: Field, strays: list[Field], run_together: bool, more_follows: bool
) -> bool:
    """A contact is published, so a name under the last line must not slip into it."""
    wrapped = len(contact.text) >= _WRAPPED_FROM
    if wrapped and len(strays) == 1 and strays[0].raw[0].islower():
        return True
    if not more_follows:
        return False
    return run_together or wrapped or not contact.raw or all(stray.indented for stray in strays)


def _is_faulty_rest(order: Field, text: str, more_follows: bool) -> bool:
    """A condition falls with its order, and the terms of an unfinished deal with that deal."""
    is_condition = _is_condition(text) or (more_follows and CONDITION.match(text.lstrip("(* ")))
    if is_condition and order.value:
        return True
    return order.key == "deal" and not reads_well(order) and bool(_DEAL_TERMS.search(text))


def reads_well(item: Field) -> bool:
    if len(item.raw) > 2 * MAX_LINE_LENGTH:
        return False
    try:
        if item.key in ORDER_TOPICS:
            orders = read_orders(item.key, item.value)
            return not any(isinstance(order, UnreadableOrder) for order in orders)
        if len(item.key) == 1:
            read_component(item.key, item.value)
        else:
            read_points(item.value)
    except UnreadableError:
        return False
    return True
