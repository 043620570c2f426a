"""The value of one field of a sheet, read as an order."""

import re
from collections.abc import Callable, Container
from functools import lru_cache
from typing import NamedTuple, cast

from events.turbo2000.house_rules import MAX_AMOUNT, MAX_QUANTITY
from events.turbo2000.orders import (
    BidOrder,
    BuildOrder,
    BuyOrder,
    DevelopOrder,
    OfferOrder,
    Order,
    RequestOrder,
    ScrapOrder,
    SellOrder,
    StandingOrder,
    Topic,
    TrainingOrder,
    UnreadableOrder,
)
from events.turbo2000.terms import Kind, Part
from ledger.files.faults import UnreadableError
from ledger.turbo2000.sheets.amounts import read_amount


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_NAME = r"[^\W_][\w-]*"
_MODEL = r"(?P<kind>[WMR]) ?(?P<rating>[0-9]{1,4})"
_PART = _pattern(rf"(?:(?P<maker>{_NAME}?) ?- ?)?{_MODEL}")
_COUNTED_PART = _pattern(
    rf"(?:(?P<quantity>[0-9]+)(?: ?[x\xd7] |\xd7| ))?(?P<part>{_NAME}? ?- ?[WMR] ?[0-9]+)(?: |\Z)"
)
_LIST_SEPARATOR = _pattern(r" ?[,;+&] ?| (?:und|and) ")
_KIND_WORDS: dict[Kind, str] = {
    "W": "w|wagen|chassis",
    "M": "m|motor(?:en)?|engines?",
    "R": "r|reifen|t[yi]res",
}
_KIND = _pattern(
    r"(?<![\w-])(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _KIND_WORDS.items())
    + r")(?![^\W\d])[ :=]*"
)
DEAL_VERBS = (
    r"(?P<offer>biete|offer)|(?P<request>suche|request|want|seek)"
    r"|(?P<buy>kaufe|buy)|(?P<sell>verkaufe|sell)"
)
_DEAL = _pattern(
    rf"(?P<sender>{_NAME}) (?:an|to) (?P<to>{_NAME})(?: ?[:,] ?| )(?:{DEAL_VERBS}) ?"
    r"(?P<quantity>[0-9]+)(?: ?[x\xd7] | |(?=\())(?P<goods>.*?) ?"
    r"(?<![\w-])(?P<word>ab|from|bis(?: zu)?|up to|zu|at)(?: je)?(?![^\W\d])(?P<price>.+)"
)
_PRICE_WORDS = {
    "offer": ("ab", "from"),
    "request": ("bis", "bis zu", "up to"),
    "buy": ("zu", "at"),
    "sell": ("zu", "at"),
}
_DRIVER = _pattern(r"(?P<driver>[^/#:]+?)(?: ?- ?F ?(?P<rating>[0-9]{1,4}))?")
_BID = _pattern(
    r"(?P<who>.+?),? (?:jahr|year)[ :]*(?P<year>[0-9]{1,4})(?:,? |(?=DM))(?P<salary>.+)"
)
_BLANK_BID = _pattern(r"(?:(?:jahr|year)[ :]*)?(?:DM)?")
_TRAINING = _pattern(r"(?P<who>.+?),? (?P<amount>DM[ :]*[0-9].*|[0-9][^a-z]*(?:[a-z]+\.?)?)")
_COMPUTED = r"(?: ?(?:=>|=|->|\u21d2|\u2192|\u21e8) ?[0-9]*)?"
_COMPONENT = _pattern(rf"(?P<what>.*?){_COMPUTED}")
_TUNED = {
    "M": _pattern(
        rf"(?P<what>.*?) ?(?:\+ ?d?| d)[ :]*(?:= ?(?=[0-9]))?(?P<setting>[0-9]{{0,3}}){_COMPUTED}"
    ),
    "F": _pattern(
        rf"(?P<what>.*?) ?(?:\+ ?e?| e)[ :]*(?:= ?(?=[0-9]))?(?P<setting>[0-9]{{0,3}}){_COMPUTED}"
    ),
}
_EACH = _pattern(r" ?(?:(?:/|pro |je ) ?(?:St\xfcck|Stueck|Stk\.?)|each)\Z")
_POINTS = _pattern(r"(?P<points>[0-9]{1,9})(?: ?(?:LP|Punkte?|points?))?")
CONDITION = _pattern(
    r"(?<![\w-])(?:falls|wenn|sofern|sonst|ansonsten|andernfalls|solange|oder|nur"
    r"|if|unless|otherwise|else|provided|or|only)(?![\w-])"
)


