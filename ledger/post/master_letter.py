"""The letter that brings the game master all his waiting notes. He gets only a few in a day."""

from pathlib import Path
from typing import TYPE_CHECKING

from ledger.journal.inbox import KeptMail
from ledger.journal.outbox import DAY, LetterOwed, Note, OutgoingMail
from ledger.post.host_files import MASTER_LETTER_KEY
from ledger.post.setup import Settings
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from projections.render import layout
from projections.render.commands import for_campaign

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft

# After so many letters in a day, further notes wait. A note that a round is held never waits.
_MOST_A_DAY_ABOUT_STRANGERS = 3
_MOST_A_DAY = 10
_MOST_MAILS_DESCRIBED = 15


def owe_if_due(desk: Desk, open_round: str) -> None:
    """Queues a letter to the game master, if there is news for him and none is queued yet."""
    outbox = desk.journal.state.outbox
    is_queued = any(letter.kind == "master" for letter in outbox.waiting.values())
    if outbox.notes and not is_queued and _is_within_daily_limit(desk):
        key = f"{MASTER_LETTER_KEY}{outbox.sent_count}"
        letter = OutgoingMail(key=key, kind="master", round=open_round, owed_since=desk.now)
        desk.write(LetterOwed(letter))


def _is_within_daily_limit(desk: Desk) -> bool:
    """Tells whether the game master may get one more letter today.

    There is no limit if a waiting note says that the round is held. The limit is lower if all
    waiting notes are about mail from strangers.
    """
    outbox = desk.journal.state.outbox
    notes = outbox.notes.values()
    if any(note.is_about_hold for note in notes):
        return True
    letters_to_him = [letter for letter in outbox.latest_sent if letter.kind == "master"]
    sent_today = [letter for letter in letters_to_him if letter.sent > desk.now - DAY]
    if all(_is_about_stranger(note, desk) for note in notes):
        return len(sent_today) < _MOST_A_DAY_ABOUT_STRANGERS
    return len(sent_today) < _MOST_A_DAY


def _is_about_stranger(note: Note, desk: Desk) -> bool:
    """Tells whether a note is about a mail that came from no playing team's address."""
    if not note.mail:
        return False
    return not desk.journal.state.inbox.mails[note.mail].from_team


def heading(desk: Desk, settings: Settings) -> "Draft | None":
    """Returns the game master's letter without its body, or None if no note waits for him."""
    from ledger.mail.drafts import Draft

    if not desk.journal.state.outbox.notes:
        return None
    state = desk.state
    return Draft(
        kind="master",
        round=state.open_round,
        about="",
        name="",
        address=settings.master_address,
        subject=desk.say("post.master.subject", name=state.name, round=state.open_round),
        body="",
    )


def with_body(desk: Desk, draft: "Draft", campaign_folder: Path) -> "Draft":
    """Returns the game master's letter with its body, which has a paragraph for each note.

    A note about a mail becomes a description of that mail. The lines are not wrapped, so that
    commands and addresses can be copied.
    """
    from ledger.turbo2000.desk.mail_in_letter import in_a_letter

    notes = list(desk.journal.state.outbox.notes.values())
    paragraphs = [[f"- {note.text}"] for note in notes if note.text]
    doubts = {mail.id: mail for mail in open_doubts(desk)}
    mails = _mails_to_describe(desk, notes, doubts)
    if mails:
        paragraphs.append([desk.say("post.master.mails")])
    for mail in mails[:_MOST_MAILS_DESCRIBED]:
        paragraphs.append(in_a_letter(desk, mail, holds_round=mail.id in doubts))
    if len(mails) > _MOST_MAILS_DESCRIBED:
        paragraphs.append([desk.say("post.master.more", count=len(mails) - _MOST_MAILS_DESCRIBED)])
    # Pitbook only guesses which mails are not about the game, so he is told how many it ignored.
    if unrelated_count := _count_unrelated_mails(desk, draft.round):
        paragraphs.append([desk.say("post.master.unrelated", count=unrelated_count)])
    body = for_campaign(layout.page(*paragraphs), campaign_folder.resolve())
    return draft._replace(body=body)


def _mails_to_describe(
    desk: Desk, notes: list[Note], doubts: dict[str, KeptMail]
) -> list[KeptMail]:
    """Returns the incoming mails that the game master's letter is to describe, in order.

    `doubts` has, by ID, the mails that may be moves and so hold the round. Those come first. Apart
    from that, a player's mail comes before a stranger's.
    """
    inbox = desk.journal.state.inbox
    mails = {note.mail: inbox.mails[note.mail] for note in notes if note.mail}
    # If the letter says that the round is held, it shows the mails that hold it, even those that an
    # earlier letter has shown.
    if any(note.is_about_hold for note in notes):
        mails = doubts | mails
    return sorted(mails.values(), key=lambda mail: (mail.id not in doubts, not mail.from_team))


def _count_unrelated_mails(desk: Desk, label: str) -> int:
    """Counts the mails of that round which seem not to be about the game."""
    mails = desk.journal.state.inbox.mails.values()
    return len([mail for mail in mails if mail.reason == "unrelated" and mail.round == label])
