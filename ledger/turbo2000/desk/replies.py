"""A receipt as a letter. It shows orders only to an address that may see them."""

import dataclasses

from msgspec.structs import replace

from events.names import name_key
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.records import ReplacedLines, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from projections.core.wording import Wording
from projections.render import layout


def receipt_letter(
    desk: Desk, label: str, team: str, to: str, submission: TakenSheets | None
) -> str:
    """Returns the text for the mail address `to`: what stands, with the notes on `submission`.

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
    """Returns a team's receipt with only what `to` may see, or None if nothing stands."""
    say = desk.say
    is_played = label in desk.journal.state.played
    preview = _preview_of_played_round(desk, label) if is_played else desk.preview
    records = desk.records(label, team)
    waiting = waiting_sheets(records, preview.spellings).get(name_key(team))
    if not waiting:
        return None
    submissions = [record for record in records if isinstance(record, TakenSheets)]
    hidden = [candidate for candidate in submissions if _is_hidden_from(to, candidate)]
    if submission and _is_hidden_from(to, submission):
        submission = None
    if submission and hidden:
        # What it has replaced may have come with a hidden submission.
        submission = replace(submission, note_on_replaced_entries="", replaced=ReplacedLines())
    shown = _without_hidden(waiting, hidden)
    receipt = ReceiptWriter(preview, say).receipt(shown, label, submission)
    if submission and waiting.latest and waiting.latest.key != submission.key:
        _mark_as_overtaken(receipt, say)
    if is_played:
        receipt.notes.append(say("desk.note.played_since", round=label))
    if shown.lines != waiting.lines:
        receipt = _as_partial(receipt, say("desk.warning.not_shown"))
    return receipt


def _is_hidden_from(address: str, submission: TakenSheets) -> bool:
    return bool(address) and address not in submission.audience


def _mark_as_overtaken(receipt: Receipt, say: Wording) -> None:
    """Says that a later submission counts. That one may have brought replaced lines back."""
    receipt.notes.append(say("desk.note.overtaken"))
    standing = set()
    for understood in receipt.understood:
        standing.update(understood.text)
    receipt.no_longer_count = [text for text in receipt.no_longer_count if text not in standing]


def _preview_of_played_round(desk: Desk, label: str) -> Preview:
    history = desk.history
    ref = history.ref(label)
    return Preview(history.game, history.rules_version(ref), history.state_before(ref))


def _without_hidden(waiting: WaitingSheets, hidden: list[TakenSheets]) -> WaitingSheets:
    """Returns what stands, less all that came with the hidden submissions."""
    hidden_sheets: set[str] = set()
    hidden_warnings: set[str] = set()
    for submission in hidden:
        hidden_sheets.update(submission.typed)
        hidden_warnings.update(submission.warnings)
    return dataclasses.replace(
        waiting,
        orders=[line for line in waiting.orders if line.sheet not in hidden_sheets],
        entries=[line for line in waiting.entries if line.sheet not in hidden_sheets],
        warnings=[warning for warning in waiting.warnings if warning not in hidden_warnings],
        entered=[] if hidden else waiting.entered,
    )


def _as_partial(receipt: Receipt, warning: str) -> Receipt:
    """Returns a receipt that shows only some of the orders, and so no money and no hash.

    The money would be wrong, and from the true hash a sealed bid could be worked out.
    """
    return replace(receipt, hash="", cash=None, warnings=[warning, *receipt.warnings])
