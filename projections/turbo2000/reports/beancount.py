"""The campaign's money as a Beancount journal, so that another program can check the accounts."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from events.turbo2000.money import MoneyPaid, account_holder, team_account
from projections.core.plays import Play
from projections.core.slugs import slug
from projections.turbo2000.state import State

_OPENING_DAY, _CURRENCY = date(2000, 1, 1), "DEM"


def _quoted(text: str) -> str:
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _account(name: str) -> str:
    team = account_holder(name)
    return ("Assets:Teams:" if team else "Equity:") + slug(team or name).capitalize()


def journal(name: str, rounds: Iterable[tuple[Play, State]]) -> Iterator[str]:
    """Each round comes with the state after it, whose balances its gazette gave."""
    yield "; Each round is one day. Beancount checks a balance at the start of the next.\n"
    yield f'option "title" {_quoted(name)}\noption "operating_currency" "{_CURRENCY}"\n'
    opened: set[str] = set()
    teams: dict[str, int] = {}

    def opening(*accounts: str) -> Iterator[str]:
        for account in accounts:
            if account not in opened:
                opened.add(account)
                yield f"\n{_OPENING_DAY} open {_account(account)} {_CURRENCY}\n"
                yield f"  name: {_quoted(account_holder(account) or account)}\n"

    for number, (play, after) in enumerate(rounds):
        day = _OPENING_DAY + timedelta(number)
        for seq, paid in play.numbered():
            if type(paid) is MoneyPaid:
                yield from opening(paid.payer, paid.payee)
                yield (
                    f"\n{day} * {_quoted(f'{paid.reason} {paid.subject}')}\n"
                    f"  round: {_quoted(play.round)}\n  seq: {seq}\n  rule: {_quoted(paid.rule)}\n"
                    f"  {_account(paid.payee)}  {paid.amount} {_CURRENCY}\n"
                    f"  {_account(paid.payer)}  {-paid.amount} {_CURRENCY}\n"
                )
        # A team that has left must have nothing.
        teams = dict.fromkeys(teams, 0) | {name: team.cash for name, team in after.teams.items()}
        yield from opening(*map(team_account, teams))
        yield "\n"
        for team, balance in teams.items():
            account = _account(team_account(team))
            yield f"{day + timedelta(1)} balance {account}  {balance} {_CURRENCY}\n"
