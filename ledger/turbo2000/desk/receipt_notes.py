"""What a receipt says of how a submission came, and of what it replaces."""

import re
from collections.abc import Callable, Iterator, Sequence

from events.names import name_key
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.incoming import Incoming, orders_passed_over
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.records import RoundRecord, Sourced, TakenSheets
from ledger.turbo2000.desk.replaced_lines import doubled_lines, replaced_lines
from ledger.turbo2000.desk.submissions import Taken
from ledger.turbo2000.desk.waiting import (
    WaitingSheets,
    add_sheets,
    completed,
    drivers_of,
    waiting_sheets,
)
from ledger.turbo2000.sheets.fields import password_marks
from ledger.turbo2000.sheets.passed_over import PassedOver
from ledger.turbo2000.sheets.signatures import is_postscript, is_sentence
from projections.core.wording import Wording

# An attachment that could hold orders, unlike a picture.
DOCUMENT = re.compile(r"(?i)\.(?:docx?|odt|pdf|rtf|pages|xlsx?|ods|eml|msg|dat|zip)\Z|message/")
# Gives a team's records for a round, from before the new submissions.
OnFile = Callable[[str, str], list[RoundRecord]]


def annotated(
    new: Sequence[Taken], on_file: OnFile, preview: Preview, say: Wording
) -> Iterator[tuple[TakenSheets, WaitingSheets]]:
    """Writes each submission's notes into it, and yields it with what then stands for its team."""
    by_round_and_team: dict[tuple[str, str], list[Taken]] = {}
    for taken in new:
        submission = taken.submission
        submission.notes = list(_notes(taken, preview, say))
        submission.warnings = list(_warnings(taken, say))
        key = (submission.round, name_key(submission.team))
        by_round_and_team.setdefault(key, []).append(taken)
    for (label, team), of_team in by_round_and_team.items():
        yield from _of_one_team(of_team, on_file(label, team), preview, say)


def write_notes(new: Sequence[Taken], on_file: OnFile, preview: Preview, say: Wording) -> None:
    """For submissions whose receipts are worded later."""
    list(annotated(new, on_file, preview, say))


def _of_one_team(
    new: list[Taken], on_file: list[RoundRecord], preview: Preview, say: Wording
) -> Iterator[tuple[TakenSheets, WaitingSheets]]:
    """Each record is applied once, so that many mails take no longer each than a few."""
    team = new[0].submission.team
    last_place = max(((record.time, record.mail) for record in on_file), default=None)
    overtaken = []
    later = []
    for taken in new:
        submission = taken.submission
        if last_place and (submission.time, submission.mail) < last_place:
            overtaken.append(submission)
        else:
            later.append(taken)
    standing = waiting_sheets([*on_file, *overtaken], preview.spellings)
    waiting = standing.get(name_key(team), WaitingSheets(team))
    for submission in overtaken:
        submission.notes.append(say("desk.note.overtaken"))
        yield submission, waiting
    for taken in later:
        submission = taken.submission
        sheets = completed(submission, preview.spellings)
        _note_replacements(submission, sheets, waiting, preview, say)
        orders = [*waiting.orders]
        entries = [*waiting.entries]
        for sheet in taken.outdated_sheets:
            orders += [Sourced(sheet.source, order) for order in sheet.orders]
            entries += [Sourced(sheet.source, order) for order in sheet.entries]
        add_sheets(waiting, sheets, preview.drivers)
        submission.replaced = replaced_lines(orders, entries, waiting, preview.drivers)
        yield submission, waiting


