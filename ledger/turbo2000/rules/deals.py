"""T29 to T33, T35 and T47: offers, requests, their answers, contacts and press."""

from collections.abc import Callable
from typing import NamedTuple

from events.names import name_key
from events.turbo2000.deals import (
    AnswerOutbid,
    ContactPublished,
    DealAnswered,
    DealLapsed,
    DealPosted,
    DealStruck,
    PressPublished,
    Side,
)
from events.turbo2000.orders import (
    BuyOrder,
    ContactOrder,
    DealOrder,
    OfferOrder,
    PressOrder,
    RequestOrder,
    SellOrder,
)
from events.turbo2000.terms import Kind, split_part
from ledger.core.steps import Step
from ledger.turbo2000.rules.delivery import Agreement, deliver
from ledger.turbo2000.rules.referee import Claim, Line, Referee
from projections.turbo2000.state import Team

Answering = BuyOrder | SellOrder


class _Answer(NamedTuple):
    event: int
    terms: DealAnswered


@Step
def settle_answers(referee: Referee) -> None:
    teams = referee.state.teams.values()
    # T32: a team's published requests have first call on its credit.
    funds = {team.name: max(0, referee.spendable(team) - _requested(team)) for team in teams}
    answers: dict[DealPosted, list[_Answer]] = {}
    lines: list[Line[Answering]] = referee.lines(BuyOrder, SellOrder)
    for line in lines:
        if (posted := line_answered(referee, line)) and (
            answer := _answer(referee, line, posted, funds)
        ):
            answers.setdefault(posted, []).append(answer)
    open_deals = [posted for team in teams for posted in team.deals]
    agreements = [
        agreement
        for posted in open_deals
        if posted in answers
        for agreement in _allot(referee, posted, answers[posted])
    ]
    deliver(referee, agreements)
    for posted in open_deals:
        referee.record(DealLapsed(posted.team, posted.number, rule="T30"))


def _requested(team: Team) -> int:
    return sum(deal.quantity * deal.price for deal in team.deals if deal.side == "request")


def _is_addressed_properly(referee: Referee, line: Line[DealOrder]) -> bool:
    """T29, T30: says whether a deal's sender and addressee are valid, and rejects it if not."""
    sender = line.order.sender
    to = line.order.to
    if referee.team_named(sender) is not line.team:
        referee.reject(line, "T29", "wrong_sender", name=sender, team=line.team.name)
    elif to is not None and referee.team_named(to) is None:
        referee.reject(line, "T30", "unknown_team", name=to)
    elif to is not None and referee.team_named(to) is line.team:
        referee.reject(line, "T30", "deal_with_oneself")
    else:
        return True
    return False


def line_answered(referee: Referee, line: Line[Answering]) -> DealPosted | None:
    """T31: returns the first of the poster's lines that an answer satisfies.

    If there is none, it rejects the answer and returns None.
    """
    if not _is_addressed_properly(referee, line):
        return None
    order = line.order
    poster = referee.team_named(order.to) if order.to else None
    if poster is None:
        referee.reject(line, "T29", "answer_to_all")
        return None
    side: Side = "offer" if isinstance(order, BuyOrder) else "request"
    open_to_team = [
        posted
        for posted in poster.deals
        if posted.side == side and posted.to in (None, line.team.name)
    ]
    if not open_to_team:
        referee.reject(line, "T31", f"no_open_{side}", poster=poster.name)
        return None
    enough = _with_the_goods(referee, line, open_to_team)
    return _at_the_price(referee, line, enough) if enough else None


def _with_the_goods(
    referee: Referee, line: Line[Answering], open_to_team: list[DealPosted]
) -> list[DealPosted]:
    """T31: returns the lines with enough of what the answer names, and rejects it if none has."""
    order = line.order
    side = open_to_team[0].side
    poster = open_to_team[0].team
    goods = ", ".join(dict.fromkeys(posted.goods for posted in open_to_team))
    fitting = [posted for posted in open_to_team if _is_about(posted, order.part)]
    enough = [posted for posted in fitting if order.quantity <= posted.quantity]
    if order.part is None and len({name_key(posted.goods) for posted in open_to_team}) > 1:
        referee.reject(line, "T31", "which_offer", poster=poster, goods=goods)
    elif not fitting:
        referee.reject(line, "T31", f"not_the_{side}", poster=poster, goods=goods)
    elif not enough:
        most = max(posted.quantity for posted in fitting)
        referee.reject(line, "T31", "too_many_units", quantity=order.quantity, limit=most)
    else:
        return enough
    return []


def _at_the_price(
    referee: Referee, line: Line[Answering], enough: list[DealPosted]
) -> DealPosted | None:
    """T31: returns the first line whose price the answer meets, and rejects it if there is none.

    An offer's price is the least that it takes, and a request's the most that it pays.
    """
    price = line.order.price
    is_offer = enough[0].side == "offer"
    for posted in enough:
        if price >= posted.price if is_offer else price <= posted.price:
            return posted
    prices = [posted.price for posted in enough]
    if is_offer:
        referee.reject(line, "T31", "price_too_low", price=price, limit=min(prices))
    else:
        referee.reject(line, "T31", "price_too_high", price=price, limit=max(prices))
    return None


