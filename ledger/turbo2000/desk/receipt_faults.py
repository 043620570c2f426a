"""What a receipt finds wrong with a line, and its advice on mending it."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from events.names import near_miss
from events.turbo2000.orders import ContactOrder, Order, PressOrder, UnreadableOrder
from events.turbo2000.remarks import Arguments
from ledger.turbo2000.desk.records import SkippedLines, SourcedOrder
from ledger.turbo2000.desk.waiting import WaitingSheets
from ledger.turbo2000.rules.sheets import rule_broken_by
from ledger.turbo2000.sheets.fields import mentions_order, password_marks
from ledger.turbo2000.sheets.password_hiding import without_passwords
from ledger.turbo2000.sheets.strays import with_keyword_meant
from projections.core.wording import Wording
from projections.turbo2000.state import State

Severity = Literal["rejected", "notice", "warning"]


class Fault(Struct):
    """A fault as a receipt shows it. If it is about no one line, `file` is empty and `line` 0."""

    file: str
    line: int
    severity: Severity
    rule: str
    reason: str
    message: str
    # The line as it was typed.
    text: str = ""
    advice: str = ""
    # The whole line as it was probably meant, if Pitbook has a guess.
    suggestion: str = ""


class Complaint(NamedTuple):
    """A fault that is not worded yet. `reason` is a key of the `warning` or `fault` wording."""

    severity: Severity
    rule: str
    reason: str
    args: Arguments
    # The order that it is about, if there is one.
    about: SourcedOrder | None
    # An entry has several lines. If this is 0, the order's own line is meant.
    line: int = 0


def unreadable_lines(waiting: WaitingSheets) -> Iterator[Complaint]:
    """Yields a complaint for each line that was not understood."""
    for line in waiting.lines:
        order = line.order
        if isinstance(order, UnreadableOrder):
            yield Complaint("rejected", rule_broken_by(order), order.reason, order.args, line)


def doubts_about_free_text(waiting: WaitingSheets) -> Iterator[Complaint]:
    """Yields a warning for each contact or press that seems to hold an order or a password."""
    for line in waiting.orders:
        for rule, reason in _doubts_about(line.order):
            yield Complaint("warning", rule, reason, {}, line)


def _doubts_about(order: Order) -> Iterator[tuple[str, str]]:
    """Yields the rule and the reason of each doubt about an order's free text."""
    if not isinstance(order, ContactOrder | PressOrder):
        return
    is_contact = isinstance(order, ContactOrder)
    rule = "T35" if is_contact else "T47"
    if mentions_order(order.message):
        yield rule, "order_in_contact" if is_contact else "order_in_press"
    if password_marks(order.message):
        yield rule, "password_in_text"


def orders_after_closing(passed_over: Iterable[SkippedLines], say: Wording) -> Iterator[Fault]:
    """Yields a warning for each order that stands below the closing, and so is not taken."""
    for skipped in passed_over:
        if skipped.why == "after_closing":
            yield Fault(
                file=skipped.file,
                line=skipped.first,
                severity="warning",
                rule="T3",
                reason="order_after_closing",
                message=say("warning.order_after_closing"),
                text=skipped.text,
            )


def worded_fault(complaint: Complaint, waiting: WaitingSheets, state: State, say: Wording) -> Fault:
    """Words a complaint about a team's sheets, with the line as it was typed and with advice."""
    about = complaint.about
    number = complaint.line
    if about and not number:
        number = about.order.line
    area = "warning" if complaint.severity == "warning" else "fault"
    text = _typed_text(about, number, waiting) if about else ""
    name_meant = _name_meant(complaint, waiting.team, state)
    return Fault(
        file=about.file if about else "",
        line=number,
        severity=complaint.severity,
        rule=complaint.rule,
        reason=complaint.reason,
        message=say(f"{area}.{complaint.reason}", **complaint.args),
        text=text,
        advice=_advice(complaint, waiting.team, name_meant, say),
        suggestion=_line_meant(complaint, text, name_meant),
    )


def _typed_text(about: SourcedOrder, number: int, waiting: WaitingSheets) -> str:
    """Returns what the player typed for an order at line `number`, or "" if that is in doubt."""
    texts = [text for line, text in waiting.typed.get(about.sheet, ()) if line == number]
    if len(texts) > 1:
        # Several fields share the line, and only the order's own is wanted.
        texts = [text for text in texts if text in about.order.text.split("\n")]
    if len(texts) != 1:
        return ""
    # A line that was not understood may be a password whose keyword is misspelt.
    return without_passwords(texts[0]) if isinstance(about.order, UnreadableOrder) else texts[0]


def _line_meant(complaint: Complaint, text: str, name_meant: str | None) -> str:
    """Returns the typed line with its mistyped keyword or name put right, or else ""."""
    if complaint.reason == "not_understood":
        return with_keyword_meant(text)
    if not name_meant:
        return ""
    typed_name = re.escape(_typed_name(complaint))
    found = re.search(rf"(?<!\w){typed_name}(?!\w)", text, re.IGNORECASE)
    return f"{text[: found.start()]}{name_meant}{text[found.end() :]}" if found else ""


def _typed_name(complaint: Complaint) -> str:
    return str(complaint.args.get("name") or complaint.args.get("part") or "")


def _advice(complaint: Complaint, team: str, name_meant: str | None, say: Wording) -> str:
    """Returns what was probably meant, and how to mend the line, as far as either is known."""
    sentences = []
    if name_meant:
        sentences.append(say("desk.receipt.meant", meant=name_meant))
    fix = f"fix.{complaint.reason}"
    if say.templates(fix):
        sentences.append(say(fix, **{"team": team} | complaint.args))
    return " ".join(sentences)


def _name_meant(complaint: Complaint, team: str, state: State) -> str | None:
    """Returns the known name that an unknown one is probably a typo for, if there is one."""
    typed = _typed_name(complaint)
    stock = state.teams[team].stock if team in state.teams else {}
    match complaint.reason:
        case "unknown_driver":
            return _driver_meant(typed, state)
        case "unknown_team":
            return near_miss(typed, state.teams)
        case "unknown_maker":
            return near_miss(typed, state.makers.values())
        case "part_not_listed":
            return near_miss(typed, stock)
        case "nothing_to_scrap" if typed not in stock:
            return near_miss(typed, stock)
    return None


def _driver_meant(typed: str, state: State) -> str | None:
    """Returns the driver whose whole name, or else whose surname, is nearly what was typed."""
    if driver := near_miss(typed, state.drivers):
        return driver
    by_surname = {name.rpartition(" ")[2]: name for name in state.drivers}
    surname = near_miss(typed, by_surname)
    return by_surname[surname] if surname else None
