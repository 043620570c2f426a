"""What there is to tell each player: his receipt, a reminder, or the gazette with his next form."""

from collections.abc import Iterator

from events.common import START
from events.names import name_key
from ledger.core.mail_game import Answer
from ledger.mail.drafts import Draft
from ledger.store.private import Player
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.sheet_store import Bounce, Refusal, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets
from projections.render import layout
from projections.turbo2000.reports.listing import teams_by_name
from projections.turbo2000.wording import TurboWording

_ENGLISH = TurboWording("en")


def _draft(
    desk: OpenRound, kind: str, label: str, player: Player, body: str, form: str = ""
) -> Draft:
    key = "opening" if label == START else kind
    subject = desk.say(f"desk.mail.{key}", name=desk.state.name, round=label, team=player.team)
    return Draft(kind, label, player.team, player.name, player.address, subject, body, form)


def _receipt(
    desk: OpenRound, label: str, waiting: WaitingSheets, sent: TakenSheets | None
) -> Draft:
    """To the address on record, whoever sent the sheet: a receipt shows all the team's orders."""
    receipt = ReceiptWriter(desk.preview, desk.say).receipt(waiting, label, sent)
    text = receipt_text(receipt, "desk.receipt.title", desk.say)
    return _draft(desk, "receipt", label, desk.player(waiting.team), text)


def _refusals(desk: OpenRound) -> Iterator[Refusal]:
    records = desk.store.records(desk.state.open_round)
    taken = {record.mail for record in records if isinstance(record, TakenSheets)}
    return (own for own in records if isinstance(own, Refusal) and own.mail not in taken)


def _refusal(desk: OpenRound, refusal: Refusal) -> Draft | None:
    if desk.is_former(refusal.sender):
        return None
    sender = Player(f"not-taken-{refusal.mail[:8]}", "", "", refusal.sender)
    body = layout.page(layout.wrap(desk.say("desk.summary.refused", message=refusal.message)))
    subject = desk.say("desk.mail.refusal", name=desk.state.name)
    return _draft(desk, "receipt", desk.state.open_round, sender, body)._replace(subject=subject)


def receipts(desk: OpenRound) -> Iterator[Draft]:
    for label in desk.coming_rounds():
        for waiting in desk.waiting(label).values():
            yield _receipt(desk, label, waiting, waiting.latest)
    yield from filter(None, (_refusal(desk, own) for own in _refusals(desk)))


def answers(desk: OpenRound, fingerprint: str) -> Iterator[Answer]:
    for label in desk.coming_rounds():
        for record in desk.store.records(label):
            if record.mail == fingerprint and isinstance(record, Bounce):
                text = _ENGLISH("desk.summary.bounce", team=record.team, address=record.address)
                yield Answer(None, is_known=True, doubt=text)
            elif record.mail == fingerprint and isinstance(record, TakenSheets):
                waiting = desk.waiting(label).get(name_key(record.team))
                plays = record.team in desk.state.teams
                draft = _receipt(desk, label, waiting, record) if waiting else None
                yield Answer(draft, plays, _doubt_about(record, plays=plays), record.team)
    for refusal in (own for own in _refusals(desk) if own.mail == fingerprint):
        team = desk.team_at(refusal.sender) or refusal.about
        doubt = f"A sheet of {team}, from {refusal.sender}, was not taken: {refusal.message}"
        yield Answer(
            _refusal(desk, refusal), bool(desk.team_at(refusal.sender)), doubt * bool(team)
        )


def _doubt_about(sheets: TakenSheets, *, plays: bool) -> str:
    undo = f"`pitbook retract {sheets.team}{' --last' * plays}` takes it back."
    if sheets.unknown_sender:
        sender = f"{sheets.unknown_sender}, which is not its address on record"
        return f"A sheet for {sheets.team} came from {sender}. It was taken; {undo}"
    return "" if plays else f"A new team, {sheets.team}, has sent a sheet to join. {undo}"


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