def _is_about(posted: DealPosted, typed: str | None) -> bool:
    if typed is None:
        return True
    part = split_part(typed)
    if posted.maker is not None and name_key(posted.maker) != name_key(part.maker):
        return False
    better_will_do = posted.side == "request" and part.rating > posted.rating
    return part.kind == posted.kind and (part.rating == posted.rating or better_will_do)


def _answer(
    referee: Referee, line: Line[Answering], posted: DealPosted, funds: dict[str, int]
) -> _Answer | None:
    order = line.order
    team = line.team.name
    quantity = line.order.quantity
    if isinstance(order, SellOrder):
        part = referee.part_named(order.part)
        _notice_unknown_maker(referee, line, split_part(part).maker)
    else:
        part = referee.part_named(posted.goods)
        if quantity * order.price > funds[team]:  # T32
            quantity = funds[team] // order.price
            referee.notify(
                line,
                "T32",
                "cut_by_credit",
                wanted=order.quantity,
                units=quantity,
                funds=funds[team],
            )
        funds[team] -= quantity * order.price
    if not quantity:
        return None
    terms = DealAnswered(
        team,
        posted.team,
        posted.number,
        posted.side,
        part,
        quantity,
        order.price,
        rule="T31",
        cause=line.index,
    )
    return _Answer(referee.record(terms), terms)


def _allot(referee: Referee, posted: DealPosted, answers: list[_Answer]) -> list[Agreement]:
    """T33: shares out a published line's quantity among its answers, the best price first."""
    sign = 1 if posted.side == "offer" else -1
    agreements: list[Agreement] = []
    left = posted.quantity
    last_served = answers[0].terms
    for cause, terms in referee.by_lot(
        answers,
        f"lot/deal/{posted.team}/{posted.number}",
        "T33",
        lambda answer: Claim(sign * answer.terms.price, answer.terms.team, answer.event),
    ):
        if served := min(left, terms.quantity):
            seller, buyer = (posted.team, terms.team)[::sign]
            deal = DealStruck(
                seller, buyer, terms.part, served, terms.price, rule="T33", cause=cause
            )
            agreements.append(Agreement(deal, referee.record(deal), cause, served))
            left -= served
        if served < terms.quantity:
            referee.record(
                AnswerOutbid(
                    team=terms.team,
                    poster=posted.team,
                    part=terms.part,
                    quantity=terms.quantity - served,
                    price=terms.price,
                    rival=last_served.team,
                    rival_price=last_served.price,
                    rule="T33",
                    cause=cause,
                )
            )
        if served:
            last_served = terms
    return agreements


@Step
def publish_lines(referee: Referee) -> None:
    """T30: publishes the round's valid offers and requests, to be answered in the next."""
    lines: list[Line[OfferOrder | RequestOrder]] = referee.lines(OfferOrder, RequestOrder)
    for line in lines:
        if not _is_addressed_properly(referee, line):
            continue
        order = line.order
        team = line.team
        if isinstance(order, RequestOrder):
            cost = _requested(team) + order.quantity * order.price
            funds = referee.spendable(team)
            if cost > funds:
                referee.reject(line, "T30", "request_beyond_credit", cost=cost, funds=funds)
                continue
        posted = as_posted(order, team.name, len(team.deals) + 1, referee.maker_named, line.index)
        if posted.maker:
            _notice_unknown_maker(referee, line, posted.maker)
        referee.record(posted)


def as_posted(
    order: OfferOrder | RequestOrder,
    team: str,
    number: int,
    spelling: Callable[[str], str],
    cause: int | None = None,
) -> DealPosted:
    goods: tuple[str | None, Kind, int] = (
        split_part(order.part)
        if isinstance(order, OfferOrder)
        else (order.maker, order.kind, order.rating)
    )
    maker, kind, rating = goods
    return DealPosted(
        team=team,
        number=number,
        side="offer" if isinstance(order, OfferOrder) else "request",
        quantity=order.quantity,
        kind=kind,
        rating=rating,
        price=order.price,
        maker=spelling(maker) if maker else None,
        to=spelling(order.to) if order.to else None,
        rule="T30",
        cause=cause,
    )


def _notice_unknown_maker(referee: Referee, line: Line[DealOrder], maker: str) -> None:
    # T30 lets a team deal in what doesn't exist yet, so the line stands.
    if name_key(maker) not in referee.state.makers:
        referee.notify(line, "T30", "unknown_maker", name=maker)


@Step
def publish_contacts(referee: Referee) -> None:
    """T35: publishes the teams' contact lines."""
    for line in referee.lines(ContactOrder):
        referee.record(
            ContactPublished(line.team.name, line.order.message, rule="T35", cause=line.index)
        )


@Step
def publish_press(referee: Referee) -> None:
    """T47: publishes the teams' press releases."""
    for line in referee.lines(PressOrder):
        referee.record(
            PressPublished(line.team.name, line.order.message, rule="T47", cause=line.index)
        )
