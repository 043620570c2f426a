"""T3 and T4: which lines are fit to be judged."""

from collections import Counter

from events.turbo2000.orders import (
    BidOrder,
    BuildOrder,
    ContactOrder,
    DealOrder,
    DevelopOrder,
    Order,
    PressOrder,
    Topic,
    TrainingOrder,
    UnreadableOrder,
)
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import Line, Referee

_RULE_OF_FORM: dict[Topic, str] = {
    "scrap": "T25",
    "build": "T27",
    "develop": "T28",
    "deal": "T29",
    "contact": "T35",
    "bid": "T36",
    "training": "T43",
    "entry": "T8",
    "points": "T9",
    "standing": "T46",
    "press": "T47",
    "unknown": "T3",
}
_FAULTS_OF_T4 = {"conditional", "doubtful_amount", "amount_too_large", "line_too_long"}


@Step
def screen_orders(referee: Referee) -> None:
    rules = referee.rules
    allowed = {
        "deal": rules.deal_lines,
        "contact": rules.contact_lines,
        "bid": rules.contract_lines,
        "press": 1,
    }
    used: Counter[tuple[str, str]] = Counter()
    for index, order in referee.in_play.given(Order):
        team = referee.team_named(order.team)
        if team is None:
            continue  # T6 has turned the whole sheet down.
        line = Line(index, team, order)
        topic = _limited_topic(order)
        if topic in allowed:
            used[team.name, topic] += 1
            if used[team.name, topic] > allowed[topic]:
                referee.reject(line, "T4", "too_many_lines", topic=topic, limit=allowed[topic])
                continue
        if _is_well_formed(referee, line):
            referee.admit(line)


def rule_broken_by(order: UnreadableOrder) -> str:
    return "T4" if order.reason in _FAULTS_OF_T4 else _RULE_OF_FORM[order.topic]


def _limited_topic(order: Order) -> str:
    if isinstance(order, DealOrder):
        return "deal"
    if isinstance(order, BidOrder):
        return "bid"
    if isinstance(order, ContactOrder):
        return "contact"
    if isinstance(order, PressOrder):
        return "press"
    return order.topic if isinstance(order, UnreadableOrder) else ""


def _amount_in(order: Order) -> int:
    if isinstance(order, BuildOrder | DevelopOrder | TrainingOrder):
        return order.amount
    if isinstance(order, DealOrder):
        return order.price
    return order.salary if isinstance(order, BidOrder) else 0


def _is_well_formed(referee: Referee, line: Line[Order]) -> bool:
    order = line.order
    unit = referee.rules.money_unit
    longest = referee.rules.contact_length
    if isinstance(order, UnreadableOrder):
        referee.reject(line, rule_broken_by(order), order.reason, **order.args)
    elif isinstance(order, ContactOrder) and len(order.message) > longest:
        referee.reject(line, "T4", "contact_too_long", length=len(order.message), limit=longest)
    elif (amount := _amount_in(order)) % unit:
        reason = "count_not_amount" if amount < unit else "odd_amount"
        referee.reject(line, "T4", reason, amount=amount, unit=unit)
    else:
        return True
    return False