class Component(NamedTuple):
    """One of an entry's four lines. `setting` is the boost or the daring."""

    name: str
    setting: int = 0
    stated_rating: int | None = None


def _amount(typed: str) -> int:
    return read_amount(_EACH.sub("", typed.strip(" ,;")), MAX_AMOUNT)


def _quantity(typed: str | None) -> int:
    quantity = int(typed or 1)
    if not 1 <= quantity <= MAX_QUANTITY:
        raise UnreadableError("bad_quantity", limit=MAX_QUANTITY)
    return quantity


@lru_cache(maxsize=4096)
def _goods(typed: str) -> tuple[str | None, Kind, int]:
    found = _PART.fullmatch(typed)
    if not found or not int(found["rating"]):
        raise UnreadableError("bad_part", text=typed)
    return found["maker"], cast(Kind, found["kind"].upper()), int(found["rating"])


@lru_cache(maxsize=4096)
def read_part(typed: str) -> Part:
    maker, kind, rating = _goods(typed)
    if maker is None:
        raise UnreadableError("maker_missing", text=typed)
    return Part(maker, kind, rating)


def read_counted_parts(typed: str) -> list[tuple[int, Part]]:
    """`2 Turbo-R10`, or several such with only spaces between them."""
    found, position = [], 0
    while position < len(typed):
        item = _COUNTED_PART.match(typed, position)
        if not item:
            raise UnreadableError("bad_part", text=typed[position:])
        found.append((_quantity(item["quantity"]), read_part(item["part"])))
        position = item.end()
    return found


def _driver(typed: str) -> tuple[str, int | None]:
    found = _DRIVER.fullmatch(typed)
    if not found:
        raise UnreadableError("bad_driver", text=typed)
    return found["driver"], int(found["rating"]) if found["rating"] else None


def _scrap(value: str) -> list[Order]:
    return [
        order
        for item in _LIST_SEPARATOR.split(value)
        for order in _guarded("scrap", _scrap_item, item)
    ]


def _scrap_item(item: str) -> list[Order]:
    return [ScrapOrder(str(part), quantity) for quantity, part in read_counted_parts(item)]


def _spending(topic: Topic, sort: type[BuildOrder | DevelopOrder], value: str) -> list[Order]:
    """T4: each kind counts as a line of its own."""
    marks = list(_KIND.finditer(value))
    if not marks or marks[0].start():
        raise UnreadableError(f"bad_{topic}")
    orders: list[Order] = []
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), None], strict=True):
        amount = value[mark.end() : end].strip(" ,;/|")
        if amount.strip("-_ "):
            try:
                orders.append(sort(cast(Kind, mark.lastgroup), _amount(amount)))
            except UnreadableError as fault:
                orders.append(UnreadableOrder(topic, fault.reason, fault.details))
    return orders


def starts_with_kind(text: str) -> bool:
    return bool(_KIND.match(text))


def without_kinds(value: str, kinds: Container[Kind]) -> str:
    """The value of a line BAU or ENTWICKLUNG, less the amounts for these kinds."""
    marks = list(_KIND.finditer(value))
    if not marks or marks[0].start():
        return value
    ends = [*(mark.start() for mark in marks[1:]), None]
    pieces = zip(marks, ends, strict=True)
    kept = (value[mark.start() : end] for mark, end in pieces if mark.lastgroup not in kinds)
    return "".join(kept).strip(" ,;/|")


