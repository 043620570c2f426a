"""The campaign's money as a Beancount journal, so that another program can check the accounts."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from events.turbo2000.money import MoneyPaid, account_holder, team_account
from projections.core.plays import Play
from projections.core.slugs import slug
from projections.turbo2000.state import State

_OPENING_DAY = date(2000, 1, 1)
_CURRENCY = "DEM"


def _quoted(text: str) -> str:
    """Writes a text as a Beancount string, on one line."""
    one_line = " ".join(text.split())
    escaped = one_line.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def _beancount_name(account: str) -> str:
    """Returns an account's name in Beancount. Teams are assets, and all others are equity."""
    if team := account_holder(account):
        return f"Assets:Teams:{slug(team).capitalize()}"
    return f"Equity:{slug(account).capitalize()}"


def _transaction(payment: MoneyPaid, day: date, round_label: str, seq: int) -> str:
    """Writes a payment as a Beancount transaction, with its round and its number in the log."""
    narration = f"{payment.reason} {payment.subject}"
    return (
        f"\n{day} * {_quoted(narration)}\n"
        f"  round: {_quoted(round_label)}\n"
        f"  seq: {seq}\n"
        f"  rule: {_quoted(payment.rule)}\n"
        f"  {_beancount_name(payment.payee)}  {payment.amount} {_CURRENCY}\n"
        f"  {_beancount_name(payment.payer)}  {-payment.amount} {_CURRENCY}\n"
    )


def journal(campaign_name: str, rounds: Iterable[tuple[Play, State]]) -> Iterator[str]:
    """Yields a Beancount file in pieces: each round's payments, then the balances to check.

    Each round comes with the state after it. The balances are the teams' cash in that state, so
    Beancount checks that the payments add up to what the gazette printed.
    """
    yield "; Each round is one day. Beancount checks a balance at the start of the next.\n"
    yield f'option "title" {_quoted(campaign_name)}\noption "operating_currency" "{_CURRENCY}"\n'
    open_accounts: set[str] = set()
    balances: dict[str, int] = {}

    def open_if_new(account: str) -> Iterator[str]:
        if account not in open_accounts:
            open_accounts.add(account)
            yield f"\n{_OPENING_DAY} open {_beancount_name(account)} {_CURRENCY}\n"
            yield f"  name: {_quoted(account_holder(account) or account)}\n"

    for number, (play, after) in enumerate(rounds):
        day = _OPENING_DAY + timedelta(days=number)
        for seq, event in play.numbered():
            if type(event) is MoneyPaid:
                yield from open_if_new(event.payer)
                yield from open_if_new(event.payee)
                yield _transaction(event, day, play.round, seq)
        # All known accounts start at 0, so that a team that has left is checked to have nothing.
        balances = dict.fromkeys(balances, 0)
        for team in after.teams.values():
            balances[team_account(team.name)] = team.cash
        for account in balances:
            yield from open_if_new(account)
        yield "\n"
        next_day = day + timedelta(days=1)
        for account, balance in balances.items():
            yield f"{next_day} balance {_beancount_name(account)}  {balance} {_CURRENCY}\n"
