"""Receiving mail and files: what `post` has stored, and what the game master hands in."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime

from msgspec.structs import replace

from events.common import START
from events.errors import UNFORESEEN, PitbookError
from events.turbo2000.terms import split_round
from ledger.files.faults import RefusalError
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.journal.inbox import KeptMail, MailJudged, MailPassedOver, MailStored, mail_file
from ledger.journal.record import Record, Written
from ledger.mail.envelope import Addressee, Envelope, addressee_of, envelope_of
from ledger.mail.submission import Submission, Submissions
from ledger.turbo2000.desk import verdicts
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.arrival import CLOCKS_DIFFER_BY, Arrival, arrival_at, round_open_at
from ledger.turbo2000.desk.inbox_entries import entry_for
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.intake import Intake, Redating, Way
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt_notes import annotated
from ledger.turbo2000.desk.verdicts import FetchedMail, Verdict
from projections.core.report import Report

# A mail that was set aside for its headers alone is judged again if a copy comes without them.
_SET_ASIDE = ("automatic", "deleted", "sheet_automatic", "sheet_deleted")


def source_of_mail(arrived: datetime) -> str:
    """How a receipt names a mail that has no file name of the player's."""
    return f"Mail {arrived.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def intake_for(desk: OpenRound, way: Way, redating: Redating | None = None) -> Intake:
    return Intake(desk.state, desk.journal.copy_of_state(), desk.now, way, redating)


def date_sheets(incoming: Incoming, arrived_in: str, open_round: str) -> None:
    """A sheet that names no round belongs to the one in which it arrived."""
    for sheet in incoming.sheets if arrived_in != open_round else ():
        if sheet.round is None and not sheet.bad_round:
            sheet.round = split_round(arrived_in)


def judge_stored_mail(desk: OpenRound, address: str) -> list[KeptMail]:
    """Judges all that `post` has stored, in one step. `address` is the campaign's."""
    unjudged = list(desk.journal.state.inbox.unjudged.values())
    if not unjudged:
        return []
    intake = intake_for(desk, Way.BY_POST)
    records: list[Record] = []
    judged = []
    for stored in unjudged:
        taken_before = len(intake.taken)
        record = _judge_one(stored, desk, intake, address)
        intake.desk.apply(record, Written(desk.now, intake.desk.position.files))
        records += [*(taken.submission for taken in intake.taken[taken_before:]), record]
        if isinstance(record, MailJudged):
            judged.append(record.mail)
    for _ in annotated(intake.taken, desk.records, desk.preview, desk.say):
        pass
    desk.write(*records)
    return judged


def _judge_one(stored: MailStored, desk: OpenRound, intake: Intake, address: str) -> Record:
    try:
        raw = desk.journal.require_private().load(stored.file)
    except FileNotFoundError:
        raw = b""
    envelope = envelope_of(raw)
    source = source_of_mail(stored.arrived)
    addressee = _addressee(envelope, address, desk.state.contact)
    arrived_in = round_open_at(stored.arrived, desk.history, desk.state)
    arrival = Arrival(Incoming(source), stored.arrived, stored.arrived)
    mail_id = hashlib.sha256(raw or stored.file.encode()).hexdigest()[:32]
    try:
        if addressee == "another tag":
            verdict = verdicts.OTHER_CAMPAIGN
        else:
            arrival = arrival_at(_parsed(stored, raw, source), stored.arrived)
            incoming = arrival.incoming
            mail_id = incoming.mail.fingerprint if incoming.mail else mail_id
            if _is_known(mail_id, incoming, stored, intake):
                return MailPassedOver(stored.file)
            intake.settle_teams([incoming])
            date_sheets(incoming, arrived_in, desk.state.open_round)
            written_in = _round_of_writing(incoming, desk)
            is_from_us = envelope.sender == address
            mail = FetchedMail(
                arrival, envelope, stored, addressee, is_from_us, arrived_in, written_in
            )
            verdict = verdicts.judge(mail, intake)
        entry = entry_for(arrival, envelope, verdict, intake, arrived_in)
    except UNFORESEEN as error:
        # One mail must not stop all others, pass after pass.
        verdict = Verdict("held", "broke", {"error": repr(error)[:200]})
        arrival = arrival._replace(incoming=Incoming(source))
        entry = entry_for(arrival, envelope, verdict, intake, arrived_in)
    if verdict.status == "taken":
        intake.accept([arrival], is_answered=not envelope.is_from_list_or_robot)
    return _record_of(replace(entry, id=mail_id), stored, arrival.incoming, envelope)


def _addressee(envelope: Envelope, address: str, contact: str) -> Addressee:
    """The gazette may give players another address than the mailbox's own."""
    if contact.lower() in envelope.written_to:
        return "us"
    return addressee_of(envelope, address)


def _parsed(stored: MailStored, raw: bytes, source: str) -> Incoming:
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


