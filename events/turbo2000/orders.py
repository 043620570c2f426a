"""What the players hand in. Names stand as they were typed; the rules resolve them."""

import hashlib
from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from events.base import Input
from events.codec import encode
from events.names import name_key
from events.turbo2000.remarks import Arguments
from events.turbo2000.terms import Kind

Topic = Literal[
    "scrap", "build", "develop", "deal", "contact", "bid", "training", "entry", "points", "unknown",
    "standing", "press",
]  # fmt: skip
MAX_PRESS_LENGTH = 1000


class SheetReceived(Input, frozen=True, tag="sheet.received"):
    """A team's orders follow. `signed`: its order sheet gave a player's name and address (T6)."""

    team: str
    hash: str
    order_sheet: bool
    signed: bool = False
    late: bool = False
    # T48: its order sheet was put together from several.
    with_addendum: bool = False


class SheetRedated(Input, frozen=True, tag="sheet.redated"):
    team: str
    written_for: str
    reason: str


class SheetEntered(Input, frozen=True, tag="sheet.entered"):
    """T50: the game master has written the team's order sheet, or the entries for these drivers."""

    team: str
    reason: str
    order_sheet: bool = False
    drivers: tuple[str, ...] = ()


class Reading(Input, frozen=True):
    """A line that was read otherwise than it was typed. Its order has the text that was meant."""

    team: str
    line: int
    typed: str
    meant: str


class LineInterpreted(Reading, frozen=True, tag="sheet.interpreted"):
    reason: str


class LineCompleted(Reading, frozen=True, tag="sheet.completed"):
    """A reading of a line that could mean only this. An audit works it out again."""


# What the game master did to a team's sheets before they were played. It is printed.
DESK_ACTS = (SheetRedated, LineInterpreted, SheetEntered)


class Order(Input, frozen=True, kw_only=True):
    """One order as understood, with the number and the text of the line that gave it."""

    team: str = ""
    line: int = 0
    text: str = ""


class UnreadableOrder(Order, frozen=True, tag="order.unreadable"):
    topic: Topic
    reason: str
    args: Arguments = {}
    driver: str = ""


class ScrapOrder(Order, frozen=True, tag="order.scrap"):
    part: str
    quantity: int


class BuildOrder(Order, frozen=True, tag="order.build"):
    kind: Kind
    amount: int


class DevelopOrder(Order, frozen=True, tag="order.develop"):
    kind: Kind
    amount: int


class DealOrder(Order, frozen=True):
    """T29: a line that offers, requests, buys or sells. Without `to` it goes to all."""

    sender: str
    to: str | None
    quantity: int
    price: int


class OfferOrder(DealOrder, frozen=True, tag="order.offer"):
    part: str


class RequestOrder(DealOrder, frozen=True, tag="order.request"):
    kind: Kind
    rating: int
    maker: str | None = None


class BuyOrder(DealOrder, frozen=True, tag="order.buy"):
    part: str | None = None


class SellOrder(DealOrder, frozen=True, tag="order.sell"):
    part: str


class ContactOrder(Order, frozen=True, tag="order.contact"):
    message: str


class PressOrder(Order, frozen=True, tag="order.press"):
    """T47: a press release. Each line of `message` is a paragraph."""

    message: str


class StandingOrder(Order, frozen=True, tag="order.standing"):
    """T46: a team says whether its cars are to race on when it sends no sheet."""

    holds: bool


class BidOrder(Order, frozen=True, tag="order.bid"):
    driver: str
    year: int
    salary: int
    stated_rating: int | None = None


class TrainingOrder(Order, frozen=True, tag="order.training"):
    driver: str
    amount: int
    stated_rating: int | None = None


class EntryOrder(Order, frozen=True, tag="order.entry"):
    """A whole entry sheet. `points` starts with qualifying; `lines` says where each field stood."""

    chassis: str
    engine: str
    tyres: str
    driver: str
    boost: int
    daring: int
    points: tuple[int, ...]
    stated_rating: int | None = None
    stated_performance: int | None = None
    lines: dict[str, int] = {}


def goes_with_entries(order: Order) -> bool:
    if isinstance(order, UnreadableOrder):
        return order.topic in ("entry", "points", "training")
    return isinstance(order, EntryOrder | TrainingOrder)


def as_understood(order: Order) -> Order:
    """Returns an order without what depends on the layout of its sheet."""
    if type(order) is EntryOrder:
        return replace(order, team="", line=0, text="", lines={})
    return replace(order, team="", line=0, text="")


def sheet_hash(round_label: str, team: str, orders: Iterable[Order]) -> str:
    """Returns the hash that a receipt and the gazette both print, for a player to compare."""
    heading = f"{round_label} {name_key(team)}\n".encode()
    return hashlib.sha256(heading + encode([as_understood(order) for order in orders])).hexdigest()
