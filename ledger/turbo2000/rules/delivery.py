"""T34: deliveries, substitutes and penalties."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from events.names import name_key
from events.turbo2000.deals import DealStruck, DeliveryFailed, PartsDelivered
from events.turbo2000.money import team_account
from events.turbo2000.terms import split_part
from ledger.turbo2000.rules.referee import Claim, Grounds, Referee


@dataclass(slots=True)
class Agreement:
    """A deal, the indexes of its event and of the answer behind it, and the units still owed."""

    deal: DealStruck
    event: int
    answer: int
    owed: int


def deliver(referee: Referee, agreements: list[Agreement]) -> None:
    by_seller: dict[str, list[Agreement]] = {}
    for agreement in agreements:
        by_seller.setdefault(agreement.deal.seller, []).append(agreement)
    # Deals are simultaneous: nobody can pass on what he receives this round.
    in_stock = {seller: Counter(referee.state.teams[seller].stock) for seller in by_seller}
    for seller, at_hand in in_stock.items():
        queue = _serving_order(referee, seller, by_seller[seller])
        for agreement in queue:
            _hand_over(referee, agreement, agreement.deal.part, at_hand)
        for agreement in queue:
            while agreement.owed and (substitute := _substitute(agreement.deal.part, at_hand)):
                _hand_over(referee, agreement, substitute, at_hand)
            if agreement.owed:
                _pay_penalty(referee, agreement)


def _serving_order(referee: Referee, seller: str, agreements: list[Agreement]) -> list[Agreement]:
    by_price_and_lot = referee.by_lot(
        agreements,
        f"lot/delivery/{seller}",
        "T34",
        lambda agreement: Claim(agreement.deal.price, agreement.deal.buyer, agreement.event),
    )
    return [
        agreement
        for _, same_buyer in groupby(by_price_and_lot, lambda a: (a.deal.price, a.deal.buyer))
        for agreement in sorted(
            same_buyer, key=lambda a: (-split_part(a.deal.part).rating, a.answer)
        )
    ]


def _substitute(agreed_name: str, at_hand: Counter[str]) -> str | None:
    agreed = split_part(agreed_name)
    held = (split_part(name) for name, quantity in at_hand.items() if quantity)
    best = min(
        (part for part in held if part.kind == agreed.kind and part.rating >= agreed.rating),
        key=lambda part: (part.rating, part.maker != agreed.maker, name_key(part.maker)),
        default=None,
    )
    return str(best) if best else None


def _hand_over(referee: Referee, agreement: Agreement, part: str, at_hand: Counter[str]) -> None:
    quantity = min(agreement.owed, at_hand[part])
    if not quantity:
        return
    deal = agreement.deal
    at_hand[part] -= quantity
    agreement.owed -= quantity
    instead_of = None if part == deal.part else deal.part
    delivery = PartsDelivered(
        deal.seller,
        deal.buyer,
        part,
        quantity,
        deal.price,
        instead_of,
        rule="T34",
        cause=agreement.event,
    )
    cause = referee.record(delivery)
    seller = team_account(deal.seller)
    referee.charge(deal.buyer, seller, quantity * deal.price, "deal", Grounds("T34", cause, part))


def _pay_penalty(referee: Referee, agreement: Agreement) -> None:
    deal = agreement.deal
    owed = agreement.owed
    penalty = referee.rules.penalty(split_part(deal.part).kind)
    failure = DeliveryFailed(
        deal.seller, deal.buyer, deal.part, owed, penalty, rule="T34", cause=agreement.event
    )
    cause = referee.record(failure)
    buyer = team_account(deal.buyer)
    referee.charge(deal.seller, buyer, owed * penalty, "penalty", Grounds("T34", cause, deal.part))
