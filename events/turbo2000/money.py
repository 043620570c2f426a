"""Payments, and the accounts between which they go."""

from events.base import Outcome

TEAM_ACCOUNT = "team:"


class MoneyPaid(Outcome, frozen=True, tag="money.paid"):
    """The one way that money moves. `subject` is the driver or part that it was paid for."""

    payer: str
    payee: str
    amount: int
    reason: str
    subject: str = ""

    @property
    def account_holders(self) -> tuple[str | None, str | None]:
        return account_holder(self.payer), account_holder(self.payee)


def team_account(team: str) -> str:
    return TEAM_ACCOUNT + team


def account_holder(account: str) -> str | None:
    """Returns the team that owns an account, or None if it is not a team's."""
    return account[len(TEAM_ACCOUNT) :] if account.startswith(TEAM_ACCOUNT) else None
