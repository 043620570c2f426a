"""A receipt as a letter. It shows orders only to an address that may see them."""

from dataclasses import replace as with_fields

from msgspec.structs import replace

from events.names import name_key
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.records import Replaced, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from projections.render import layout


def receipt_letter(
    desk: Desk, label: str, team: str, to: str, submission: TakenSheets | None
) -> str:
    """The text for the mail address `to`: what stands now, with the notes on `submission`.

    A draft that has no address yet shows everything, since the game master chooses its reader.
    """
    receipt = receipt_for(desk, label, team, to, submission)
    if not receipt:
        nothing = desk.say("desk.mail.nothing_stands", team=team, round=label)
        return layout.page(layout.wrap(nothing))
    return receipt_text(receipt, "desk.receipt.title", desk.say)


def receipt_for(
    desk: Desk, label: str, team: str, to: str, submission: TakenSheets | None
) -> Receipt | None:
    """With only what that mail address may see. None if nothing stands."""
    say = desk.say
    is_played = label in desk.journal.state.played
    preview = _preview_of_played_round(desk, label) if is_played else desk.preview
    records = desk.records(label, team)
    waiting = waiting_sheets(records, preview.spellings).get(name_key(team))
    if not waiting:
        return None
    submissions = [record for record in records if isinstance(record, TakenSheets)]
    hidden = [other for other in submissions if to and to not in other.audience]
    if submission and to and to not in submission.audience:
        submission = None
    if submission and hidden:
        submission = replace(submission, note_on_replaced_entries="", replaced=Replaced())
    shown = _without(waiting, hidden)
    receipt = ReceiptWriter(preview, say).receipt(shown, label, submission)
    is_overtaken = submission and waiting.latest and waiting.latest.key != submission.key
    if is_overtaken:
        # A later sheet may have brought them back.
        standing = {text for item in receipt.understood for text in item.text}
        receipt.no_longer_count = [text for text in receipt.no_longer_count if text not in standing]
    if is_overtaken and say("desk.note.overtaken") not in receipt.notes:
        receipt.notes.append(say("desk.note.overtaken"))
    if is_played:
        receipt.notes.append(say("desk.note.played_since", round=label))
    if shown.lines != waiting.lines:
        receipt = _as_partial(receipt, say("desk.warning.not_shown"))
    return receipt


def _preview_of_played_round(desk: Desk, label: str) -> Preview:
    history = desk.history
    ref = history.ref(label)
    return Preview(history.game, history.rules_version(ref), history.state_before(ref))


def _without(waiting: WaitingSheets, hidden: list[TakenSheets]) -> WaitingSheets:
    """What stands, less all that came with these submissions."""
    sheets = {sheet for submission in hidden for sheet in submission.typed}
    warnings = {warning for submission in hidden for warning in submission.warnings}
    return with_fields(
        waiting,
        orders=[line for line in waiting.orders if line.sheet not in sheets],
        entries=[line for line in waiting.entries if line.sheet not in sheets],
        warnings=[warning for warning in waiting.warnings if warning not in warnings],
        entered=[] if hidden else waiting.entered,
    )


def _as_partial(receipt: Receipt, warning: str) -> Receipt:
    """The money would be wrong, and from the true hash a sealed bid could be worked out."""
    return replace(receipt, hash="", cash=None, warnings=[warning, *receipt.warnings])