def _is_known(mail_id: str, incoming: Incoming, stored: MailStored, intake: Intake) -> bool:
    inbox = intake.desk.inbox
    earlier = inbox.mails.get(mail_id)
    is_marked = stored.is_deleted or (incoming.mail and incoming.mail.unwritten)
    if earlier and earlier.reason in _SET_ASIDE and not is_marked:
        return False
    return bool(earlier) or mail_id in inbox.known


def _round_of_writing(incoming: Incoming, desk: OpenRound) -> str:
    """By the mail's own date. One from before the campaign began is a wrong clock's."""
    written = verdicts.written_at(incoming)
    if not written or written < desk.history.played_at(START):
        return desk.state.open_round
    return round_open_at(written + CLOCKS_DIFFER_BY, desk.history, desk.state)


def _record_of(
    mail: KeptMail, stored: MailStored, incoming: Incoming, envelope: Envelope
) -> Record:
    if mail.status != "ignored":
        is_routine = mail.status == "taken" and not mail.reason
        return MailJudged(
            replace(mail, file=stored.file),
            stored.file,
            is_fetched=True,
            tells_master=not is_routine,
            tells_sender=mail.status == "refused" and not envelope.is_from_list_or_robot,
        )
    if incoming.sheets and mail.reason != "ours":
        return MailJudged(replace(mail, file=stored.file), stored.file)
    if mail.reason == "old" or stored.is_old:
        return MailPassedOver(stored.file)
    # It may be the game master's private mail, so not even its subject is kept.
    return MailJudged(replace(mail, subject="", thread=()), stored.file)


def submit(desk: OpenRound, submissions: Submissions, redating: Redating | None) -> Report:
    """Takes what the game master hands in. He is there to read what is doubtful about it."""
    intake = intake_for(desk, Way.BY_HAND, redating).take(read_incoming(submissions))
    receipts = receipts_for(intake, desk.records, desk.preview, desk.say)
    judged = list(_keep_mails(desk, intake))
    desk.write(*(taken.submission for taken in intake.taken), *judged)
    bounces = [bounce for record in judged for bounce in record.mail.bounced]
    return acknowledge(intake, receipts, desk.say, stored=True, bounces=bounces)


def file_away(desk: OpenRound, given: Iterable[Incoming]) -> None:
    """`submit` for those who read no receipts: the computer teams."""
    intake = intake_for(desk, Way.BY_HAND).take(given)
    if intake.refusals:
        raise PitbookError(str(intake.refusals[0]))
    desk.write(*(taken.submission for taken in intake.taken))


def _keep_mails(desk: OpenRound, intake: Intake) -> Iterator[MailJudged]:
    """Stores each mail that has to do with the game, and yields its entry for the inbox."""
    inbox = desk.journal.state.inbox
    taken_ids = {taken.submission.mail for taken in intake.taken}
    entered: set[str] = set()
    for arrival, verdict in _verdicts_by_hand(intake, inbox.known):
        mail = arrival.incoming.mail
        if not mail or mail.fingerprint in entered:
            continue
        earlier = inbox.mails.get(mail.fingerprint)
        is_unchanged = earlier and (earlier.status, earlier.reason) == verdict[:2]
        if mail.fingerprint not in taken_ids and (
            is_unchanged or inbox.is_settled(mail.fingerprint)
        ):
            continue
        entered.add(mail.fingerprint)
        file = earlier.file if earlier else ""
        if not file:
            file = mail_file(desk.state.open_round, mail.fingerprint)
            desk.journal.require_private().store(file, mail.raw)
        arrived_in = round_open_at(arrival.came, desk.history, desk.state)
        entry = entry_for(arrival, envelope_of(mail.raw), verdict, intake, arrived_in)
        yield MailJudged(replace(entry, file=file))


def _verdicts_by_hand(intake: Intake, known: Collection[str]) -> Iterator[tuple[Arrival, Verdict]]:
    for taken in intake.taken:
        submission = taken.submission
        came = submission.came or submission.time
        yield Arrival(taken.came_in[0], submission.time, came), Verdict("taken")
    for arrival in intake.refused:
        incoming = arrival.incoming
        verdict = verdicts.refused(incoming)
        if verdict.reason != "no_sheet" or verdict.details["attachments"]:
            yield arrival, verdict
        elif intake.roster.team_at(incoming.sender) and not _is_among(incoming, known):
            yield arrival, Verdict("for you", "no_sheet")
    for arrival in intake.unwritten:
        incoming = arrival.incoming
        if bounce := verdicts.bounce_verdict(incoming, intake):
            yield arrival, bounce
        elif incoming.unwritten != "ours" and not _is_among(incoming, known):
            read = incoming.read_anyway()
            if verdicts.is_filled_in(read):
                reason = "deleted" if incoming.unwritten == "deleted" else "automatic"
                yield arrival._replace(incoming=read), Verdict("ignored", reason)


def _is_among(incoming: Incoming, mail_ids: Collection[str]) -> bool:
    return bool(incoming.mail and incoming.mail.fingerprint in mail_ids)
