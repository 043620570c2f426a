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
    """Returns the text of a team's receipt for round `label`, with the notes on `submission`.

    It shows only the orders that the mail address `to` may see. If `to` is empty, it shows all,
    since the game master chooses who reads such a draft.
    """
    receipt = receipt_for(desk, label, team, to, submission)
    if not receipt:
        nothing = desk.say("desk.mail.nothing_stands", team=team, round=label)
        return layout.page(layout.wrap(nothing))
    return receipt_text(receipt, "desk.receipt.title", desk.say)


def receipt_for(
    desk: Desk, label: str, team: str, to: str, submission: TakenSheets | None
) -> Receipt | None:
    """Returns a team's receipt with only the orders that the mail address `to` may see.

    `submission` is the mail or file that the receipt answers, if it answers one.
    It returns None if the team has no sheets for round `label`.
    """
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
        # Listing the lines that it has replaced could give away orders that `to` must not see.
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
    """Tells whether a mail address may not see a submission's orders. "" may see them all."""
    return bool(address) and address not in submission.audience


def _mark_as_overtaken(receipt: Receipt, say: Wording) -> None:
    """Adds a note to a receipt that the team has sent a later submission, which counts.

    The later one may have brought replaced lines back, so those are not listed as replaced.
    """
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
    """Returns a copy of the waiting sheets without what came with the `hidden` submissions."""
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
    """Returns the receipt with a warning, and without its money and its hash.

    It is for a receipt that shows only some of the orders. The money would then be wrong, and from
    the hash of all orders a hidden bid could be worked out.
    """
    return replace(receipt, hash="", cash=None, warnings=[warning, *receipt.warnings])
