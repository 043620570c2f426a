"""The answer to `submit` and `check`: a receipt for each submission, and a word on the rest."""

from collections.abc import Iterator
from dataclasses import replace

from events.codec import plain
from events.names import name_key
from ledger.turbo2000.desk.inbox import Inbox, Taken
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.sheet_store import SheetRecord, SheetStore, in_order
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_key, drivers_of, waiting_sheets
from projections.core.report import Report
from projections.core.wording import Wording


def receipts_for(inbox: Inbox, store: SheetStore, preview: Preview, say: Wording) -> list[Receipt]:
    """Also writes each submission's notes into it, so that its receipt can be printed again."""
    filed: dict[tuple[str, str], list[SheetRecord]] = {}
    for label in {taken.round for taken in inbox.taken}:
        for record in store.records(label):
            filed.setdefault((label, name_key(record.team)), []).append(record)
    receipts, writer = [], ReceiptWriter(preview, say)
    for taken in inbox.taken:
        submission, key = taken.submission, name_key(taken.submission.team)
        records = filed.setdefault((taken.round, key), [])
        before = waiting_sheets(records, preview.drivers).get(key)
        records.append(submission)
        submission.notes = list(_notes(taken, preview, say))
        if in_order(records)[-1] is not submission:
            submission.notes.append(say("desk.note.overtaken"))
        elif before:
            submission.notes += _replacements(taken, before, preview, say)
        after = waiting_sheets(records, preview.drivers).get(key, WaitingSheets(submission.team))
        receipts.append(writer.receipt(after, taken.round, submission))
    return receipts


def _notes(taken: Taken, preview: Preview, say: Wording) -> Iterator[str]:
    submission, mail = taken.submission, taken.letters[0].mail
    if submission.unknown_sender:
        yield say(
            "desk.note.unknown_sender", sender=submission.unknown_sender, team=submission.team
        )
    if taken.other_player:
        yield say("desk.note.other_player", team=submission.team)
    if submission.late:
        yield say("desk.note.late", deadline=preview.state.deadline)
    if taken.round_assumed:
        yield say("desk.note.no_round", round=taken.round)
    if mail and not taken.letters[0].time:
        yield say("desk.note.no_date")
    yield from _personal_notes(taken, say)
    for file in taken.outdated_files:
        yield say("desk.note.replaced_orders", file=file)


def _personal_notes(taken: Taken, say: Wording) -> Iterator[str]:
    submission = taken.submission
    if taken.known.address and submission.address not in ("", taken.known.address):
        yield say("desk.note.new_address", address=submission.address)
    asked = any(letter.personal(submission.team, "password") for letter in taken.letters)
    if asked and submission.unknown_sender and not (submission.password or taken.known.password):
        yield say("desk.note.password_not_set")
    if submission.password:
        yield say("desk.note.password_set")


def _replacements(
    taken: Taken, before: WaitingSheets, preview: Preview, say: Wording
) -> Iterator[str]:
    submission = taken.submission
    if before.order_sheet and submission.order_sheet:
        yield say("desk.note.replaced_orders", file=before.order_sheet)
    again = {driver_key(name, preview.drivers) for name in drivers_of(submission.entries)}
    everything = submission.order_sheet and submission.entries
    if replaced := [
        n for n in before.drivers if everything or driver_key(n, preview.drivers) in again
    ]:
        yield say("desk.note.replaced_entries", drivers=replaced)


def _unknown_senders(inbox: Inbox, say: Wording) -> list[str]:
    return [
        say("desk.summary.unknown_sender", file=s.files[0], sender=s.unknown_sender, team=s.team)
        for s in (taken.submission for taken in inbox.taken)
        if s.unknown_sender
    ]


def acknowledge(inbox: Inbox, receipts: list[Receipt], say: Wording, *, stored: bool) -> Report:
    refusals = [letter.refusal for letter in inbox.refused if letter.refusal]
    refused = [
        {"file": r.source, "line": r.line, "reason": r.reason, "message": r.message(say)}
        for r in refusals
    ]
    warnings = [say("desk.summary.refused", message=refusal["message"]) for refusal in refused]
    if stored:
        warnings += _unknown_senders(inbox, say)
    title = "desk.receipt.title" if stored else "desk.receipt.check_title"
    texts = [receipt_text(receipt, title, say) for receipt in receipts]
    if inbox.repeated:
        texts.append(say("desk.summary.repeated", count=len(inbox.repeated)) + "\n")
    data = {
        "receipts": plain(receipts),
        "refused": refused,
        "repeated": [letter.source for letter in inbox.repeated],
    }
    report = Report("\n\n".join(texts), data, not refusals, tuple(warnings))
    rejected = any(fault.severity == "rejected" for own in receipts for fault in own.faults)
    return replace(report, ok=False) if rejected and not stored else report
