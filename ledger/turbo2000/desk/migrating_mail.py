"""The part of the migration that carries over the mail, the letters and the mailbox's cursor."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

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
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.old_stores import (
    MailFile,
    OldBounce,
    OldFetched,
    OldLetter,
    OldPost,
    OldRefusal,
    OldSubmission,
)
from ledger.turbo2000.desk.records import SheetRecord, TakenSheets


class OpenRound(NamedTuple):
    """The round that is open at the migration, and since when."""

    label: str
    opened_at: datetime


def inbox_records(
    private: Private,
    by_round: Mapping[str, list[SheetRecord]],
    journal_state: TurboJournalState,
    post: OldPost | None,
    open_round: OpenRound,
) -> list[MailJudged]:
    """Returns an inbox entry for each mail that an earlier release's files know of.

    None of these mails keeps a round from being played.
    """
    fetched = {
        old.fingerprint: _fetched_entry(old, journal_state, open_round)
        for old in (post.fetched if post else ())
    }
    entries = dict(fetched)
    _add_what_records_say(entries, by_round, journal_state, open_round.label)
    files = old_stores.mail_files(private)
    _add_kept_files(entries, files, private)
    # The earlier release may have been killed after it kept a mail, and before it stored the
    # sheets. Such a mail gets no entry, so that it is read anew when it comes again.
    recorded = {label: {record.mail for record in records} for label, records in by_round.items()}
    for file in files:
        if file.round in journal_state.played:
            continue
        if file.fingerprint not in recorded.get(file.round, ()):
            entries.pop(file.fingerprint, None)
    return [MailJudged(entry, is_fetched=entry.id in fetched) for entry in entries.values()]


def _fetched_entry(
    old: OldFetched, journal_state: TurboJournalState, open_round: OpenRound
) -> KeptMail:
    """Returns the inbox entry for a mail that an earlier release has fetched.

    It says that the mail had no sheet. The caller changes that if an old record says otherwise.
    """
    came_in_open_round = old.arrived >= open_round.opened_at
    return KeptMail(
        id=old.fingerprint,
        arrived=old.arrived,
        sender=old.sender,
        round=open_round.label if came_in_open_round else journal_state.played[0],
        status="for you",
        reason="no_sheet",
    )


def _add_what_records_say(
    entries: dict[str, KeptMail],
    by_round: Mapping[str, list[SheetRecord]],
    journal_state: TurboJournalState,
    open_round: str,
) -> None:
    """Adds or changes the entry of each mail that one of the old records comes from."""
    waiting_ids = {submission.mail for submission in journal_state.waiting_submissions()}
    for label, records in by_round.items():
        is_played = label in journal_state.played
        for record in records:
            if not record.mail:
                continue
            blank = KeptMail(id=record.mail, arrived=record.time, round=label, status="ignored")
            entry = replace(
                entries.get(record.mail, blank), round=label if is_played else open_round
            )
            stands = is_played or record.mail in waiting_ids
            entries[record.mail] = _with_record(entry, record, label, stands=stands)


def _add_kept_files(entries: dict[str, KeptMail], files: list[MailFile], private: Private) -> None:
    """Adds the file's name and the mail's headers to the entry of each kept mail.

    A kept mail that has no entry yet gets one that says "taken".
    """
    for file in files:
        envelope = envelope_of(private.load(file.name))
        taken = KeptMail(id=file.fingerprint, arrived=LONG_AGO, round=file.round, status="taken")
        entries[file.fingerprint] = replace(
            entries.get(file.fingerprint, taken),
            file=file.name,
            sender=envelope.sender,
            subject=envelope.subject,
            thread=envelope.thread,
        )


def _with_record(mail: KeptMail, record: SheetRecord, label: str, *, stands: bool) -> KeptMail:
    """Returns a mail's inbox entry, updated by one old record that comes from that mail.

    `label` is the record's round. `stands` says whether the mail's sheets were played or are still
    waiting, and so were not retracted.
    """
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
    private: Private, post: OldPost, journal_state: TurboJournalState, seals: Sequence[str]
) -> Iterator[Record]:
    """Yields the records for the mailbox's cursor, and for the letters that are sent or owed.

    `journal_state` has the sheets, those of played rounds too. `seals` are those of the log.
    """
    yield PostBegan(post.began, min(post.mailed, len(seals)))
    yield SitePublished(post.published)
    if post.is_caught_up:
        yield FolderRead(_cursor_of(post))
    sent = [letter for letter in post.letters if letter.state == "sent"]
    for letter in sorted(sent, key=lambda letter: letter.sent or letter.written):
        yield LetterSent(msgspec.convert(letter, SentLetter, from_attributes=True))
    for letter in post.letters:
        if letter.state in ("waiting", "failed"):
            yield from _still_owed(private, letter, journal_state, seals)
    yield from _receipts_never_written(post, journal_state)
    for key, text in post.to_tell.items():
        yield NoteMade(Note(key=key, text=text, is_about_hold=key.startswith("held ")))


def _cursor_of(post: OldPost) -> Cursor:
    """Returns how far an earlier release had read the mailbox's folder."""
    user, server, folder_and_validity = post.mailbox.split(" ", 2)
    # A folder's name may have spaces in it.
    folder, _, validity = folder_and_validity.rpartition(" ")
    return Cursor(
        account=f"{user} {server}",
        folder=folder,
        validity=int(validity),
        last_uid=post.last_uid,
        read_at=post.last_fetch,
        old_before=post.began,
    )


def _submissions_answered_by(
    old: OldLetter, mail_id: str, journal_state: TurboJournalState
) -> Iterator[TakenSheets]:
    """Yields the submissions of that mail for which an old letter is the receipt."""
    for submission in journal_state.sheets_of(old.round, old.team).submissions:
        if submission.mail == mail_id and submission.team == old.team:
            yield submission


def _still_owed(
    private: Private, old: OldLetter, journal_state: TurboJournalState, seals: Sequence[str]
) -> Iterator[Record]:
    """Yields the record that queues a letter again which an earlier release has not sent.

    The letter keeps its key, and so its Message-ID, in case it was just being sent. A letter to the
    game master becomes a note for him.
    """
    # An old key begins with the letter's sort. A commit's seal or a mail's ID may follow.
    sort, _, about = old.key.partition(" ")
    seal_or_mail, _, _ = about.partition(" ")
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
        if seal_or_mail in seals:
            yield LetterOwed(replace(letter, kind=old.kind, commit=seals.index(seal_or_mail)))
    elif sort == "answer" and not old.team:
        yield LetterOwed(replace(letter, kind="refusal", to=old.to, mail=seal_or_mail))
    elif sort == "answer":
        for submission in _submissions_answered_by(old, seal_or_mail, journal_state):
            receipt = replace(letter, kind="receipt", mail=seal_or_mail, submission=submission.key)
            yield LetterOwed(receipt)
    elif draft := old_stores.draft_of(private, old):
        # Any other letter was for the game master, and only its text was kept.
        yield NoteMade(Note(key=old.key, text=draft.body.strip().removeprefix("- ")))


def _receipts_never_written(post: OldPost, journal_state: TurboJournalState) -> Iterator[Record]:
    """Yields a record that queues a receipt, for each fetched mail that has missed its own.

    An earlier release could be killed after it had taken a mail's sheets, and before it noted the
    mail in `post.fetched`.
    """
    noted = {mail.fingerprint for mail in post.fetched}
    for submission in journal_state.waiting_submissions():
        # The old files tell a fetched mail from a saved one only by the name that they gave it.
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