def _note_replacements(
    submission: TakenSheets,
    sheets: TakenSheets,
    before: WaitingSheets,
    preview: Preview,
    say: Wording,
) -> None:
    """`sheets` is the submission with its lines completed."""
    if submission.is_addendum:
        key = "desk.note.added" if before.order_sheet else "desk.note.nothing_to_add_to"
        submission.notes.append(say(key, file=before.order_sheet))
        if doubled := doubled_lines(before.orders, sheets.orders):
            submission.warnings.append(say("desk.warning.doubled", text=doubled[0]))
    elif before.order_sheet and submission.order_sheet:
        submission.notes.append(say("desk.note.replaced_orders", file=before.order_sheet))
        if _has_orders(before.orders) and not _has_orders(submission.orders):
            submission.warnings.insert(0, say("desk.warning.emptied", file=before.order_sheet))
    if submission.replaces_order_sheet and submission.entries:
        replaced = before.drivers
    else:
        again = set(map(preview.drivers.key_of, drivers_of(sheets.entries)))
        replaced = [name for name in before.drivers if preview.drivers.key_of(name) in again]
    if replaced:
        submission.note_on_replaced_entries = say("desk.note.replaced_entries", drivers=replaced)


def _has_orders(lines: list[Sourced]) -> bool:
    return any(line.order.text for line in lines)


def _warnings(taken: Taken, say: Wording) -> Iterator[str]:
    """Where what is played may not be what the player thinks he has sent."""
    for incoming in taken.came_in:
        firsts: dict[str, tuple[str, PassedOver]] = {}
        for source, line in orders_passed_over(incoming):
            firsts.setdefault("below_quote" if line.unmarked else line.why, (source, line))
        for why, (source, line) in firsts.items():
            yield say(f"desk.warning.{why}", file=source, line=line.line, text=line.orders[0][:60])
        yield from _about_press(incoming, say)
        unread = incoming.mail.unread_attachments if incoming.mail else []
        if documents := [name for name in unread if DOCUMENT.search(name)]:
            yield say("desk.warning.attachment", names=documents)


def _about_press(incoming: Incoming, say: Wording) -> Iterator[str]:
    """A signature under the press needs no warning: nobody has meant it to be printed."""
    for source, lines in incoming.passed_over.items():
        private = [line for line in lines if line.why == "private"]
        sentences = [
            line
            for line in lines
            if line.why == "after_press"
            and is_sentence(line.words)
            and not (password_marks(line.words) or is_postscript(line.words))
        ]
        for line in (*private[:1], *sentences[:1]):
            yield say(f"desk.warning.{line.why}", file=source, line=line.line, text=line.text)


def _notes(taken: Taken, preview: Preview, say: Wording) -> Iterator[str]:
    submission = taken.submission
    first = taken.came_in[0]
    if submission.unknown_sender:
        yield say(
            "desk.note.unknown_sender", sender=submission.unknown_sender, team=submission.team
        )
    if taken.other_player:
        yield say("desk.note.other_player", team=submission.team)
    if submission.late:
        yield say("desk.note.late", deadline=deadline_of(submission.team, preview.state))
    if taken.round_assumed:
        yield say("desk.note.no_round", round=submission.round)
    if first.mail and not first.time:
        yield say("desk.note.no_date")
    if submission.has_impossible_date and first.mail:
        date = (first.mail.sent or first.time or submission.time).date().isoformat()
        yield say("desk.note.impossible_date", date=date)
    if first.typed_team:
        yield say("desk.note.team", typed=first.typed_team, team=submission.team)
    if taken.untitled:
        yield say("desk.note.untitled")
    yield from _personal_notes(taken, say)
    for sheet in taken.outdated_sheets:
        if sheet.order_sheet:
            yield say("desk.note.replaced_orders", file=sheet.source)


def _personal_notes(taken: Taken, say: Wording) -> Iterator[str]:
    submission = taken.submission
    if taken.known.address and submission.address not in ("", taken.known.address):
        yield say("desk.note.new_address", address=submission.address)
    asked = any(incoming.personal(submission.team, "password") for incoming in taken.came_in)
    if asked and submission.unknown_sender and not (submission.password or taken.known.password):
        yield say("desk.note.password_not_set")
    if submission.password:
        yield say("desk.note.password_set")
