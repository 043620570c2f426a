"""The answer to `submit` and `check`: a receipt for each submission, and a word on the rest."""

from collections.abc import Iterator
from dataclasses import replace

from events.codec import plain
from events.names import name_key
from ledger.turbo2000.desk.counter import Counter, Taken
from ledger.turbo2000.desk.filings import Filing, Tray, in_order
from ledger.turbo2000.desk.receipt import Clerk, Receipt
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.trial import Trial
from ledger.turbo2000.desk.waiting import Standing, driver_key, drivers_of, standing_sheets
from projections.core.report import Report
from projections.core.wording import Wording


def receipts_for(counter: Counter, tray: Tray, trial: Trial, say: Wording) -> list[Receipt]:
    """Also writes each submission's notes into it, so that its receipt can be printed again."""
    filed: dict[tuple[str, str], list[Filing]] = {}
    for label in {taken.round for taken in counter.taken}:
        for filing in tray.filings(label):
            filed.setdefault((label, name_key(filing.team)), []).append(filing)
    receipts, clerk = [], Clerk(trial, say)
    for taken in counter.taken:
        submission, key = taken.submission, name_key(taken.submission.team)
        filings = filed.setdefault((taken.round, key), [])
        before = standing_sheets(filings, trial.drivers).get(key)
        filings.append(submission)
        submission.notes = list(_notes(taken, trial, say))
        if in_order(filings)[-1] is not submission:
            submission.notes.append(say("desk.note.overtaken"))
        elif before:
            submission.notes += _replacements(taken, before, trial, say)
        after = standing_sheets(filings, trial.drivers).get(key, Standing(submission.team))
        receipts.append(clerk.receipt(after, taken.round, submission))
    return receipts


def _notes(taken: Taken, trial: Trial, say: Wording) -> Iterator[str]:
    submission, mail = taken.submission, taken.letters[0].mail
    if submission.unknown_sender:
        yield say(
            "desk.note.unknown_sender", sender=submission.unknown_sender, team=submission.team
        )
    if taken.other_player:
        yield say("desk.note.other_player", team=submission.team)
    if submission.late:
        yield say("desk.note.late", deadline=trial.state.deadline)
    if taken.round_assumed:
        yield say("desk.note.no_round", round=taken.round)
    if mail and not taken.letters[0].time:
        yield say("desk.note.no_date")
    if taken.known.address and submission.address not in ("", taken.known.address):
        yield say("desk.note.new_address", address=submission.address)
    asked = any(letter.personal(submission.team, "password") for letter in taken.letters)
    if asked and submission.unknown_sender and not (submission.password or taken.known.password):
        yield say("desk.note.password_not_set")
    if submission.password:
        yield say("desk.note.password_set")
    for file in taken.outdated_files:
        yield say("desk.note.replaced_orders", file=file)


def _replacements(taken: Taken, before: Standing, trial: Trial, say: Wording) -> Iterator[str]:
    submission = taken.submission
    if before.order_sheet and submission.order_sheet:
        yield say("desk.note.replaced_orders", file=before.order_sheet)
    again = {driver_key(name, trial.drivers) for name in drivers_of(submission.entries)}
    everything = submission.order_sheet and submission.entries
    if replaced := [
        n for n in before.drivers if everything or driver_key(n, trial.drivers) in again
    ]:
        yield say("desk.note.replaced_entries", drivers=replaced)


def acknowledge(counter: Counter, receipts: list[Receipt], say: Wording, *, stored: bool) -> Report:
    refusals = [letter.refusal for letter in counter.refused if letter.refusal]
    refused = [
        {"file": r.source, "line": r.line, "reason": r.reason, "message": r.message(say)}
        for r in refusals
    ]
    warnings = [say("desk.summary.refused", message=refusal["message"]) for refusal in refused]
    warnings += [
        say("desk.summary.unknown_sender", file=s.files[0], sender=s.unknown_sender, team=s.team)
        for s in (taken.submission for taken in counter.taken)
        if s.unknown_sender and stored
    ]
    title = "desk.receipt.title" if stored else "desk.receipt.check_title"
    texts = [receipt_text(receipt, title, say) for receipt in receipts]
    if counter.repeated:
        texts.append(say("desk.summary.repeated", count=len(counter.repeated)) + "\n")
    data = {
        "receipts": plain(receipts),
        "refused": refused,
        "repeated": [letter.source for letter in counter.repeated],
    }
    report = Report("\n\n".join(texts), data, not refusals, tuple(warnings))
    rejected = any(fault.severity == "rejected" for own in receipts for fault in own.faults)
    return replace(report, ok=False) if rejected and not stored else report
