"""What there is to tell each player: his receipt, a reminder, or the gazette with his next form."""

from collections.abc import Iterator

from events.common import START
from events.names import name_key
from ledger.mail.drafts import Draft
from ledger.store.private import Player
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.sheet_store import Refusal, TakenSheets
from projections.render import layout
from projections.turbo2000.reports.listing import teams_by_name


def _draft(
    desk: OpenRound, kind: str, label: str, player: Player, body: str, form: str = ""
) -> Draft:
    key = "opening" if label == START else kind
    subject = desk.say(f"desk.mail.{key}", name=desk.state.name, round=label, team=player.team)
    return Draft(kind, label, player.team, player.name, player.address, subject, body, form)


def receipts(desk: OpenRound) -> Iterator[Draft]:
    """To the address on record, whoever sent the sheet: a receipt shows all the team's orders."""
    writer = ReceiptWriter(desk.preview, desk.say)
    for label in desk.coming_rounds():
        for waiting in desk.waiting(label).values():
            receipt = writer.receipt(waiting, label, waiting.latest)
            text = receipt_text(receipt, "desk.receipt.title", desk.say)
            yield _draft(desk, "receipt", label, desk.player(waiting.team), text)
    label, records = desk.state.open_round, desk.store.records(desk.state.open_round)
    taken = {record.mail for record in records if isinstance(record, TakenSheets)}
    for refusal in records:
        if (
            isinstance(refusal, Refusal)
            and refusal.mail not in taken
            and not desk.is_former(refusal.sender)
        ):
            sender = Player(f"not-taken-{refusal.mail[:8]}", "", "", refusal.sender)
            body = layout.page(
                layout.wrap(desk.say("desk.summary.refused", message=refusal.message))
            )
            subject = desk.say("desk.mail.refusal", name=desk.state.name)
            yield _draft(desk, "receipt", label, sender, body)._replace(subject=subject)


def reminders(desk: OpenRound) -> Iterator[Draft]:
    state, say, waiting = desk.state, desk.say, desk.waiting()
    for team in teams_by_name(state):
        if name_key(team.name) not in waiting:
            text = say(
                "desk.mail.missing", team=team.name, round=state.open_round, deadline=state.deadline
            )
            body, form = layout.page(layout.wrap(text)), desk.form_of(team.name)
            yield _draft(desk, "reminder", state.open_round, desk.player(team.name), body, form)


def gazettes(desk: OpenRound) -> Iterator[Draft]:
    state, say = desk.state, desk.say
    intro = layout.page(layout.wrap(say("desk.mail.form_attached", round=state.open_round)))
    body = f"{intro}\n{desk.history.gazette(desk.history.last).text}"
    for team in teams_by_name(state):
        form = desk.form_of(team.name)
        yield _draft(desk, "gazette", state.last_round, desk.player(team.name), body, form)


WRITERS = {"receipt": receipts, "reminder": reminders, "gazette": gazettes}
