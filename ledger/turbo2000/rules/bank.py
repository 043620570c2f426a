"""T23 and T24: debts."""

from events.turbo2000.teams import CreditLimitExceeded, InterestCharged
from ledger.core.steps import Step
from ledger.turbo2000.rules.office import BANK, Office
from projections.turbo2000.state import State, Team


@Step
def charge_interest(office: Office) -> None:
    """T23."""
    percent, unit = office.rules.interest_percent, office.rules.money_unit
    for team in office.state.teams.values():
        if team.cash < 0 and percent:
            debt = -team.cash
            units = -(-debt * percent // (100 * unit))
            cause = office.record(InterestCharged(team.name, debt, percent, rule="T23"))
            office.charge(team.name, BANK, units * unit, "interest", "T23", cause)


def beyond_limit(state: State) -> list[Team]:
    """T24."""
    return [team for team in state.teams.values() if -team.cash > state.credit_limit(team)]


@Step
def flag_debtors(office: Office) -> None:
    for team in beyond_limit(office.state):
        limit = office.state.credit_limit(team)
        office.record(CreditLimitExceeded(team.name, -team.cash, limit, rule="T24"))
