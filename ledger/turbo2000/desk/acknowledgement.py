"""The answer to `submit` and `check`: a receipt for each submission, and a word on the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from events.codec import plain
from events.names import name_key
from ledger.turbo2000.desk.inbox import Inbox, Slot, Taken
from ledger.turbo2000.desk.letters import orders_passed_over
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.sheet_store import (
    AddressChange,
    Bounce,
    SheetRecord,
    SheetStore,
    Sourced,
    TakenSheets,
)
from ledger.turbo2000.desk.waiting import (
    WaitingSheets,
    add_sheets,
    completed,
    driver_key,
    drivers_of,
    waiting_sheets,
)
from ledger.turbo2000.sheets.finding import PassedOver
from projections.core.report import Report
from projections.core.wording import Wording

_DOCUMENT = re.compile(r"(?i)\.(?:docx?|odt|pdf|rtf|pages|xlsx?|ods|eml|msg|dat|zip)\Z|message/")


def receipts_for(inbox: Inbox, store: SheetStore, preview: Preview, say: Wording) -> list[Receipt]:
    """Also writes each submission's notes into it, so that its receipt can be printed again."""
    on_file: dict[Slot, list[SheetRecord]] = {}
    for label in {taken.round for taken in inbox.taken}:
        for record in store.records(label):
            on_file.setdefault((label, name_key(record.team)), []).append(record)
    by_slot: dict[Slot, list[Taken]] = {}
    for taken in inbox.taken:
        taken.submission.notes = list(_notes(taken, preview, say))
        taken.submission.warnings = list(_warnings(taken, say))
        by_slot.setdefault((taken.round, name_key(taken.submission.team)), []).append(taken)
    receipts = {
        id(taken): receipt
        for slot, own in by_slot.items()
        for taken, receipt in _receipts_of_team(own, on_file.get(slot, []), preview, say)
    }
    return [receipts[id(taken)] for taken in inbox.taken]


def _receipts_of_team(
    new: list[Taken], on_file: list[SheetRecord], preview: Preview, say: Wording
) -> Iterator[tuple[Taken, Receipt]]:
    """Each record is applied once, so that many mails take no longer each than a few."""
    writer, team, spellings = ReceiptWriter(preview, say), new[0].submission.team, preview.spellings
    last = max(
        ((own.time, own.mail) for own in on_file if type(own) not in (Bounce, AddressChange)),
        default=None,
    )
    overtaken = [own for own in new if last and (own.submission.time, own.submission.mail) < last]
    records = [*on_file, *(taken.submission for taken in overtaken)]
    waiting = waiting_sheets(records, spellings).get(name_key(team), WaitingSheets(team))
    for taken in overtaken:
        taken.submission.notes.append(say("desk.note.overtaken"))
        yield taken, writer.receipt(waiting, taken.round, taken.submission)
    passed = set(map(id, overtaken))
    for taken in (own for own in new if id(own) not in passed):
        submission, as_read = taken.submission, completed(taken.submission, spellings)
        submission.notes += _replacements(as_read, waiting, preview, say)
        if (
            submission.order_sheet
            and _has_orders(waiting.orders)
            and not _has_orders(submission.orders)
        ):
            submission.warnings.insert(0, say("desk.warning.emptied", file=waiting.order_sheet))
        add_sheets(waiting, as_read, preview.drivers)
        yield taken, writer.receipt(waiting, taken.round, submission)


def _has_orders(lines: list[Sourced]) -> bool:
    return any(line.order.text for line in lines)


def _warnings(taken: Taken, say: Wording) -> Iterator[str]:
    """Where what is played may not be what the player thinks he has sent."""
    for letter in taken.letters:
        firsts: dict[str, tuple[str, PassedOver]] = {}
        for source, line in orders_passed_over(letter):
            firsts.setdefault("below_quote" if line.unmarked else line.why, (source, line))
        for why, (source, line) in firsts.items():
            yield say(f"desk.warning.{why}", file=source, line=line.line, text=line.orders[0][:60])
        unread = letter.mail.unread_attachments if letter.mail else []
        if documents := [name for name in unread if _DOCUMENT.search(name)]:
            yield say("desk.warning.attachment", names=documents)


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
    if submission.has_impossible_date and mail:
        date = (mail.sent or taken.letters[0].time or submission.time).date().isoformat()
        yield say("desk.note.impossible_date", date=date)
    if taken.typed_team:
        yield say("desk.note.team", typed=taken.typed_team, team=submission.team)
    if taken.untitled:
        yield say("desk.note.untitled")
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
    submission: TakenSheets, before: WaitingSheets, preview: Preview, say: Wording
) -> Iterator[str]:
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


def acknowledge(
    inbox: Inbox,
    receipts: list[Receipt],
    say: Wording,
    *,
    stored: bool,
    bounces: Sequence[Bounce] = (),
) -> Report:
    refusals = [letter.refusal for letter in inbox.refused if letter.refusal]
    refused = [
        {"file": r.source, "line": r.line, "reason": r.reason, "message": r.message(say)}
        for r in refusals
    ]
    warnings = [say("desk.summary.refused", message=refusal["message"]) for refusal in refused]
    if stored:
        warnings += _unknown_senders(inbox, say)
    warnings += [say("desk.summary.bounce", team=own.team, address=own.address) for own in bounces]
    title = "desk.receipt.title" if stored else "desk.receipt.check_title"
    texts = [receipt_text(receipt, title, say) for receipt in receipts]
    if inbox.repeated:
        texts.append(say("desk.summary.repeated", count=len(inbox.repeated)) + "\n")
    for why, count in Counter(letter.unwritten for letter in inbox.unwritten).items():
        texts.append(say(f"desk.unwritten.{why}", count=count) + "\n")
    data = {
        "receipts": plain(receipts),
        "refused": refused,
        "repeated": [letter.source for letter in inbox.repeated],
        "ignored": [{"file": letter.source, "why": letter.unwritten} for letter in inbox.unwritten],
        "bounces": [{"team": own.team, "address": own.address} for own in bounces],
    }
    report = Report("\n\n".join(texts), data, not refusals, tuple(warnings))
    rejected = any(fault.severity == "rejected" for own in receipts for fault in own.faults)
    return replace(report, ok=False) if rejected and not stored else report
