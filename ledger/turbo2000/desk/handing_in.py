"""The files and mail that the game master hands in. He is there to see what is doubtful."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ledger.files.faults import FaultyFileError
from ledger.files.text import stated_reason
from ledger.journal.inbox import WANTS_TO_JOIN, MailJudged, mail_file
from ledger.mail.envelope import envelope_of
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk import verdicts
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.arrival import Arrival, round_open_at
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.inbox_entries import entry_for, without_contents
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.intake import Intake, Redating, Way, typed_round
from ledger.turbo2000.desk.verdicts import Verdict
from projections.core.report import Report


def submit(
    desk: Desk,
    submissions: Submissions,
    as_round: str | None = None,
    reason: str = "",
    *,
    entered: bool = False,
) -> Report:
    """Stores the sheets that the game master hands in, and returns their receipts.

    `as_round` takes them for that round, whichever they name. `entered` says that he has written
    them himself, for the player (T50). Both need a `reason`.
    """
    redating = None
    if as_round is not None:
        redating = Redating(typed_round(as_round), stated_reason(reason))
    entered_because = stated_reason(reason) if entered else ""
    incomings = list(read_incoming(submissions))
    for incoming in incomings:
        incoming.entered_because = entered_because
    intake = desk.intake(Way.BY_HAND, redating).take(incomings)
    receipts = receipts_for(intake, desk.records, desk.preview, desk.say)
    judged = list(_keep_mails(desk, intake))
    desk.write(*(taken.submission for taken in intake.taken), *judged)
    bounces: list[tuple[str, str]] = []
    for record in judged:
        bounces += record.mail.bounced
    return acknowledge(intake, receipts, desk.say, stored=True, bounces=bounces)


def file_away(desk: Desk, incomings: Iterable[Incoming]) -> None:
    """Stores sheets without making receipts, for the computer teams. Raises if any is refused."""
    intake = desk.intake(Way.BY_HAND).take(incomings)
    if intake.refusals:
        raise FaultyFileError([refusal.fault(desk.say) for refusal in intake.refusals], desk.say)
    desk.write(*(taken.submission for taken in intake.taken))


def _keep_mails(desk: Desk, intake: Intake) -> Iterator[MailJudged]:
    """Stores each mail that has to do with the game, and yields its entry for the inbox."""
    inbox = desk.journal.state.inbox
    entered_ids: set[str] = set()
    for arrival, verdict in _verdicts(intake):
        mail = arrival.incoming.mail
        if not mail or mail.fingerprint in entered_ids:
            continue
        if not _is_news(mail.fingerprint, verdict, desk):
            continue
        entered_ids.add(mail.fingerprint)
        arrived_in = round_open_at(arrival.came, desk.history, desk.state)
        entry = entry_for(arrival, envelope_of(mail.raw), verdict, intake, arrived_in)
        earlier = inbox.mails.get(entry.id)
        if earlier and earlier.file:
            yield MailJudged(replace(entry, file=earlier.file))
        elif verdict.reason == "no_sheet" and not intake.roster.team_at(mail.sender):
            # A stranger's mail without a sheet may be private, so its contents are not kept.
            yield MailJudged(without_contents(entry))
        else:
            file = mail_file(desk.state.open_round, entry.id)
            desk.journal.require_private().store(file, mail.raw)
            yield MailJudged(replace(entry, file=file))


def _is_news(mail_id: str, verdict: Verdict, desk: Desk) -> bool:
    """Tells whether a verdict on a mail says anything that the inbox does not know.

    A game master may hand in his whole mailbox again and again. So a known mail is news only if it
    is taken, or if it is refused for a new reason or in a new round.
    """
    inbox = desk.journal.state.inbox
    if verdict.status == "taken" or mail_id not in inbox.known:
        return True
    if verdict.status != "refused" or inbox.is_settled(mail_id):
        return False
    earlier = inbox.mails.get(mail_id)
    if not earlier:
        return True
    return earlier.reason != verdict.reason or earlier.round != desk.state.open_round


def _verdicts(intake: Intake) -> Iterator[tuple[Arrival, Verdict]]:
    """Yields each file or mail that `intake` has sorted, with its verdict for the inbox.

    Repeats are left out, and so is mail that has nothing to do with the game.
    """
    for taken in intake.taken:
        submission = taken.submission
        yield Arrival(taken.came_in[0], submission.time, submission.arrived), Verdict("taken")
    for arrival in intake.refused:
        verdict = verdicts.refusal_verdict(arrival.incoming)
        if verdict.reason != "no_sheet" or verdict.details["attachments"]:
            yield arrival, verdict
        elif intake.roster.team_at(arrival.incoming.sender):
            yield arrival, Verdict("for you", "no_sheet")
        elif _wants_to_join(arrival.incoming, intake):
            yield arrival, Verdict("for you", WANTS_TO_JOIN)
    for arrival in intake.unwritten:
        incoming = arrival.incoming
        if bounce := verdicts.bounce_verdict(incoming, intake):
            yield arrival, bounce
        elif incoming.unwritten != "ours":
            # An automatic or deleted mail with orders is kept, so the game master can take it.
            with_sheets = incoming.read_anyway()
            if verdicts.is_filled_in(with_sheets):
                reason = "deleted" if incoming.unwritten == "deleted" else "automatic"
                yield arrival._replace(incoming=with_sheets), Verdict("ignored", reason)


def _wants_to_join(incoming: Incoming, intake: Intake) -> bool:
    if not incoming.mail:
        return False
    return verdicts.wants_to_join(incoming, envelope_of(incoming.mail.raw), intake)
