"""`interpret`: the game master says how a line of a waiting sheet was meant."""

from events.codec import plain
from events.errors import PitbookError
from events.turbo2000.orders import LineInterpreted
from ledger.files.text import one_line, stated_reason
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.interpretation import find_line, objection
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.records import Interpretation, just_after
from ledger.turbo2000.desk.settling import first_waiting
from projections.core.report import Report


def interpret(desk: Desk, team: str, line: int, text: str, reason: str) -> Report:
    """Records that the line is to be read as `text`, and returns the team's new receipt."""
    label, waiting = first_waiting(desk, team)
    sheets = {sourced.sheet: waiting.typed[sourced.sheet] for sourced in waiting.lines}
    sheet, typed, meant = find_line(sheets, line, one_line(text))
    reading = LineInterpreted(waiting.team, line, typed, meant, stated_reason(reason))
    waiting.interpret(sheet, reading)
    if fault := objection(waiting.lines, reading):
        cause = type(desk.say)("en")(f"fault.{fault.reason}", **fault.args)
        raise PitbookError(f"{meant}: {cause}")
    waiting.add_up_again(desk.preview.drivers)
    time = just_after(record.time for record in desk.records(label, waiting.team))
    desk.write(Interpretation(sheet, reading, team=waiting.team, round=label, time=time))
    receipt = ReceiptWriter(desk.preview, desk.say).receipt(waiting, label, None)
    return Report(receipt_text(receipt, "desk.receipt.title", desk.say), plain(receipt))
