"""The answer to `submit` and `check`: a receipt for each submission, and a word on the rest."""

from collections import Counter
from collections.abc import Sequence

from events.codec import plain
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_notes import OnFile, annotated
from ledger.turbo2000.desk.receipt_text import receipt_text
from projections.core.report import Report
from projections.core.wording import Wording


def receipts_for(intake: Intake, on_file: OnFile, preview: Preview, say: Wording) -> list[Receipt]:
    """Also writes each submission's notes into it, so that its receipt can be printed again."""
    writer = ReceiptWriter(preview, say)
    receipts = {
        id(submission): writer.receipt(waiting, submission.round, submission)
        for submission, waiting in annotated(intake.taken, on_file, preview, say)
    }
    return [receipts[id(taken.submission)] for taken in intake.taken]


def _unknown_senders(intake: Intake, say: Wording) -> list[str]:
    return [
        say("desk.summary.unknown_sender", file=s.files[0], sender=s.unknown_sender, team=s.team)
        for s in (taken.submission for taken in intake.taken)
        if s.unknown_sender
    ]


def acknowledge(
    intake: Intake,
    receipts: list[Receipt],
    say: Wording,
    *,
    stored: bool,
    bounces: Sequence[tuple[str, str]] = (),
) -> Report:
    """`bounces` has each team and address that could not be reached."""
    refused = [
        {"file": r.source, "line": r.line, "reason": r.reason, "message": r.message(say)}
        for r in intake.refusals
    ]
    failed = [{"team": team, "address": address} for team, address in bounces]
    unwritten = [arrival.incoming for arrival in intake.unwritten]
    warnings = [say("desk.summary.refused", message=refusal["message"]) for refusal in refused]
    if stored:
        warnings += _unknown_senders(intake, say)
    warnings += [say("desk.summary.bounce", **bounce) for bounce in failed]
    title = "desk.receipt.title" if stored else "desk.receipt.check_title"
    texts = [receipt_text(receipt, title, say) for receipt in receipts]
    if intake.repeated:
        texts.append(say("desk.summary.repeated", count=len(intake.repeated)) + "\n")
    for why, count in Counter(incoming.unwritten for incoming in unwritten).items():
        texts.append(say(f"desk.unwritten.{why}", count=count) + "\n")
    data = {
        "receipts": plain(receipts),
        "refused": refused,
        "repeated": [incoming.source for incoming in intake.repeated],
        "ignored": [{"file": incoming.source, "why": incoming.unwritten} for incoming in unwritten],
        "bounces": failed,
    }
    faults = (fault for receipt in receipts for fault in receipt.faults)
    fails_check = not stored and any(fault.severity == "rejected" for fault in faults)
    return Report("\n\n".join(texts), data, not (refused or fails_check), tuple(warnings))
