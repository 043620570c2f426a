"""The receipts for the sheets that wait, with all that it takes to correct or retract them."""

from typing import Any

from events.codec import plain
from events.turbo2000.orders import LineInterpreted
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.incoming import read_incoming
from ledger.turbo2000.desk.mail_words import all_versions
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter, hide_passwords, typed_texts
from ledger.turbo2000.desk.receipt_faults import Fault
from ledger.turbo2000.desk.receipt_text import payment_in_words, receipt_text
from ledger.turbo2000.desk.records import SourcedOrder, TakenSheets, TypedLine, in_order
from ledger.turbo2000.desk.settling import (
    ends_joining,
    kept_submission,
    known_team,
    last_submissions,
)
from ledger.turbo2000.desk.waiting import WaitingSheets, drivers_of
from ledger.turbo2000.sheets.fields import PASSWORD_KEYS, field_of
from ledger.turbo2000.sheets.password_hiding import Passwords, is_password_line, without_passwords
from projections.core.report import Report


def waiting_receipts(desk: Desk, team: str | None) -> Report:
    """Returns a receipt for each coming round and each team, or for one team, that has sheets."""
    writer = ReceiptWriter(desk.preview, desk.say)
    name = None if team is None else known_team(desk, team)
    texts = []
    rows = []
    for label in desk.coming_rounds():
        for waiting in _waiting_in(desk, label, name):
            receipt = writer.receipt(waiting, label, waiting.latest)
            passwords = _passwords_behind(desk, waiting, receipt)
            hide_passwords(receipt, passwords)
            texts.append(receipt_text(receipt, "desk.receipt.title", desk.say))
            rows.append(_row(desk, waiting, receipt, passwords))
    return Report("\n\n".join(texts), rows)


def _waiting_in(desk: Desk, label: str, team: str | None) -> list[WaitingSheets]:
    if team is None:
        return list(desk.waiting(label).values())
    waiting = desk.waiting_of(label, team)
    return [waiting] if waiting else []


def _passwords_behind(desk: Desk, waiting: WaitingSheets, receipt: Receipt) -> Passwords:
    """Returns the passwords on a team's sheets and, if a line is rejected, those in its mails."""
    texts = typed_texts(waiting)
    if not receipt.rejected_lines:
        return Passwords(texts)
    for record in desk.records(receipt.round, waiting.team):
        mail = desk.journal.state.inbox.mails.get(record.mail)
        if mail and mail.file and desk.journal.require_private().has(mail.file):
            texts += all_versions(next(read_incoming([kept_submission(desk, mail)])))
    return Passwords(texts)


def _row(
    desk: Desk, waiting: WaitingSheets, receipt: Receipt, passwords: Passwords
) -> dict[str, Any]:
    """Returns a receipt as data, with the typed lines and the submissions behind it."""
    sheets = _typed_sheets(waiting, passwords)
    other_faults = []
    for fault in receipt.faults:
        if not _put_at_its_line(fault, sheets):
            other_faults.append(plain(fault))
    records = desk.records(receipt.round, waiting.team)
    submissions = in_order(record for record in records if isinstance(record, TakenSheets))
    last_keys = {submission.key for submission in last_submissions(desk, waiting.team)}
    row: dict[str, Any] = plain(receipt)
    return row | {
        "new": waiting.team not in desk.state.teams,
        "late": waiting.late,
        "unknown_sender": waiting.unknown_sender or None,
        "drivers": waiting.drivers,
        "money_titles": {reason: payment_in_words(reason, desk.say) for reason in receipt.money},
        "sheets": sheets,
        "other_faults": other_faults,
        "submissions": [_submission_row(desk, taken, last_keys) for taken in submissions],
    }


def _submission_row(desk: Desk, submission: TakenSheets, last_keys: set[str]) -> dict[str, Any]:
    """Returns how a submission came. `last_keys` names those that came last for its team."""
    mail = desk.journal.state.inbox.mails.get(submission.mail)
    return {
        "arrived": submission.arrived.isoformat(timespec="seconds"),
        "mail": mail.short_id if mail else None,
        "files": submission.files,
        "order_sheet": submission.replaces_order_sheet,
        "addendum": submission.is_addendum,
        "drivers": drivers_of(submission.entries),
        "entered_by_you": bool(submission.entered_because),
        "sets_password": bool(submission.password),
        "changes_address": bool(submission.replaced_address),
        "is_last": submission.key in last_keys,
        "team_depends_on_it": ends_joining(desk, submission.team, [submission]),
    }


def _typed_sheets(waiting: WaitingSheets, passwords: Passwords) -> list[dict[str, Any]]:
    """Returns each sheet that has a line which stands, with its lines as they are read."""
    orders_by_sheet: dict[str, list[SourcedOrder]] = {}
    for line in waiting.lines:
        orders_by_sheet.setdefault(line.sheet, []).append(line)
    sheets = []
    for key, orders in orders_by_sheet.items():
        lines = [_line_row(typed, orders, passwords) for typed in waiting.typed[key]]
        sheets.append({"id": key, "file": orders[0].file, "lines": lines})
    return sheets


def _line_row(typed: TypedLine, orders: list[SourcedOrder], passwords: Passwords) -> dict[str, Any]:
    """Returns a typed line as data, as yet without its faults. `orders` are those of its sheet."""
    number, text = typed
    corrections = []
    for order in orders:
        corrections += [
            reading
            for reading in order.interpretations
            if isinstance(reading, LineInterpreted) and reading.line == number
        ]
    shown = without_passwords(text) if is_password_line(text) else text
    shown = passwords.hidden_in_excerpt(shown)
    return {
        "line": number,
        "text": shown,
        "is_password": shown != text or field_of(text).key in PASSWORD_KEYS,
        "corrected_from": passwords.hidden_in(corrections[0].typed) if corrections else None,
        "faults": [],
    }


def _put_at_its_line(fault: Fault, sheets: list[dict[str, Any]]) -> bool:
    """Adds a fault to the typed line that it is about, and tells whether there is such a line."""
    lines = []
    for sheet in sheets:
        if sheet["file"] == fault.file:
            lines += [line for line in sheet["lines"] if _is_about(fault, line)]
    if not lines:
        return False
    # Two sheets can have the same line at the same place, and then each has that fault.
    line = min(lines, key=lambda line: line["faults"].count(plain(fault)))
    line["faults"].append(plain(fault))
    return True


def _is_about(fault: Fault, line: dict[str, Any]) -> bool:
    if line["line"] != fault.line:
        return False
    return without_passwords(line["text"]) == without_passwords(fault.text)
