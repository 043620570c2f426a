"""Which of two plans comes out ahead, once wear is set against prizes."""

from ledger.turbo2000.practice.estimates import Estimate
from ledger.turbo2000.practice.session import Prospects
from projections.core.wording import Wording


def _plan_with_more(difference: Estimate) -> str | None:
    """Returns "A" or "B" for the plan with the higher figure, given B's figure less A's.

    It returns None if the difference is within its margin of error, and so could be luck.
    """
    if abs(difference.value) <= difference.margin:
        return None
    return "B" if difference.value > 0 else "A"


def verdict(difference: Prospects, say: Wording) -> str:
    """Words which of two plans is better, and why. `difference` is plan B less plan A."""
    sentences = [
        _conclusion(difference, say),
        _sentence_on_money("prizes", difference.money, say),
        _sentence_on_money("wear", difference.wear_cost, say),
    ]
    losses = {"destroyed": difference.destroyed_parts, "injuries": difference.injuries}
    for topic, loss in losses.items():
        if plan := _plan_with_more(loss):
            in_100_races = say.decimal(100 * abs(loss.value), 1)
            sentences.append(say(f"practice.verdict.{topic}", plan=plan, count=in_100_races))
    return " ".join(sentences)


def _conclusion(difference: Prospects, say: Wording) -> str:
    """Words which plan leads in prize money less the cost of wear, if either does.

    The leader is called a trade-off if it does more damage. It is called cheaper if it races worse
    and both plans destroy about as many parts. Otherwise it is called better.
    """
    leader = _plan_with_more(difference.balance)
    if leader is None:
        return say("practice.verdict.even")
    # If the other plan wins more only by destroying more parts, the leader is still the better.
    are_equally_ruinous = _plan_with_more(difference.destroyed_parts) is None
    if _does_more_damage(leader, difference):
        key = "trade_off"
    elif _races_worse(leader, difference) and are_equally_ruinous:
        key = "cheaper"
    else:
        key = "better"
    return say(f"practice.verdict.{key}", plan=leader, amount=round(abs(difference.balance.value)))


def _does_more_damage(plan: str, difference: Prospects) -> bool:
    """Says whether a plan clearly costs more wear, destroys more parts or injures more drivers."""
    damages = (difference.wear_cost, difference.destroyed_parts, difference.injuries)
    return any(_plan_with_more(damage) == plan for damage in damages)


def _races_worse(plan: str, difference: Prospects) -> bool:
    """Says whether any car is clearly less likely to qualify or to win under this plan."""
    rival_plan = "A" if plan == "B" else "B"
    for car in difference.cars:
        winning = car.places[0]
        if rival_plan in (_plan_with_more(car.qualifying), _plan_with_more(winning)):
            return True
    return False


def _sentence_on_money(topic: str, difference: Estimate, say: Wording) -> str:
    """Words which plan has more prizes or more wear, and by how much."""
    if plan := _plan_with_more(difference):
        return say(f"practice.verdict.more_{topic}", plan=plan, amount=round(abs(difference.value)))
    return say(f"practice.verdict.same_{topic}")
