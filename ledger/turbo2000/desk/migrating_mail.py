"""The part of the migration that carries over the mail, the letters and the mailbox's cursor."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import msgspec
from msgspec.structs import replace

from ledger.journal.inbox import KeptMail, MailJudged
from ledger.journal.mailbox import Cursor, FolderRead, PostBegan, SitePublished
from ledger.journal.outbox import (
    Failure,
    LetterOwed,
    LetterSent,
    Note,
    NoteMade,
    OutgoingMail,
    SentLetter,
)
from ledger.journal.record import LONG_AGO, Record
from ledger.mail.envelope import envelope_of
from ledger.store.private import Private
from ledger.turbo2000.desk import old_stores
from ledger.turbo2000.desk.old_stores import (
    OldBounce,
    OldLetter,
    OldPost,
    OldRefusal,
    OldSubmission,
)
from ledger.turbo2000.desk.records import SheetRecord, TakenSheets
from ledger.turbo2000.desk.state import DeskState


def inbox_records(
    private: Private,
    by_round: Mapping[str, list[SheetRecord]],
    desk: DeskState,
    post: OldPost | None,
    open_round: str,
    opened_at: datetime,
) -> list[MailJudged]:
    """An entry for each mail that the old files know of. None of them holds a round."""
    mails: dict[str, KeptMail] = {}
    fetched = {mail.fingerprint: mail for mail in (post.fetched if post else ())}
    for old in fetched.values():
        mails[old.fingerprint] = KeptMail(
            id=old.fingerprint,
            arrived=old.arrived,
            sender=old.sender,
            round=open_round if old.arrived >= opened_at else desk.played[0],
            status="for you",
            reason="no_sheet",
        )
    waiting = {submission.mail for submission in desk.waiting_submissions()}
    for label, records in by_round.items():
        for record in (record for record in records if record.mail):
            blank = KeptMail(id=record.mail, arrived=record.time, round=label, status="ignored")
            mail = replace(
                mails.get(record.mail, blank), round=label if label in desk.played else open_round
            )
            mails[record.mail] = _with(
                mail, record, label, stands=label in desk.played or record.mail in waiting
            )
    files = old_stores.mail_files(private)
    for mail_id, file, label in files:
        envelope = envelope_of(private.load(file))
        taken = KeptMail(id=mail_id, arrived=LONG_AGO, round=label, status="taken")
        mails[mail_id] = replace(
            mails.get(mail_id, taken),
            file=file,
            sender=envelope.sender,
            subject=envelope.subject,
            thread=envelope.thread,
        )
    # A kill could fall between keeping a mail and storing its sheets. Unknown, it is read anew.
    stored = {(record.mail, label) for label, records in by_round.items() for record in records}
    for mail_id, _, label in files:
        if label not in desk.played and (mail_id, label) not in stored:
            mails.pop(mail_id, None)
    return [MailJudged(mail, is_fetched=mail.id in fetched) for mail in mails.values()]


def _with(mail: KeptMail, record: SheetRecord, label: str, *, stands: bool) -> KeptMail:
    """A mail's entry, with what one more of the old records says of it."""
    if isinstance(record, OldSubmission):
        return replace(
            mail,
            status="taken" if stands else "ignored",
            reason="" if stands else "retracted",
            details={},
            teams=tuple(dict.fromkeys([*mail.teams, record.team])),
            rounds=tuple(dict.fromkeys([*mail.rounds, label])),
        )
    if isinstance(record, OldRefusal) and not mail.teams:
        return replace(
            mail,
            sender=record.sender,
            status="refused",
            reason="as_worded",
            details={"message": record.message},
            from_team=record.about,
        )
    if isinstance(record, OldBounce):
        return replace(
            mail,
            status="for you",
            reason="bounce",
            details={"team": record.team, "address": record.address},
            bounced=(*mail.bounced, (record.team, record.address)),
        )
    return mail


def post_records(
    private: Private, post: OldPost, desk: DeskState, seals: Sequence[str]
) -> Iterator[Record]:
    """`desk` has the sheets, those of played rounds too. `seals` are those of the log."""
    yield PostBegan(post.began, min(post.mailed, len(seals)))
    yield SitePublished(post.published)
    if post.is_caught_up:
        user, server, rest = post.mailbox.split(" ", 2)
        folder, _, validity = rest.rpartition(" ")
        cursor = Cursor(
            account=f"{user} {server}",
            folder=folder,
            validity=int(validity),
            last_uid=post.last_uid,
            read_at=post.last_fetch,
            old_before=post.began,
        )
        yield FolderRead(cursor)
    sent = [letter for letter in post.letters if letter.state == "sent"]
    for letter in sorted(sent, key=lambda letter: letter.sent or letter.written):
        yield LetterSent(msgspec.convert(letter, SentLetter, from_attributes=True))
    for letter in post.letters:
        if letter.state in ("waiting", "failed"):
            yield from _still_owed(private, letter, desk, seals)
    yield from _receipts_never_written(post, desk)
    for key, text in post.to_tell.items():
        yield NoteMade(Note(key=key, text=text, is_about_hold=key.startswith("held ")))


def _submissions(desk: DeskState) -> Iterator[TakenSheets]:
    for teams in desk.sheets.values():
        for sheets in teams.values():
            yield from sheets.submissions


def _still_owed(
    private: Private, old: OldLetter, desk: DeskState, seals: Sequence[str]
) -> Iterator[Record]:
    """It keeps its key, and so its Message-ID, in case it was in mid-send."""
    sort, _, about = old.key.partition(" ")
    subject_id = about.partition(" ")[0]
    failure = Failure(old.to, old.fault) if old.state == "failed" else None
    letter = OutgoingMail(
        key=old.key,
        kind="reminder",
        round=old.round,
        owed_since=old.written,
        team=old.team,
        failure=failure,
    )
    if sort == "reminder":
        yield LetterOwed(letter)
    elif sort == "news":
        if subject_id in seals:
            yield LetterOwed(replace(letter, kind=old.kind, commit=seals.index(subject_id)))
    elif sort == "answer" and not old.team:
        yield LetterOwed(replace(letter, kind="refusal", to=old.to, mail=subject_id))
    elif sort == "answer":
        for submission in _submissions(desk):
            if (submission.mail, submission.team, submission.round) == (
                subject_id,
                old.team,
                old.round,
            ):
                yield LetterOwed(
                    replace(letter, kind="receipt", mail=subject_id, submission=submission.key)
                )
    elif draft := old_stores.draft_of(private, old):
        yield NoteMade(Note(key=old.key, text=draft.body.strip().removeprefix("- ")))


def _receipts_never_written(post: OldPost, desk: DeskState) -> Iterator[Record]:
    """A pass could be killed after it had taken a mail, and before it noted that."""
    noted = {mail.fingerprint for mail in post.fetched}
    for submission in desk.waiting_submissions():
        was_fetched = submission.mail and submission.files[0].startswith("Mail ")
        if was_fetched and submission.mail not in noted:
            letter = OutgoingMail(
                key=f"receipt {submission.key}",
                kind="receipt",
                round=submission.round,
                owed_since=submission.time,
                team=submission.team,
                mail=submission.mail,
                submission=submission.key,
            )
            yield LetterOwed(letter)
