"""A team's bank statement."""

from collections.abc import Iterable

from events.turbo2000.money import MoneyPaid, account_holder, team_account
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout


def statement(team: str, plays: Iterable[Play], say: Wording) -> Report:
    account, balance, label = team_account(team), 0, ""
    postings = []
    rows = [[say(f"term.statement.{column}") for column in ("round", "item", "amount", "balance")]]
    for play in plays:
        label = shown_label = play.round
        for seq, event in play.numbered():
            if type(event) is not MoneyPaid or account not in (event.payer, event.payee):
                continue
            amount, other = (
                (event.amount, event.payer)
                if event.payee == account
                else (-event.amount, event.payee)
            )
            balance += amount
            partner = account_holder(other)
            postings.append(
                {
                    "seq": seq,
                    "round": label,
                    "amount": amount,
                    "reason": event.reason,
                    "subject": event.subject,
                    "counterparty": partner or other,
                    "rule": event.rule,
                    "balance": balance,
                }
            )
            item = say(
                "term.statement.posting", reason=event.reason, subject=event.subject, team=partner
            )
            rows.append([shown_label, item, say.number(amount, signed=True), say.number(balance)])
            shown_label = ""
    text = layout.page(
        layout.section(say("term.statement.title", team=team), layout.table(rows, "<<>>", "")),
        [say("term.statement.closing", round=label, balance=balance)],
    )
    return Report(text, {"team": team, "round": label, "balance": balance, "postings": postings})
