"""Reads the value of one field of a sheet as orders."""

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
# "Turbo-R10", or just "R10".
_PART = _pattern(rf"(?:(?P<maker>{_NAME}?) ?- ?)?{_MODEL}")
_COUNTED_PART = _pattern(
    r"(?:(?P<quantity>[0-9]+)(?: ?[x\xd7] |\xd7| ))?"  # 2 x
    rf"(?P<part>{_NAME}? ?- ?[WMR] ?[0-9]+)(?: |\Z)"  # Turbo-R10
)
_LIST_SEPARATOR = _pattern(r" ?[,;+&] ?| (?:und|and) ")
_KIND_WORDS: dict[Kind, str] = {
    "W": "w|wagen|chassis",
    "M": "m|motor(?:en)?|engines?",
    "R": "r|reifen|t[yi]res",
}
# A kind before its amount, in BAU or ENTWICKLUNG. A match's `lastgroup` is W, M or R.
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
    rf"(?P<sender>{_NAME}) (?:an|to) (?P<to>{_NAME})(?: ?[:,] ?| )"  # Ford an Lotus:
    rf"(?:{DEAL_VERBS}) ?"  # Biete
    r"(?P<quantity>[0-9]+)(?: ?[x\xd7] | |(?=\())"  # 2
    r"(?P<goods>.*?) ?"  # Turbo-R10
    r"(?<![\w-])(?P<price_word>ab|from|bis(?: zu)?|up to|zu|at)(?: je)?(?![^\W\d])"  # ab
    r"(?P<price>.+)"  # 50.000
)
# By a deal's verb, the words that can stand before its price.
_PRICE_WORDS = {
    "offer": ("ab", "from"),
    "request": ("bis", "bis zu", "up to"),
    "buy": ("zu", "at"),
    "sell": ("zu", "at"),
}
# "Quast", or "Quast-F12".
_DRIVER = _pattern(r"(?P<driver>[^/#:]+?)(?: ?- ?F ?(?P<rating>[0-9]{1,4}))?")
# "Quast Jahr: 3 DM 500.000"
_BID = _pattern(
    r"(?P<driver>.+?),? (?:jahr|year)[ :]*(?P<year>[0-9]{1,4})(?:,? |(?=DM))(?P<salary>.+)"
)
_BLANK_BID = _pattern(r"(?:(?:jahr|year)[ :]*)?(?:DM)?")
# "Quast DM 50.000", or "Quast 50k".
_TRAINING = _pattern(r"(?P<driver>.+?),? (?P<amount>DM[ :]*[0-9].*|[0-9][^a-z]*(?:[a-z]+\.?)?)")
# The form has room for the player's own sum, as in "=> 14". It is not read.
_SUM = r"(?: ?(?:=>|=|->|\u21d2|\u2192|\u21e8) ?[0-9]*)?"
_SETTING = r"[ :]*(?:= ?(?=[0-9]))?(?P<setting>[0-9]{0,3})"
_COMPONENT = _pattern(rf"(?P<name>.*?){_SUM}")
# An engine has its boost, as in "+ D: 2", and a driver his daring, as in "+ E: 1".
_COMPONENT_WITH_SETTING = {
    "M": _pattern(rf"(?P<name>.*?) ?(?:\+ ?d?| d){_SETTING}{_SUM}"),
    "F": _pattern(rf"(?P<name>.*?) ?(?:\+ ?e?| e){_SETTING}{_SUM}"),
}
_PER_PIECE = _pattern(r" ?(?:(?:/|pro |je ) ?(?:St\xfcck|Stueck|Stk\.?)|each)\Z")
_POINTS = _pattern(r"(?P<points>[0-9]{1,9})(?: ?(?:LP|Punkte?|points?))?")
_AMOUNT_SEPARATORS = " ,;/|"
CONDITION = _pattern(
    r"(?<![\w-])(?:falls|wenn|sofern|sonst|ansonsten|andernfalls|solange|oder|nur"
    r"|if|unless|otherwise|else|provided|or|only)(?![\w-])"
)


class Component(NamedTuple):
    """One of an entry's four lines. `setting` is the boost or the daring."""

    name: str
    setting: int = 0
    stated_rating: int | None = None


class _Goods(NamedTuple):
    """A part whose maker may be left open, as in a request."""

    maker: str | None
    kind: Kind
    rating: int


class _Spending(NamedTuple):
    """One kind's share of a line BAU or ENTWICKLUNG."""

    kind: Kind
    # The whole share as it was typed, and the amount in it.
    text: str
    amount: str


def _read_money(typed: str) -> int:
    return read_amount(_PER_PIECE.sub("", typed.strip(" ,;")), MAX_AMOUNT)


