"""Which of two plans comes out ahead, once wear is set against prizes."""

from ledger.turbo2000.practice.estimates import Estimate
from ledger.turbo2000.practice.session import Prospects
from projections.core.wording import Wording


def _plan_with_more(difference: Estimate) -> str | None:
    """Names the plan with the higher figure, or none if the dice could explain the difference."""
    if abs(difference.value) <= difference.margin:
        return None
    return "B" if difference.value > 0 else "A"


def verdict(difference: Prospects, say: Wording) -> str:
    """Words the conclusion, and then its grounds. `difference` is plan B less plan A."""
    sentences = [
        _conclusion(difference, say),
        _on_money("prizes", difference.money, say),
        _on_money("wear", difference.wear_cost, say),
    ]
    losses = {"destroyed": difference.destroyed_parts, "injuries": difference.injuries}
    for topic, loss in losses.items():
        if plan := _plan_with_more(loss):
            in_100_races = say.decimal(100 * abs(loss.value), 1)
            sentences.append(say(f"practice.verdict.{topic}", plan=plan, count=in_100_races))
    return " ".join(sentences)


def _conclusion(difference: Prospects, say: Wording) -> str:
    """Calls a plan better only if it leads after wear, does no more damage and races no worse."""
    leader = _plan_with_more(difference.balance)
    if leader is None:
        return say("practice.verdict.even")
    damage = (difference.wear_cost, difference.destroyed_parts, difference.injuries)
    does_more_damage = any(_plan_with_more(figure) == leader for figure in damage)
    results = [figure for car in difference.cars for figure in (car.qualifying, car.places[0])]
    races_worse = any(_plan_with_more(figure) not in (None, leader) for figure in results)
    if does_more_damage:
        key = "trade_off"
    # A plan that buys its wins with ruined parts is no real alternative.
    elif races_worse and not _plan_with_more(difference.destroyed_parts):
        key = "cheaper"
    else:
        key = "better"
    return say(f"practice.verdict.{key}", plan=leader, amount=round(abs(difference.balance.value)))


def _on_money(topic: str, difference: Estimate, say: Wording) -> str:
    if plan := _plan_with_more(difference):
        return say(f"practice.verdict.more_{topic}", plan=plan, amount=round(abs(difference.value)))
    return say(f"practice.verdict.same_{topic}")
