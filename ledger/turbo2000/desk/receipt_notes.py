"""What a receipt says of how a submission came, and of what it replaces."""

import re
from collections.abc import Callable, Iterator, Sequence

from events.names import name_key
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.incoming import Incoming, orders_passed_over
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.records import RoundRecord, SourcedOrder, TakenSheets
from ledger.turbo2000.desk.replaced_lines import doubled_lines, replaced_lines
from ledger.turbo2000.desk.submissions import TakenSubmission
from ledger.turbo2000.desk.waiting import (
    WaitingSheets,
    add_sheets,
    drivers_of,
    waiting_sheets,
    with_completed_lines,
)
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.fields import password_marks
from ledger.turbo2000.sheets.passed_over import PassedOver
from ledger.turbo2000.sheets.signatures import is_postscript, is_sentence
from projections.core.wording import Wording

# An attachment that could hold orders, unlike a picture.
DOCUMENT = re.compile(r"(?i)\.(?:docx?|odt|pdf|rtf|pages|xlsx?|ods|eml|msg|dat|zip)\Z|message/")
# A warning quotes so many characters of a line.
_LONGEST_QUOTE = 60
# Given a round and a team, it returns their records from before the new submissions.
RecordsOnFile = Callable[[str, str], list[RoundRecord]]


def annotate_in_turn(
    new: Sequence[TakenSubmission], on_file: RecordsOnFile, preview: Preview, say: Wording
) -> Iterator[tuple[TakenSubmission, WaitingSheets]]:
    """Writes into each new submission the notes and warnings for its receipt.

    It yields each submission with the team's waiting sheets as they are after it. The team's next
    submission changes that same object, so use it before going on.
    """
    by_round_and_team: dict[tuple[str, str], list[TakenSubmission]] = {}
    for taken in new:
        submission = taken.submission
        submission.notes = list(_notes(taken, preview, say))
        submission.warnings = list(_warnings(taken, say))
        key = (submission.round, name_key(submission.team))
        by_round_and_team.setdefault(key, []).append(taken)
    for (label, team), of_team in by_round_and_team.items():
        yield from _annotate_one_team(of_team, on_file(label, team), preview, say)


def write_notes(
    new: Sequence[TakenSubmission], on_file: RecordsOnFile, preview: Preview, say: Wording
) -> None:
    """Writes each submission's notes into it, for a receipt that is made later."""
    # The generator writes the notes only as it is run through.
    for _ in annotate_in_turn(new, on_file, preview, say):
        pass


def _annotate_one_team(
    new: list[TakenSubmission], on_file: list[RoundRecord], preview: Preview, say: Wording
) -> Iterator[tuple[TakenSubmission, WaitingSheets]]:
    """Applies a team's new submissions to those on file, and notes what each one replaces.

    It yields each with the waiting sheets after it. A submission that is older than a record on
    file is marked as overtaken, and gets no such notes. Each record is applied only once, so that
    many mails do not make each one slower.
    """
    team = new[0].submission.team
    latest_on_file = max(((record.time, record.mail) for record in on_file), default=None)
    if latest_on_file:
        for taken in new:
            taken.is_overtaken = (taken.submission.time, taken.submission.mail) < latest_on_file
    overtaken = [taken for taken in new if taken.is_overtaken]
    records = [*on_file, *(taken.submission for taken in overtaken)]
    waiting = waiting_sheets(records, preview.spellings).get(name_key(team), WaitingSheets(team))
    for taken in overtaken:
        yield taken, waiting
    for taken in new:
        if not taken.is_overtaken:
            _apply_and_note(taken, waiting, preview, say)
            yield taken, waiting


def _apply_and_note(
    taken: TakenSubmission, waiting: WaitingSheets, preview: Preview, say: Wording
) -> None:
    """Applies a submission to the waiting sheets, and writes into it what that has replaced."""
    submission = taken.submission
    if submission.is_addendum:
        submission.notes.append(_note_on_addendum(taken, waiting, say))
    completed = with_completed_lines(submission, preview.spellings)
    _note_replaced_orders(submission, completed, waiting, say)
    if drivers := _replaced_drivers(completed, waiting, preview.drivers):
        submission.note_on_replaced_entries = say("desk.note.replaced_entries", drivers=drivers)
    earlier_orders = list(waiting.orders)
    earlier_entries = list(waiting.entries)
    for sheet in taken.outdated_sheets:
        earlier_orders += [SourcedOrder(sheet.source, order) for order in sheet.orders]
        earlier_entries += [SourcedOrder(sheet.source, order) for order in sheet.entries]
    add_sheets(waiting, completed, preview.drivers)
    submission.replaced = replaced_lines(earlier_orders, earlier_entries, waiting, preview.drivers)


def _note_on_addendum(taken: TakenSubmission, before: WaitingSheets, say: Wording) -> str:
    """Returns the note that says which order sheet an addendum adds to, or that it has none."""
    if before.order_sheet:
        return say("desk.note.added", file=before.order_sheet)
    if taken.is_checked_alone:
        return say("desk.note.addendum_checked_alone")
    return say("desk.note.nothing_to_add_to")