def _read_quantity(typed: str | None) -> int:
    """Reads a number of parts, which is 1 if it was left out."""
    quantity = int(typed) if typed else 1
    if not 1 <= quantity <= MAX_QUANTITY:
        raise UnreadableError("bad_quantity", limit=MAX_QUANTITY)
    return quantity


@lru_cache(maxsize=4096)
def _read_goods(typed: str) -> _Goods:
    """Reads a part such as "Turbo-R10", or just "R10" without its maker."""
    match = _PART.fullmatch(typed)
    if not match or int(match["rating"]) == 0:
        raise UnreadableError("bad_part", text=typed)
    return _Goods(match["maker"], cast(Kind, match["kind"].upper()), int(match["rating"]))


@lru_cache(maxsize=4096)
def read_part(typed: str) -> Part:
    maker, kind, rating = _read_goods(typed)
    if maker is None:
        raise UnreadableError("maker_missing", text=typed)
    return Part(maker, kind, rating)


def read_counted_parts(typed: str) -> list[tuple[int, Part]]:
    """Reads `2 Turbo-R10` as a quantity and a part. Several may follow, with spaces between."""
    counted_parts = []
    position = 0
    while position < len(typed):
        match = _COUNTED_PART.match(typed, position)
        if not match:
            raise UnreadableError("bad_part", text=typed[position:])
        counted_parts.append((_read_quantity(match["quantity"]), read_part(match["part"])))
        position = match.end()
    return counted_parts


def _read_driver(typed: str) -> tuple[str, int | None]:
    """Returns a driver's name, and his rating if that is stated."""
    match = _DRIVER.fullmatch(typed)
    if not match:
        raise UnreadableError("bad_driver", text=typed)
    rating = int(match["rating"]) if match["rating"] else None
    return match["driver"], rating


def _read_scrap(value: str) -> list[Order]:
    """Reads a list of parts to scrap. A fault in one item of it leaves the others standing."""
    orders: list[Order] = []
    for typed_parts in _LIST_SEPARATOR.split(value):
        try:
            for quantity, part in read_counted_parts(typed_parts):
                orders.append(ScrapOrder(str(part), quantity))
        except UnreadableError as fault:
            orders.append(UnreadableOrder("scrap", fault.reason, fault.details))
    return orders


def _split_by_kind(value: str) -> list[_Spending]:
    """Splits "W 600.000, M 300.000" into one share for each kind of part: W, M or R.

    Returns an empty list unless the value begins with a kind.
    """
    kinds = list(_KIND.finditer(value))
    if not kinds or kinds[0].start() > 0:
        return []
    ends = [*(kind.start() for kind in kinds[1:]), len(value)]
    spendings = []
    for kind, end in zip(kinds, ends, strict=True):
        amount = value[kind.end() : end].strip(_AMOUNT_SEPARATORS)
        spendings.append(_Spending(cast(Kind, kind.lastgroup), value[kind.start() : end], amount))
    return spendings


def _read_spending(
    topic: Topic, order_type: type[BuildOrder | DevelopOrder], value: str
) -> list[Order]:
    """Reads the amounts of BAU (build) or ENTWICKLUNG (develop), as one order for each kind.

    A faulty amount for one kind of part leaves the others standing (T4).
    """
    spendings = _split_by_kind(value)
    if not spendings:
        raise UnreadableError(f"bad_{topic}")
    orders: list[Order] = []
    for spending in spendings:
        is_blank = not spending.amount.strip("-_ ")
        if is_blank:
            continue
        try:
            orders.append(order_type(spending.kind, _read_money(spending.amount)))
        except UnreadableError as fault:
            orders.append(UnreadableOrder(topic, fault.reason, fault.details))
    return orders


def _read_build(value: str) -> list[Order]:
    return _read_spending("build", BuildOrder, value)


def _read_develop(value: str) -> list[Order]:
    return _read_spending("develop", DevelopOrder, value)


def starts_with_kind(text: str) -> bool:
    return bool(_KIND.match(text))


def without_kinds(value: str, kinds: Container[Kind]) -> str:
    """Returns the value of a line BAU or ENTWICKLUNG without the amounts for these kinds."""
    spendings = _split_by_kind(value)
    if not spendings:
        return value
    remaining_texts = [spending.text for spending in spendings if spending.kind not in kinds]
    return "".join(remaining_texts).strip(_AMOUNT_SEPARATORS)


