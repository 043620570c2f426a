"""The mail that `post` has stored: each is parsed once, judged, and entered in the inbox."""

import hashlib
from collections.abc import Iterator

from msgspec.structs import replace

from events.common import START
from events.errors import UNFORESEEN
from events.turbo2000.terms import split_round
from ledger.files.faults import RefusalError
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.journal.inbox import WANTS_TO_JOIN, KeptMail, MailJudged, MailPassedOver, MailStored
from ledger.journal.players import UNKNOWN_ADDRESS, PlayerChange, PlayerChanged
from ledger.journal.record import Record, Written
from ledger.mail.envelope import Addressee, Envelope, addressee_of, envelope_of
from ledger.mail.submission import Submission
from ledger.turbo2000.desk import mail_words, round_question, verdicts
from ledger.turbo2000.desk.arrival import (
    CLOCKS_DIFFER_BY,
    Arrival,
    arrival_at,
    assume_round_of_arrival,
    round_open_at,
    source_of_mail,
)
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.inbox_entries import entry_for, without_contents
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.intake import Intake, Way
from ledger.turbo2000.desk.receipt_notes import write_notes
from ledger.turbo2000.desk.verdicts import FetchedMail, Verdict

# A mail that was set aside for its headers alone is judged again if a copy comes without them.
_SET_ASIDE = ("automatic", "deleted", "sheet_automatic", "sheet_deleted")


def judge_stored_mail(desk: Desk, address: str) -> list[KeptMail]:
    """Judges all that `post` has stored, in one step. `address` is the campaign's."""
    unjudged = list(desk.journal.state.inbox.unjudged.values())
    if not unjudged:
        return []
    intake = desk.intake(Way.BY_POST)
    records: list[Record] = []
    for stored in unjudged:
        taken_before = len(intake.taken)
        judged = _judge_one(stored, desk, intake, address)
        records += [taken.submission for taken in intake.taken[taken_before:]]
        for made in (*judged, *_addresses_in_doubt(judged[-1], desk)):
            intake.journal_state.apply(made, Written(desk.now, intake.journal_state.position.files))
            records.append(made)
    write_notes(intake.taken, desk.records, desk.preview, desk.say)
    desk.write(*records)
    return [record.mail for record in records if isinstance(record, MailJudged)]


def _addresses_in_doubt(record: Record, desk: Desk) -> Iterator[PlayerChanged]:
    """Only the game master knows if a missed change stood. The team's letters wait for him."""
    if isinstance(record, MailJudged) and record.mail.reason == verdicts.MOVED_ELSEWHERE:
        team = str(record.mail.details["team"])
        yield PlayerChanged(team, PlayerChange(time=desk.now, address=UNKNOWN_ADDRESS))


def _judge_one(stored: MailStored, desk: Desk, intake: Intake, address: str) -> list[Record]:
    private = desk.journal.require_private()
    raw = private.load(stored.file) if private.has(stored.file) else b""
    envelope = envelope_of(raw)
    unread = FetchedMail(
        # Until its text is read, a mail is known by its bytes.
        id=hashlib.sha256(raw or stored.file.encode()).hexdigest()[:32],
        arrival=Arrival(Incoming(source_of_mail(stored.arrived)), stored.arrived, stored.arrived),
        envelope=envelope,
        stored=stored,
        addressee=_addressee(envelope, address, desk.state.contact),
        is_from_us=envelope.sender == address,
        arrived_in=round_open_at(stored.arrived, desk.history, desk.state),
    )
    if unread.addressee == "another tag":
        return [_record_of(unread, verdicts.OTHER_CAMPAIGN, intake)]
    taken_before = len(intake.taken)
    try:
        return _read_and_judge(unread, raw, desk, intake)
    except UNFORESEEN as error:
        # One mail must not stop all others, pass after pass.
        del intake.taken[taken_before:]
        return [_record_of(unread, Verdict("held", "broke", {"error": repr(error)[:200]}), intake)]


def _read_and_judge(unread: FetchedMail, raw: bytes, desk: Desk, intake: Intake) -> list[Record]:
    incoming = _parsed(unread.stored, raw)
    mail = unread._replace(
        id=incoming.mail.fingerprint if incoming.mail else unread.id,
        arrival=arrival_at(incoming, unread.stored.arrived),
        written_in=_round_of_writing(incoming, desk),
    )
    if _is_known(mail, intake):
        return [MailPassedOver(mail.stored.file)]
    if records := _judge_as_answer(mail, desk, intake):
        return records
    assume_round_of_arrival(incoming, mail.arrived_in, desk.state.open_round)
    return [_judge_and_take(mail, intake)]


