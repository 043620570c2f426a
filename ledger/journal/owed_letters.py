"""The letters that are owed because of something that has happened, and their keys."""

import hashlib
from datetime import datetime

from msgspec.structs import replace

from ledger.journal.inbox import WANTS_TO_JOIN, KeptMail
from ledger.journal.outbox import LetterWritten, Note, OutgoingMail


def note_key(mail_id: str) -> str:
    """Returns the key of the game master's note about an incoming mail."""
    return f"mail {mail_id}"


def refusal_key(mail_id: str) -> str:
    """Returns the key of the letter that refuses an incoming mail."""
    return f"refusal {mail_id}"


def note_about(mail: KeptMail) -> Note:
    return Note(key=note_key(mail.id), mail=mail.id)


def answer_to(mail: KeptMail, now: datetime) -> OutgoingMail:
    """Returns the answer to a mail that was not taken: a refusal, or a welcome to a newcomer."""
    refusal = OutgoingMail(
        key=refusal_key(mail.id),
        kind="refusal",
        round=mail.round,
        owed_since=now,
        to=mail.sender,
        mail=mail.id,
    )
    if mail.reason != WANTS_TO_JOIN:
        return refusal
    # The key depends on the sender alone, so he is welcomed once, however often he asks to join.
    sender_hash = hashlib.sha256(mail.sender.encode(errors="replace")).hexdigest()[:16]
    return replace(refusal, key=f"welcome {sender_hash}", kind="welcome")


def letter_to_team(letter: LetterWritten, team: str, now: datetime) -> OutgoingMail:
    """Returns the mail that brings the game master's own text to one of its teams."""
    return OutgoingMail(
        key=f"letter {letter.id} {team}",
        kind="letter",
        round=letter.round,
        owed_since=now,
        team=team,
        written=letter.id,
    )
