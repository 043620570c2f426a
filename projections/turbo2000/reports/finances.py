"""A team's bank statement."""

from collections.abc import Iterable

from events.turbo2000.money import MoneyPaid, account_holder, team_account
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout


def statement(team: str, plays: Iterable[Play], say: Wording) -> Report:
    """Lists every payment that a team made or received in these rounds, with its balance."""
    account = team_account(team)
    balance = 0
    last_round = ""
    postings = []
    rows = [[say(f"term.statement.{column}") for column in ("round", "item", "amount", "balance")]]
    for play in plays:
        last_round = play.round
        # Only a round's first row names the round.
        round_cell = play.round
        for seq, event in play.numbered():
            if type(event) is not MoneyPaid or account not in (event.payer, event.payee):
                continue
            is_income = event.payee == account
            amount = event.amount if is_income else -event.amount
            other_account = event.payer if is_income else event.payee
            other_team = account_holder(other_account)
            balance += amount
            purpose = purpose_in_words(event, other_team, say)
            postings.append(
                {
                    "seq": seq,
                    "round": play.round,
                    "amount": amount,
                    "reason": event.reason,
                    "subject": event.subject,
                    "counterparty": other_team or other_account,
                    "rule": event.rule,
                    "balance": balance,
                    "words": purpose,
                }
            )
            rows.append([round_cell, purpose, say.number(amount, signed=True), say.number(balance)])
            round_cell = ""
    text = layout.page(
        layout.section(say("term.statement.title", team=team), layout.table(rows, "<<>>", "")),
        [say("term.statement.closing", round=last_round, balance=balance)],
    )
    data = {"team": team, "round": last_round, "balance": balance, "postings": postings}
    return Report(text, data)


def purpose_in_words(payment: MoneyPaid, other_team: str | None, say: Wording) -> str:
    """Says what a payment was for, as a line of a bank statement does."""
    return say(
        "term.statement.posting", reason=payment.reason, subject=payment.subject, team=other_team
    )
