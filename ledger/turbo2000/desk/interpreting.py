"""`interpret`: the game master says how a line of a waiting sheet was meant."""

from typing import NamedTuple

from events.codec import plain
from events.turbo2000.orders import LineInterpreted
from ledger.files.text import one_line, stated_reason
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.records import Interpretation, just_after
from ledger.turbo2000.desk.rereading import as_whole_order, fault_in, find_line
from ledger.turbo2000.desk.settling import first_waiting
from ledger.turbo2000.sheets.password_hiding import is_password_line
from projections.core.report import Report
from projections.core.wording.errors import error_for


class LinePlace(NamedTuple):
    """A line's number, and the ID of its sheet if that is known."""

    line: int
    sheet: str | None


def interpret(desk: Desk, team: str, place: LinePlace, text: str, reason: str) -> Report:
    """Records that a line of a team's waiting sheet is to be read as `text`.

    It returns the team's new receipt, and raises if `text` is not one readable order.
    """
    label, waiting = first_waiting(desk, team)
    typed_by_sheet = {order.sheet: waiting.typed[order.sheet] for order in waiting.lines}
    if place.sheet is not None:
        if place.sheet not in typed_by_sheet:
            raise error_for("desk.no_such_sheet", team=waiting.team)
        typed_by_sheet = {place.sheet: typed_by_sheet[place.sheet]}
    line = place.line
    sheet, typed = find_line(typed_by_sheet, line, one_line(text))
    if is_password_line(typed):
        raise error_for("desk.password_line", line=line)
    meant = as_whole_order(one_line(text), typed, line)
    reading = LineInterpreted(waiting.team, line, typed, meant, stated_reason(reason))
    # This changes only our own copy of the sheets, to check the reading and make the receipt.
    waiting.interpret(sheet, reading)
    if fault := fault_in(reading, waiting.lines):
        cause = desk.history.wording("en").refusal(f"fault.{fault.reason}", **fault.args)
        raise error_for("desk.faulty_reading", meant=meant, cause=cause)
    waiting.add_up_again(desk.preview.drivers)
    time = just_after(record.time for record in desk.records(label, waiting.team))
    desk.write(Interpretation(sheet, reading, team=waiting.team, round=label, time=time))
    receipt = ReceiptWriter(desk.preview, desk.say).receipt(waiting, label, None)
    return Report(receipt_text(receipt, "desk.receipt.title", desk.say), plain(receipt))