def _read_deal(value: str) -> list[Order]:
    """Reads an offer, a request, a purchase or a sale. Only a purchase may leave out the part."""
    match = _DEAL.fullmatch(value)
    if not match:
        raise UnreadableError("bad_deal")
    verb = next(verb for verb in _PRICE_WORDS if match[verb])
    if match["price_word"].lower() not in _PRICE_WORDS[verb]:
        raise UnreadableError("bad_deal")
    sender = match["sender"]
    addressee = None if match["to"].lower() in ("alle", "all") else match["to"]
    quantity = _read_quantity(match["quantity"])
    price = _read_money(match["price"].strip())
    goods = match["goods"].strip("() ")
    if verb == "buy":
        part = str(read_part(goods)) if goods else None
        return [BuyOrder(sender, addressee, quantity, price, part)]
    if not goods:
        raise UnreadableError("bad_deal")
    if verb == "request":
        maker, kind, rating = _read_goods(goods)
        return [RequestOrder(sender, addressee, quantity, price, kind, rating, maker)]
    order_type = OfferOrder if verb == "offer" else SellOrder
    return [order_type(sender, addressee, quantity, price, str(read_part(goods)))]


def _read_bid(value: str) -> list[Order]:
    if _BLANK_BID.fullmatch(value):
        return []
    match = _BID.fullmatch(value)
    if not match:
        raise UnreadableError("bad_bid")
    driver, rating = _read_driver(match["driver"])
    return [BidOrder(driver, int(match["year"]), _read_money(match["salary"]), rating)]


def _read_training(value: str) -> list[Order]:
    is_blank = value.upper() == "DM"
    if is_blank:
        return []
    match = _TRAINING.fullmatch(value)
    if not match:
        raise UnreadableError("bad_training")
    driver, rating = _read_driver(match["driver"])
    return [TrainingOrder(driver, _read_money(match["amount"]), rating)]


def _read_standing(value: str) -> list[Order]:
    answer = value.lower().rstrip(".!")
    if answer not in ("ja", "yes", "nein", "no"):
        raise UnreadableError("bad_standing")
    return [StandingOrder(answer in ("ja", "yes"))]


_READERS: dict[Topic, Callable[[str], list[Order]]] = {
    "scrap": _read_scrap,
    "build": _read_build,
    "develop": _read_develop,
    "deal": _read_deal,
    "bid": _read_bid,
    "training": _read_training,
    "standing": _read_standing,
}
ORDER_TOPICS = tuple(_READERS)


def read_orders(topic: Topic, value: str) -> list[Order]:
    """Returns the orders in one field. What cannot be read is an `UnreadableOrder` among them."""
    if not value:
        return []
    try:
        orders = _READERS[topic](value)
    except UnreadableError as fault:
        orders = [UnreadableOrder(topic, fault.reason, fault.details)]
    # There is no telling how much of a line an "if" covers, so the whole line is rejected.
    if _is_conditional(topic, value, orders):
        return [UnreadableOrder(topic, "conditional")]
    return orders


def _is_conditional(topic: Topic, value: str, orders: list[Order]) -> bool:
    """Tells whether a field's value has a condition ("if ..."). `orders` were read from it."""
    if any(isinstance(order, UnreadableOrder) for order in orders):
        return bool(CONDITION.search(value))
    if topic not in ("bid", "training"):
        return False
    # A driver's name is free text, so a condition can hide in a line that has no fault. With a
    # capital, the word is taken for a part of the name.
    condition = CONDITION.search(value)
    return bool(condition and condition[0].islower())


@lru_cache(maxsize=4096)
def read_component(letter: str, value: str) -> Component | None:
    """Reads the line W, M, R or F of an entry sheet. Returns None if it is blank."""
    name, setting = _name_and_setting(letter, value)
    if not name and not setting:
        return None
    lacks_setting = letter in _COMPONENT_WITH_SETTING and not setting
    if not name or lacks_setting:
        raise UnreadableError("conditional" if CONDITION.search(value) else f"bad_field_{letter}")
    if letter == "F":
        driver, rating = _read_driver(name)
        return Component(driver, int(setting), rating)
    if not _PART.fullmatch(name) and CONDITION.search(value):
        raise UnreadableError("conditional")
    part = read_part(name)
    if part.kind != letter:
        raise UnreadableError("wrong_kind", part=str(part), kind=letter)
    return Component(str(part), int(setting) if setting else 0)


def _name_and_setting(letter: str, value: str) -> tuple[str, str]:
    """Splits a line of an entry into the name, and the engine's boost or the driver's daring.

    `letter` is W, M, R or F. What the value lacks is returned as "".
    """
    if letter in _COMPONENT_WITH_SETTING:
        match = _COMPONENT_WITH_SETTING[letter].fullmatch(value)
        if match:
            return match["name"].strip(" ,"), match["setting"]
    match = _COMPONENT.fullmatch(value)
    name = match["name"].strip(" ,") if match else ""
    return name, ""


@lru_cache(maxsize=4096)
def read_points(value: str) -> int | None:
    """Reads a number of performance points. Returns None if the value is blank."""
    if not value:
        return None
    if match := _POINTS.fullmatch(value):
        return int(match["points"])
    raise UnreadableError("conditional" if CONDITION.search(value) else "bad_points")
