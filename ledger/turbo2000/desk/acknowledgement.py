"""The answer to `submit` and `check`: a receipt for each submission, and a word on the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from events.codec import plain
from ledger.files.faults import RefusalError
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_notes import RecordsOnFile, annotate_in_turn
from ledger.turbo2000.desk.receipt_text import receipt_text
from projections.core.report import Report
from projections.core.wording import Wording


def receipts_for(
    intake: Intake, on_file: RecordsOnFile, preview: Preview, say: Wording
) -> list[Receipt]:
    """Returns a receipt for each submission that was taken.

    It also writes each submission's notes into it, so that its receipt can be printed again.
    """
    writer = ReceiptWriter(preview, say)
    receipts_by_id = {}
    for taken, waiting in annotate_in_turn(intake.taken, on_file, preview, say):
        submission = taken.submission
        if taken.is_overtaken:
            # The note that a later submission counts goes on a copy, so that it is not stored.
            # It may be untrue by the time that a receipt is mailed.
            submission = replace(submission, notes=[*submission.notes, say("desk.note.overtaken")])
        receipts_by_id[id(taken)] = writer.receipt(waiting, submission.round, submission)
    return [receipts_by_id[id(taken)] for taken in intake.taken]


def acknowledge(
    intake: Intake,
    receipts: list[Receipt],
    say: Wording,
    *,
    stored: bool,
    bounces: Sequence[tuple[str, str]] = (),
) -> Report:
    """Returns the report on files and mails: their receipts, and what was not taken.

    `stored` is false if they were only checked, and then a rejected line makes the report fail.
    `bounces` has each team and address that a letter could not reach.
    """
    bounce_rows = [{"team": team, "address": address} for team, address in bounces]
    warnings = [
        say("desk.summary.refused", message=refusal.message(say)) for refusal in intake.refusals
    ]
    if stored:
        warnings += _about_unknown_senders(intake, say)
    warnings += [say("desk.summary.bounce", **row) for row in bounce_rows]
    title_key = "desk.receipt.title" if stored else "desk.receipt.check_title"
    texts = [receipt_text(receipt, title_key, say) for receipt in receipts]
    texts += [f"{sentence}\n" for sentence in _about_passed_over(intake, say)]
    data = {
        "receipts": plain(receipts),
        "refused": [_refusal_row(refusal, say) for refusal in intake.refusals],
        "repeated": [incoming.source for incoming in intake.repeated],
        "ignored": [
            {"file": arrival.incoming.source, "why": arrival.incoming.unwritten}
            for arrival in intake.unwritten
        ],
        "bounces": bounce_rows,
    }
    fails_check = not stored and any(receipt.rejected_lines for receipt in receipts)
    is_ok = not intake.refusals and not fails_check
    return Report("\n\n".join(texts), data, is_ok, tuple(warnings))


def _refusal_row(refusal: RefusalError, say: Wording) -> dict[str, object]:
    return {
        "file": refusal.source,
        "line": refusal.line,
        "reason": refusal.reason,
        "cause": refusal.cause(say),
        "cause_in": say.in_each_language(refusal.cause),
        "message": refusal.message(say),
    }


def _about_unknown_senders(intake: Intake, say: Wording) -> Iterator[str]:
    """Yields a warning for each submission that did not come from its team's address."""
    for taken in intake.taken:
        submission = taken.submission
        if submission.unknown_sender:
            yield say(
                "desk.summary.unknown_sender",
                file=submission.files[0],
                sender=submission.unknown_sender,
                team=submission.team,
            )


def _about_passed_over(intake: Intake, say: Wording) -> Iterator[str]:
    """Yields sentences that count what was skipped: repeats, and mail that no player wrote."""
    if intake.repeated:
        yield say("desk.summary.repeated", count=len(intake.repeated))
    counts = Counter(arrival.incoming.unwritten for arrival in intake.unwritten)
    for why, count in counts.items():
        yield say(f"desk.unwritten.{why}", count=count)