def _judge_as_answer(mail: FetchedMail, desk: Desk, intake: Intake) -> list[Record]:
    """Nothing, unless it answers the question which round an earlier mail is for."""
    incoming = mail.arrival.incoming
    asked = round_question.open_question(
        incoming, intake.journal_state.inbox, desk.state.open_round
    )
    if not (asked and incoming.mail and desk.journal.require_private().has(asked.file)):
        return []
    if mail.stored.is_old or verdicts.mark_of(mail, intake):
        return []
    words = mail_words.excerpt(incoming)
    details: dict[str, int | str] = {"id": asked.short_id}
    if round_question.agrees(words, desk.state.open_round):
        has_more = round_question.says_more(words) or incoming.mail.unread_attachments
        verdict = Verdict("for you" if has_more else "ignored", "answer", details)
        answer = _record_of(mail, verdict, intake)
        return [_judge_again_for_open_round(asked, mail, desk, intake), answer]
    is_only_words = incoming.refusal and incoming.refusal.reason == "no_sheet"
    if is_only_words and not incoming.mail.unread_attachments:
        return [_record_of(mail, Verdict("for you", "unclear_answer", details), intake)]
    return []


def _judge_and_take(mail: FetchedMail, intake: Intake) -> Record:
    intake.identify_teams([mail.arrival.incoming])
    verdict = verdicts.judge(mail, intake)
    record = _record_of(mail, verdict, intake)
    if verdict.status == "taken":
        intake.accept([mail.arrival], is_answered=not mail.envelope.is_from_list_or_robot)
    return record


def _judge_again_for_open_round(
    asked: KeptMail, answer: FetchedMail, desk: Desk, intake: Intake
) -> Record:
    """It keeps its time of arrival, and must pass every other check as it did before."""
    raw = desk.journal.require_private().load(asked.file)
    stored = MailStored(asked.file, asked.arrived)
    incoming = _parsed(stored, raw)
    incoming.round_confirmed = desk.say("desk.note.round_confirmed")
    for sheet in incoming.sheets:
        if sheet.bad_round:
            sheet.round = split_round(desk.state.open_round)
    mail = answer._replace(
        id=asked.id,
        arrival=arrival_at(incoming, asked.arrived),
        envelope=envelope_of(raw),
        stored=stored,
    )
    record = _judge_and_take(mail, intake)
    return replace(record, is_fetched=False) if isinstance(record, MailJudged) else record


def _addressee(envelope: Envelope, address: str, contact: str) -> Addressee:
    """The gazette may give players another address than the mailbox's own."""
    if contact.lower() in envelope.written_to:
        return "us"
    return addressee_of(envelope, address)


def _parsed(stored: MailStored, raw: bytes) -> Incoming:
    """The sheets are read even where the headers say that no player wrote them."""
    source = source_of_mail(stored.arrived)
    if stored.is_too_large:
        refusal = RefusalError(source, "too_large", megabytes=MAX_FILE_BYTES // 1_000_000)
        return Incoming(source, refusal=refusal)
    if not raw:
        return Incoming(source, refusal=RefusalError(source, "broken_mail"))
    file = GivenFile(source, raw)
    [incoming] = read_incoming(
        [Submission(file, arrived=stored.arrived, is_mail=True, is_vouched_for=True)]
    )
    return incoming


def _is_known(mail: FetchedMail, intake: Intake) -> bool:
    inbox = intake.journal_state.inbox
    earlier = inbox.mails.get(mail.id)
    if earlier and earlier.reason in _SET_ASIDE and not verdicts.mark_of(mail, intake):
        return False
    return bool(earlier) or mail.id in inbox.known


def _round_of_writing(incoming: Incoming, desk: Desk) -> str:
    """By the mail's own date. One from before the campaign began is a wrong clock's."""
    written = verdicts.written_at(incoming)
    if not written or written < desk.history.played_at(START):
        return desk.state.open_round
    return round_open_at(written + CLOCKS_DIFFER_BY, desk.history, desk.state)


def _record_of(mail: FetchedMail, verdict: Verdict, intake: Intake) -> Record:
    """Says whether the mail's file is kept, and who is told of it."""
    file = mail.stored.file
    entry = entry_for(mail.arrival, mail.envelope, verdict, intake, mail.arrived_in)
    kept = replace(entry, id=mail.id, file=file)
    if verdict.status != "ignored":
        is_routine = verdict == Verdict("taken") and not kept.words
        is_answered = verdict.status == "refused" or verdict.reason == WANTS_TO_JOIN
        return MailJudged(
            kept,
            stored_as=file,
            is_fetched=True,
            tells_master=not is_routine,
            tells_sender=is_answered and not mail.envelope.is_from_list_or_robot,
        )
    if mail.arrival.incoming.sheets and verdict.reason != "ours":
        return MailJudged(kept, stored_as=file)
    if verdict == verdicts.OLD or mail.stored.is_old:
        return MailPassedOver(file)
    return MailJudged(without_contents(kept), stored_as=file)