def _note_replaced_orders(
    submission: TakenSheets, completed: TakenSheets, before: WaitingSheets, say: Wording
) -> None:
    """Notes in a submission what it does to the waiting order sheet, and warns of likely slips.

    `completed` is the same submission after `with_completed_lines`, which mends obvious slips.
    """
    if submission.is_addendum:
        if doubled := doubled_lines(before.orders, completed.orders):
            submission.warnings.append(say("desk.warning.doubled", text=doubled[0]))
    elif before.order_sheet and submission.order_sheet:
        submission.notes.append(say("desk.note.replaced_orders", file=before.order_sheet))
        if _has_orders(before.orders) and not _has_orders(submission.orders):
            submission.warnings.insert(0, say("desk.warning.emptied", file=before.order_sheet))


def _replaced_drivers(
    submission: TakenSheets, before: WaitingSheets, drivers: DriverDirectory
) -> list[str]:
    """Returns the drivers whose waiting entries a submission replaces or drops."""
    if submission.replaces_order_sheet and submission.entries:
        return before.drivers
    entered_keys = {drivers.key_of(name) for name in drivers_of(submission.entries)}
    return [name for name in before.drivers if drivers.key_of(name) in entered_keys]


def _has_orders(lines: list[SourcedOrder]) -> bool:
    return any(line.order.text for line in lines)


def _warnings(taken: TakenSubmission, say: Wording) -> Iterator[str]:
    """Yields a warning wherever what is played may not be what the player thinks he has sent."""
    for incoming in taken.came_in:
        yield from _about_orders_passed_over(incoming, say)
        yield from _about_press(incoming, say)
        documents = [name for name in incoming.unread_attachments if DOCUMENT.search(name)]
        if documents:
            yield say("desk.warning.attachment", names=documents)


def _about_orders_passed_over(incoming: Incoming, say: Wording) -> Iterator[str]:
    """Yields one warning for each reason why orders were not taken, with the first such line."""
    reasons_given = set()
    for source, line in orders_passed_over(incoming):
        why = "below_quote" if line.unmarked else line.why
        if why not in reasons_given:
            reasons_given.add(why)
            quote = line.orders[0][:_LONGEST_QUOTE]
            yield say(f"desk.warning.{why}", file=source, line=line.line, text=quote)


def _about_press(incoming: Incoming, say: Wording) -> Iterator[str]:
    """Yields warnings for what was taken out of the press, and for what was cut off its end."""
    for source, lines in incoming.passed_over.items():
        private = [line for line in lines if line.why == "private"]
        cut_off = [line for line in lines if _may_be_meant_as_press(line)]
        for line in (*private[:1], *cut_off[:1]):
            yield say(f"desk.warning.{line.why}", file=source, line=line.line, text=line.text)


def _may_be_meant_as_press(line: PassedOver) -> bool:
    """Tells whether a line that was cut off below the press text may belong to that text.

    A sentence may, unless it is a postscript or has a password. A signature does not.
    """
    if line.why != "after_press" or not is_sentence(line.words):
        return False
    return not (password_marks(line.words) or is_postscript(line.words))


def _notes(taken: TakenSubmission, preview: Preview, say: Wording) -> Iterator[str]:
    """Yields the notes on how a submission came, and on how it was read."""
    submission = taken.submission
    incoming = taken.came_in[0]
    if submission.unknown_sender:
        yield say(
            "desk.note.unknown_sender", sender=submission.unknown_sender, team=submission.team
        )
    if taken.names_other_player:
        yield say("desk.note.other_player", team=submission.team)
    if submission.late:
        yield say("desk.note.late", deadline=deadline_of(submission.team, preview.state))
    if taken.is_round_assumed:
        yield say("desk.note.no_round", round=submission.round)
    if incoming.mail and not incoming.time:
        yield say("desk.note.no_date")
    if submission.has_impossible_date and incoming.mail:
        claimed_time = incoming.mail.sent or incoming.time or submission.time
        yield say("desk.note.impossible_date", date=claimed_time.date().isoformat())
    if incoming.typed_team:
        yield say("desk.note.team", typed=incoming.typed_team, team=submission.team)
    if taken.has_untitled_sheet:
        yield say("desk.note.untitled")
    yield from _personal_notes(taken, say)
    for sheet in taken.outdated_sheets:
        if sheet.order_sheet:
            yield say("desk.note.replaced_orders", file=sheet.source)


def _personal_notes(taken: TakenSubmission, say: Wording) -> Iterator[str]:
    """Yields the notes on a new address, and on a password that was or was not set."""
    submission = taken.submission
    player = taken.player_before
    if player.address and submission.address not in ("", player.address):
        yield say("desk.note.new_address", address=submission.address)
    if submission.password:
        yield say("desk.note.password_set")
    elif taken.gives_password and submission.unknown_sender and not player.password:
        yield say("desk.note.password_not_set")
