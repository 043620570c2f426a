"""T23 and T24: debts."""

from events.turbo2000.teams import CreditLimitExceeded, InterestCharged
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import BANK, Grounds, Referee
from projections.turbo2000.state import State, Team


@Step
def charge_interest(referee: Referee) -> None:
    """T23: charges interest on each debt, rounded up to a whole unit of money."""
    percent = referee.rules.interest_percent
    unit = referee.rules.money_unit
    for team in referee.state.teams.values():
        if team.cash < 0 and percent:
            debt = -team.cash
            units = -(-debt * percent // (100 * unit))
            cause = referee.record(InterestCharged(team.name, debt, percent, rule="T23"))
            referee.charge(team.name, BANK, units * unit, "interest", Grounds("T23", cause))


def beyond_limit(state: State) -> list[Team]:
    """T24: returns the teams whose debt is beyond their credit limit."""
    return [team for team in state.teams.values() if -team.cash > state.credit_limit(team)]


@Step
def flag_debtors(referee: Referee) -> None:
    for team in beyond_limit(referee.state):
        limit = referee.state.credit_limit(team)
        referee.record(CreditLimitExceeded(team.name, -team.cash, limit, rule="T24"))
