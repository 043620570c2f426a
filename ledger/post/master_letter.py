"""The letter to the game master: all that he has not been told, and not too often."""

from pathlib import Path

from ledger.journal.inbox import KeptMail
from ledger.journal.outbox import DAY, LetterOwed, Note, OutgoingMail
from ledger.mail.drafts import Draft
from ledger.post.setup import Settings
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.inbox_report import in_a_letter
from projections.render import layout
from projections.render.commands import for_campaign

# After so many letters in a day, more news of mail waits for the next day. A held round never does.
MOST_FOR_STRANGERS = 3
MOST_FOR_PLAYERS = 10
_MOST_MAILS_DESCRIBED = 15


def owe_if_due(desk: Desk, open_round: str) -> None:
    outbox = desk.journal.state.outbox
    is_waiting = any(letter.kind == "master" for letter in outbox.waiting.values())
    if outbox.notes and not is_waiting and _is_due(desk):
        key = f"master {outbox.sent_count}"
        desk.write(
            LetterOwed(OutgoingMail(key=key, kind="master", round=open_round, owed_since=desk.now))
        )


def _is_due(desk: Desk) -> bool:
    state = desk.journal.state
    notes = state.outbox.notes.values()
    today = sum(s.kind == "master" and s.sent > desk.now - DAY for s in state.outbox.latest_sent)
    if any(note.is_about_hold for note in notes):
        return True
    if all(note.mail and not state.inbox.mails[note.mail].from_team for note in notes):
        return today < MOST_FOR_STRANGERS
    return today < MOST_FOR_PLAYERS


def heading(desk: Desk, settings: Settings) -> Draft | None:
    """None if all has been settled in the meantime."""
    if not desk.journal.state.outbox.notes:
        return None
    state = desk.state
    subject = desk.say("post.master.subject", name=state.name, round=state.open_round)
    return Draft("master", state.open_round, "", "", settings.master_address, subject, body="")


def completed(desk: Desk, draft: Draft, folder: Path) -> Draft:
    """Its lines are not wrapped, so that commands and addresses can be copied."""
    inbox = desk.journal.state.inbox
    notes = list(desk.journal.state.outbox.notes.values())
    holding = {mail.id: mail for mail in open_doubts(desk)}
    mails = {note.mail: inbox.mails[note.mail] for note in notes if note.mail}
    # A held round is no use to him without the mail that holds it, though he has heard of that.
    if any(note.is_about_hold for note in notes):
        mails = holding | mails
    ordered = sorted(mails.values(), key=lambda mail: (mail.id not in holding, not mail.from_team))
    paragraphs = [
        in_a_letter(desk, mail, holds_round=mail.id in holding)
        for mail in ordered[:_MOST_MAILS_DESCRIBED]
    ]
    body = layout.page(
        *(_paragraph_of(note) for note in notes if note.text),
        *paragraphs,
        _about_the_rest(desk, ordered[_MOST_MAILS_DESCRIBED:]),
        _about_unrelated(desk, draft.round),
    )
    return draft._replace(body=for_campaign(body, folder.resolve()))


def _paragraph_of(note: Note) -> list[str]:
    return [f"- {note.text}"]


def _about_the_rest(desk: Desk, mails: list[KeptMail]) -> list[str]:
    return [desk.say("post.master.more", count=len(mails))] if mails else []


def _about_unrelated(desk: Desk, open_round: str) -> list[str]:
    """That a mail is not about the game is a guess, so he is at least given their number."""
    mails = desk.journal.state.inbox.mails.values()
    count = sum(mail.reason == "unrelated" and mail.round == open_round for mail in mails)
    return [desk.say("post.master.unrelated", count=count)] if count else []
