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
_ID_LENGTH = 32
# The inbox keeps so many characters of an unforeseen error.
_LONGEST_ERROR = 200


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
        for record in (*judged, *_addresses_in_doubt(judged[-1], desk)):
            # The next mail is judged by a state that knows of this one.
            intake.journal_state.apply(
                record, Written(desk.now, intake.journal_state.position.files)
            )
            records.append(record)
    write_notes(intake.taken, desk.records, desk.preview, desk.say)
    desk.write(*records)
    return [record.mail for record in records if isinstance(record, MailJudged)]


def _addresses_in_doubt(record: Record, desk: Desk) -> Iterator[PlayerChanged]:
    """Marks a team's address as unknown if another copy of the campaign may have changed it.

    Only the game master knows whether that change stood. The team's letters wait for him.
    """
    if isinstance(record, MailJudged) and record.mail.reason == verdicts.MOVED_ELSEWHERE:
        team = str(record.mail.details["team"])
        yield PlayerChanged(team, PlayerChange(time=desk.now, address=UNKNOWN_ADDRESS))


def _judge_one(stored: MailStored, desk: Desk, intake: Intake, address: str) -> list[Record]:
    """Reads and judges one stored mail. Returns its records, of which its own comes last."""
    private = desk.journal.require_private()
    raw = private.load(stored.file) if private.has(stored.file) else b""
    envelope = envelope_of(raw)
    unread = FetchedMail(
        id=_provisional_id(stored, raw),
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
        verdict = Verdict("held", "broke", {"error": repr(error)[:_LONGEST_ERROR]})
        return [_record_of(unread, verdict, intake)]


def _provisional_id(stored: MailStored, raw: bytes) -> str:
    """Returns an ID for a mail whose text is not read: by its bytes, or else by its file's name."""
    identifying_bytes = raw if raw else stored.file.encode()
    return hashlib.sha256(identifying_bytes).hexdigest()[:_ID_LENGTH]


def _read_and_judge(unread: FetchedMail, raw: bytes, desk: Desk, intake: Intake) -> list[Record]:
    """Parses a mail, and judges it: as one that is known, as an answer, or by its sheets."""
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
    """Judges a mail as the answer to our question which round an earlier mail is for.

    It returns no records if the mail is no such answer.
    """
    incoming = mail.arrival.incoming
    open_round = desk.state.open_round
    asked = round_question.open_question(incoming, intake.journal_state.inbox, open_round)
    if not (asked and incoming.mail and desk.journal.require_private().has(asked.file)):
        return []
    if mail.stored.is_old or verdicts.why_unwritten(mail, intake):
        return []
    words = mail_words.excerpt(incoming)
    details: dict[str, int | str] = {"id": asked.short_id}
    if round_question.agrees(words, open_round):
        has_more = round_question.says_more(words) or incoming.unread_attachments
        verdict = Verdict("for you" if has_more else "ignored", "answer", details)
        answer = _record_of(mail, verdict, intake)
        return [_judge_again_for_open_round(asked, mail, desk, intake), answer]
    is_only_words = incoming.refusal and incoming.refusal.reason == "no_sheet"
    if is_only_words and not incoming.unread_attachments:
        return [_record_of(mail, Verdict("for you", "unclear_answer", details), intake)]
    return []


def _judge_and_take(mail: FetchedMail, intake: Intake) -> Record:
    """Judges a mail, lets the intake accept it if it is taken, and returns its record."""
    intake.identify_teams([mail.arrival.incoming])
    verdict = verdicts.judge(mail, intake)
    record = _record_of(mail, verdict, intake)
    if verdict.status == "taken":
        intake.accept([mail.arrival], is_answered=not mail.envelope.is_from_list_or_robot)
    return record


def _judge_again_for_open_round(
    asked: KeptMail, answer: FetchedMail, desk: Desk, intake: Intake
) -> Record:
    """Judges the mail that we asked about once more, as one for the open round.

    It keeps its time of arrival, and must pass every other check as it did before.
    """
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
    """Returns whom a mail was sent to. The gazette's `contact` counts as our address too."""
    if contact.lower() in envelope.written_to:
        return "us"
    return addressee_of(envelope, address)


def _parsed(stored: MailStored, raw: bytes) -> Incoming:
    """Reads a stored mail's sheets, even where its headers say that no player wrote them."""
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
    """Tells whether the inbox has judged this mail before, so that a copy changes nothing."""
    inbox = intake.journal_state.inbox
    earlier = inbox.mails.get(mail.id)
    if earlier and earlier.reason in _SET_ASIDE and not verdicts.why_unwritten(mail, intake):
        return False
    return bool(earlier) or mail.id in inbox.known


def _round_of_writing(incoming: Incoming, desk: Desk) -> str:
    """Returns the round that was open when a mail's own date says that it was written.

    A date from before the campaign began comes from a wrong clock, and counts as today's.
    """
    written = incoming.time_in_headers
    if not written or written < desk.history.played_at(START):
        return desk.state.open_round
    return round_open_at(written + CLOCKS_DIFFER_BY, desk.history, desk.state)


def _record_of(mail: FetchedMail, verdict: Verdict, intake: Intake) -> Record:
    """Returns the journal's record of a verdict: what is kept of the mail, and who is told."""
    file = mail.stored.file
    entry = entry_for(mail.arrival, mail.envelope, verdict, intake, mail.arrived_in)
    entry = replace(entry, id=mail.id, file=file)
    if verdict.status != "ignored":
        is_routine = verdict == Verdict("taken") and not entry.words
        is_answered = verdict.status == "refused" or verdict.reason == WANTS_TO_JOIN
        return MailJudged(
            entry,
            stored_as=file,
            is_fetched=True,
            tells_master=not is_routine,
            tells_sender=is_answered and not mail.envelope.is_from_list_or_robot,
        )
    # An ignored mail is kept only if it has sheets, which the game master may yet want to take.
    if mail.arrival.incoming.sheets and verdict.reason != "ours":
        return MailJudged(entry, stored_as=file)
    if verdict == verdicts.OLD or mail.stored.is_old:
        return MailPassedOver(file)
    return MailJudged(without_contents(entry), stored_as=file)