def _deal(value: str) -> list[Order]:
    found = _DEAL.fullmatch(value)
    form = next((form for form in _PRICE_WORDS if found and found[form]), "")
    if not found or found["word"].lower() not in _PRICE_WORDS[form]:
        raise UnreadableError("bad_deal")
    to = None if found["to"].lower() in ("alle", "all") else found["to"]
    terms = (found["sender"], to, _quantity(found["quantity"]), _amount(found["price"].strip()))
    goods = found["goods"].strip("() ")
    if form == "buy":
        return [BuyOrder(*terms, str(read_part(goods)) if goods else None)]
    if not goods:
        raise UnreadableError("bad_deal")
    if form == "request":
        maker, kind, rating = _goods(goods)
        return [RequestOrder(*terms, kind, rating, maker)]
    return [(OfferOrder if form == "offer" else SellOrder)(*terms, str(read_part(goods)))]


def _bid(value: str) -> list[Order]:
    if _BLANK_BID.fullmatch(value):
        return []
    found = _BID.fullmatch(value)
    if not found:
        raise UnreadableError("bad_bid")
    driver, rating = _driver(found["who"])
    return [BidOrder(driver, int(found["year"]), _amount(found["salary"]), rating)]


def _training(value: str) -> list[Order]:
    if value.upper() == "DM":
        return []
    found = _TRAINING.fullmatch(value)
    if not found:
        raise UnreadableError("bad_training")
    driver, rating = _driver(found["who"])
    return [TrainingOrder(driver, _amount(found["amount"]), rating)]


def _standing(value: str) -> list[Order]:
    if (word := value.lower().rstrip(".!")) not in ("ja", "yes", "nein", "no"):
        raise UnreadableError("bad_standing")
    return [StandingOrder(word in ("ja", "yes"))]


_READERS: dict[Topic, Callable[[str], list[Order]]] = {
    "scrap": _scrap,
    "build": lambda value: _spending("build", BuildOrder, value),
    "develop": lambda value: _spending("develop", DevelopOrder, value),
    "deal": _deal,
    "bid": _bid,
    "training": _training,
    "standing": _standing,
}


ORDER_TOPICS = tuple(_READERS)


def _guarded(topic: Topic, read: Callable[[str], list[Order]], value: str) -> list[Order]:
    try:
        return read(value)
    except UnreadableError as fault:
        return [UnreadableOrder(topic, fault.reason, fault.details)]


def read_orders(topic: Topic, value: str) -> list[Order]:
    """The orders in one field. What cannot be read is an `UnreadableOrder` among them."""
    orders = _guarded(topic, _READERS[topic], value) if value else []
    faulty = any(isinstance(order, UnreadableOrder) for order in orders)
    # There is no telling how much of a line a condition covers, so it takes all of it.
    if (faulty or topic in ("bid", "training")) and _is_conditional(value, faulty):
        return [UnreadableOrder(topic, "conditional")]
    return orders


def _is_conditional(value: str, faulty: bool) -> bool:
    # A driver's name is free text, so a condition can hide in a line that reads well.
    found = CONDITION.search(value)
    return bool(found and (faulty or found[0].islower()))


@lru_cache(maxsize=4096)
def read_component(letter: str, value: str) -> Component | None:
    """A line W, M, R or F of an entry sheet; None if it is blank."""
    tuned = _TUNED[letter].fullmatch(value) if letter in _TUNED else None
    found = tuned or _COMPONENT.fullmatch(value)
    what, setting = found["what"].strip(" ,") if found else "", tuned["setting"] if tuned else ""
    if not what and not setting:
        return None
    if not what or (letter in _TUNED and not setting):
        raise UnreadableError("conditional" if CONDITION.search(value) else f"bad_field_{letter}")
    if letter == "F":
        driver, rating = _driver(what)
        return Component(driver, int(setting), rating)
    if not _PART.fullmatch(what) and CONDITION.search(value):
        raise UnreadableError("conditional")
    part = read_part(what)
    if part.kind != letter:
        raise UnreadableError("wrong_kind", part=str(part), kind=letter)
    return Component(str(part), int(setting or 0))


@lru_cache(maxsize=4096)
def read_points(value: str) -> int | None:
    if not value:
        return None
    if found := _POINTS.fullmatch(value):
        return int(found["points"])
    raise UnreadableError("conditional" if CONDITION.search(value) else "bad_points")
