"""FD26 and FD27: XP earned, spent and lost."""

from events.formula_de import league
from events.formula_de.terms import Status
from ledger.core.steps import Step
from ledger.tabletop.rules import Referee, require
from projections.formula_de.state.model import State


def decay(amount: int, missed: int) -> int:
    """Returns how much of an amount is lost: `missed` per cent, with halves rounded up."""
    return min(amount, (amount * missed + 50) // 100)


def spend(
    referee: Referee[State], name: str, price: int, purpose: league.Spending, rule: str
) -> None:
    """Takes XP from a driver for something that he buys.

    What was bought at the table stands, even if a correction takes away the XP that paid.
    """
    has = referee.state.drivers[name].xp
    if has < price:
        require(referee.replaying, rule, "too_little_xp", driver=name, has=has, price=price)
        referee.record(league.PastKept(name, "xp", rule=rule))
    if amount := min(has, price):
        referee.record(league.XpSpent(name, purpose, amount, has - amount, rule=rule))


@Step
def after_race(referee: Referee[State], name: str, status: Status) -> None:
    driver = referee.state.drivers[name]
    rules = referee.state.rules
    if status == "dns":
        lost = decay(driver.xp, driver.missed + 1)
        referee.record(
            league.XpDecayed(name, driver.missed + 1, lost, driver.xp - lost, rule="FD27")
        )
    else:
        earned = rules.finisher_xp if status == "finished" else rules.starter_xp
        referee.record(league.XpEarned(name, earned, driver.xp + earned, rule="FD26"))
