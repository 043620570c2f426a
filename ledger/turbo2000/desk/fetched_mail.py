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
    """Judges each mail that `post` has fetched and not yet judged, and returns their entries.

    The verdicts and the sheets that are taken go into the journal in one step. `address` is the
    campaign's own mail address.
    """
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
    """Yields a record that marks a team's address as unknown, if the verdict calls for that.

    It does if another copy of the campaign has read a mail that changes the address. Only the game
    master knows whether that copy took the mail, so the team's letters wait until he gives the
    address.
    """
    if isinstance(record, MailJudged) and record.mail.reason == verdicts.MOVED_ELSEWHERE:
        team = str(record.mail.details["team"])
        yield PlayerChanged(team, PlayerChange(time=desk.now, address=UNKNOWN_ADDRESS))


def _judge_one(stored: MailStored, desk: Desk, intake: Intake, address: str) -> list[Record]:
    """Reads and judges one stored mail, and returns the records for the journal.

    The last record is about this mail. If it answers a question about an earlier mail, a new
    verdict on that one comes first. `address` is the campaign's own mail address.
    """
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
        # Hold this mail and drop its sheets. Otherwise it would stop every run of `post`.
        del intake.taken[taken_before:]
        verdict = Verdict("held", "broke", {"error": repr(error)[:_LONGEST_ERROR]})
        return [_record_of(unread, verdict, intake)]


def _provisional_id(stored: MailStored, raw: bytes) -> str:
    """Returns an ID for a mail whose text is not read: by its bytes, or else by its file's name."""
    identifying_bytes = raw if raw else stored.file.encode()
    return hashlib.sha256(identifying_bytes).hexdigest()[:_ID_LENGTH]


def _read_and_judge(unread: FetchedMail, raw: bytes, desk: Desk, intake: Intake) -> list[Record]:
    """Parses a fetched mail and judges it. Returns the records for the journal.

    A copy of a known mail is passed over. A reply to our question which round a sheet is for is
    judged as such. Any other mail is judged by its sheets.
    """
    incoming = _parsed(unread.stored, raw)
    mail = unread._replace(
        id=incoming.mail.fingerprint if incoming.mail else unread.id,
        arrival=arrival_at(incoming, unread.stored.arrived),
        written_in=_round_of_writing(incoming, desk),
    )
    if _is_known(mail, intake):
        return [MailPassedOver(mail.stored.file)]
    if records := _judge_as_answer_about_round(mail, desk, intake):
        return records
    assume_round_of_arrival(incoming, mail.arrived_in, desk.state.open_round)
    return [_judge_and_take(mail, intake)]


def _judge_as_answer_about_round(mail: FetchedMail, desk: Desk, intake: Intake) -> list[Record]:
    """Judges a mail as the answer to our question "Is your sheet for the open round?".

    We ask that when we refuse a mail whose round cannot be read. After a yes, the refused mail is
    judged again, and both records are returned. An unclear answer is left to the game master. If
    the mail is no answer at all, no records are returned.
    """
    incoming = mail.arrival.incoming
    open_round = desk.state.open_round
    refused_mail = round_question.open_question(incoming, intake.journal_state.inbox, open_round)
    if not (refused_mail and incoming.mail):
        return []
    is_still_kept = desk.journal.require_private().has(refused_mail.file)
    if not is_still_kept:
        return []
    if mail.stored.is_old or verdicts.why_unwritten(mail, intake):
        return []
    words = mail_words.excerpt(incoming)
    details: dict[str, int | str] = {"id": refused_mail.short_id}
    if round_question.agrees(words, open_round):
        has_more = round_question.says_more(words) or incoming.unread_attachments
        verdict = Verdict("for you" if has_more else "ignored", "answer", details)
        answer = _record_of(mail, verdict, intake)
        return [_judge_again_for_open_round(refused_mail, mail, desk, intake), answer]
    is_only_words = incoming.refusal and incoming.refusal.reason == "no_sheet"
    if is_only_words and not incoming.unread_attachments:
        return [_record_of(mail, Verdict("for you", "unclear_answer", details), intake)]
    return []


def _judge_and_take(mail: FetchedMail, intake: Intake) -> Record:
    """Judges a mail, and returns the verdict's record. If it is taken, `intake` gets its sheets."""
    intake.identify_teams([mail.arrival.incoming])
    verdict = verdicts.judge(mail, intake)
    record = _record_of(mail, verdict, intake)
    if verdict.status == "taken":
        intake.accept([mail.arrival], is_answered=not mail.envelope.is_from_list_or_robot)
    return record


def _judge_again_for_open_round(
    refused_mail: KeptMail, answer: FetchedMail, desk: Desk, intake: Intake
) -> Record:
    """Judges a refused mail again, now that its sender has said that it is for the open round.

    `refused_mail` had a sheet whose round could not be read, and `answer` is the sender's yes. The
    mail keeps its first time of arrival, and can still fail any other check. Returns the record of
    the new verdict.
    """
    raw = desk.journal.require_private().load(refused_mail.file)
    stored = MailStored(refused_mail.file, refused_mail.arrived)
    incoming = _parsed(stored, raw)
    # The gazette prints this as the reason why the sheet's round was changed.
    incoming.round_confirmed = desk.say("desk.note.round_confirmed")
    for sheet in incoming.sheets:
        if sheet.bad_round:
            sheet.round = split_round(desk.state.open_round)
    # What the inbox has not kept of the refused mail, such as its addressee, is the answer's.
    mail = answer._replace(
        id=refused_mail.id,
        arrival=arrival_at(incoming, refused_mail.arrived),
        envelope=envelope_of(raw),
        stored=stored,
    )
    record = _judge_and_take(mail, intake)
    if isinstance(record, MailJudged):
        # The inbox counts the fetched mails, and has counted this one at its first verdict.
        return replace(record, is_fetched=False)
    return record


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
    """Tells whether the inbox has judged this mail before, so that a copy changes nothing.

    A mail that was set aside as automatic or deleted does not count as known if this copy is
    neither.
    """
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
        needs_answer = verdict.status == "refused" or verdict.reason == WANTS_TO_JOIN
        return MailJudged(
            entry,
            stored_as=file,
            is_fetched=True,
            tells_master=not is_routine,
            tells_sender=needs_answer and not mail.envelope.is_from_list_or_robot,
        )
    # An ignored mail is kept only if it has sheets, which the game master may yet want to take.
    if mail.arrival.incoming.sheets and verdict.reason != "ours":
        return MailJudged(entry, stored_as=file)
    if verdict == verdicts.OLD or mail.stored.is_old:
        return MailPassedOver(file)
    return MailJudged(without_contents(entry), stored_as=file)
