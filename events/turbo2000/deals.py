"""The market (T29 to T35)."""

from typing import Literal

from events.base import Outcome
from events.turbo2000.terms import Kind

Side = Literal["offer", "request"]


class DealPosted(Outcome, frozen=True, tag="deal.posted"):
    """A team publishes an offer or a request. `number` is its place among the team's lines.

    Without `to` it is open to all, and without `maker` any maker's parts will do.
    """

    team: str
    number: int
    side: Side
    quantity: int
    kind: Kind
    rating: int
    price: int
    maker: str | None = None
    to: str | None = None

    @property
    def goods(self) -> str:
        model = f"{self.kind}{self.rating}"
        return f"{self.maker}-{model}" if self.maker else model


class DealLapsed(Outcome, frozen=True, tag="deal.lapsed"):
    team: str
    number: int


class DealAnswered(Outcome, frozen=True, tag="deal.answered"):
    """A valid answer to a published line, after any cut for credit."""

    team: str
    poster: str
    number: int
    side: Side
    part: str
    quantity: int
    price: int


class AnswerOutbid(Outcome, frozen=True, tag="deal.outbid"):
    """Others came first for `quantity` units. The last of them was `rival`, at `rival_price`."""

    team: str
    poster: str
    part: str
    quantity: int
    price: int
    rival: str
    rival_price: int


class Trade(Outcome, frozen=True):
    seller: str
    buyer: str
    part: str
    quantity: int


class DealStruck(Trade, frozen=True, tag="deal.struck"):
    price: int


class PartsDelivered(Trade, frozen=True, tag="deal.delivered"):
    """A seller hands over parts. With `instead_of`, `part` is a substitute."""

    price: int
    instead_of: str | None = None


class DeliveryFailed(Trade, frozen=True, tag="deal.failed"):
    unit_penalty: int


class ContactPublished(Outcome, frozen=True, tag="contact.published"):
    team: str
    message: str


class PressPublished(Outcome, frozen=True, tag="press.published"):
    team: str
    message: str
