"""A receipt: what was understood, what is wrong with it, and what it would cost."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from events.base import Event
from events.names import near_miss
from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.orders import ContactOrder, Order, PressOrder, UnreadableOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.remarks import Arguments, LineRejected, Remark
from events.turbo2000.teams import TeamJoined
from ledger.turbo2000.desk.blunders import blunders
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.records import Skipped, Sourced, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets
from ledger.turbo2000.rules.sheets import rule_broken_by
from ledger.turbo2000.sheets.fields import mentions_order, password_marks
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines

Severity = Literal["rejected", "notice", "warning"]
# These depend on what other teams do.
_UNCERTAIN_INCOME = ("deal", "penalty")


class Understood(Struct):
    file: str
    line: int
    text: list[str]


class Fault(Struct):
    file: str
    line: int
    severity: Severity
    rule: str
    reason: str
    message: str
    text: str = ""
    advice: str = ""


class CarFigures(Struct):
    driver: str
    performance: int
    risk: int


class Receipt(Struct):
    """It shows all that stands for the team, earlier entries included."""

    team: str
    round: str
    files: list[str]
    hash: str
    notes: list[str]
    understood: list[Understood]
    passed_over: list[Skipped]
    faults: list[Fault] = []
    cars: list[CarFigures] = []
    cash: int | None = None
    money: dict[str, int] = {}
    cash_left: int | None = None
    warnings: list[str] = []
    # The lines of earlier sheets that no longer count, and how to keep them.
    no_longer_count: list[str] = []
    to_keep_them: list[str] = []
    # Whether he may have lost a line without meaning to, and has not just changed it.
    has_lost_lines: bool = False


class ReceiptWriter:
    def __init__(self, preview: Preview, say: Wording) -> None:
        self._preview, self._state, self._say = preview, preview.state, say

    def receipt(
        self, waiting: WaitingSheets, label: str, submission: TakenSheets | None
    ) -> Receipt:
        receipt = Receipt(
            team=waiting.team,
            round=label,
            files=submission.files if submission else [],
            hash=waiting.hash(label),
            notes=[
                *(submission.all_notes if submission else ()),
                *(in_words(a, self._say) for a in waiting.acts),
            ],
            understood=[
                Understood(line.file, line.order.line, text)
                for line in waiting.lines
                if (text := order_lines(line.order))
            ],
            passed_over=submission.passed_over if submission else [],
            warnings=[
                *dict.fromkeys([*(submission.warnings if submission else ()), *waiting.warnings])
            ],
        )
        if submission:
            self._add_replaced(receipt, submission)
        if label == self._state.open_round:
            self._add_preview(receipt, waiting)
        else:
            receipt.notes.insert(0, self._say("desk.note.held"))
            receipt.faults += [
                self._fault(waiting, line, 0, "rejected", rule_broken_by(o), o.reason, o.args)
                for line in waiting.lines
                if isinstance(o := line.order, UnreadableOrder)
            ]
        receipt.faults += [
            self._fault(waiting, line, 0, "warning", rule, reason, {})
            for line in waiting.orders
            for rule, reason in _doubts_about_free_text(line.order)
        ]
        for skipped in receipt.passed_over:
            if skipped.why == "after_closing":
                words = (self._say("warning.order_after_closing"), skipped.text)
                receipt.faults.append(
                    Fault(
                        skipped.file, skipped.first, "warning", "T3", "order_after_closing", *words
                    )
                )
        receipt.faults.sort(key=lambda fault: (not fault.line, fault.file, fault.line))
        return receipt

    def _add_replaced(self, receipt: Receipt, submission: TakenSheets) -> None:
        replaced = submission.replaced
        receipt.no_longer_count = replaced.lines
        if replaced.orders:
            key = "amounts" if submission.is_addendum else "orders"
            receipt.to_keep_them.append(self._say(f"desk.keep.{key}"))
        if replaced.entries or replaced.changed_in_entries:
            receipt.to_keep_them.append(self._say("desk.keep.entries"))
        has_lost_orders = bool(replaced.orders) and not submission.is_addendum
        receipt.has_lost_lines = has_lost_orders or bool(replaced.entries)

    def _add_preview(self, receipt: Receipt, waiting: WaitingSheets) -> None:
        played, team = self._preview.run(waiting), self._state.teams.get(waiting.team)
        events = played.events
        for event in events:
            if isinstance(event, Remark):
                severity: Severity = "rejected" if isinstance(event, LineRejected) else "notice"
                line = _line_behind(event, events, waiting)
                facts = (event.rule, event.reason, event.args)
                receipt.faults.append(self._fault(waiting, line, event.line, severity, *facts))
            elif isinstance(event, TeamJoined):
                meant = near_miss(event.team, self._state.teams)
                receipt.notes.insert(
                    0, self._say("desk.note.new_team", team=event.team, meant=meant)
                )
            elif isinstance(event, EntryAccepted):
                receipt.cars.append(CarFigures(event.driver, event.performance, event.risk))
        receipt.money = _certain_money(events, team_account(waiting.team))
        if waiting.team not in played.state.teams:
            return
        receipt.cash = team.cash if team else 0
        receipt.cash_left = receipt.cash + sum(receipt.money.values())
        found = blunders(waiting.team, self._state, events, played.state, receipt.cash_left)
        for about, rule, reason, args in found:
            line = _line_behind(about, events, waiting) if about else None
            receipt.faults.append(self._fault(waiting, line, 0, "warning", rule, reason, args))

    def _fault(
        self,
        waiting: WaitingSheets,
        line: Sourced | None,
        number: int,
        severity: Severity,
        rule: str,
        reason: str,
        args: Arguments,
    ) -> Fault:
        say, number = self._say, number or (line.order.line if line else 0)
        typed = (
            [text for n, text in waiting.typed.get(line.sheet, ()) if n == number] if line else []
        )
        if len(typed) > 1 and line:
            typed = [text for text in typed if text in line.order.text.split("\n")]
        meant = self._meant(reason, args, waiting.team)
        advice = [say("desk.receipt.meant", meant=meant)] if meant else []
        if say.templates(f"fix.{reason}"):
            advice.append(say(f"fix.{reason}", **{"team": waiting.team} | args))
        return Fault(
            file=line.file if line else "",
            line=number,
            severity=severity,
            rule=rule,
            reason=reason,
            message=say(f"{'warning' if severity == 'warning' else 'fault'}.{reason}", **args),
            text=typed[0] if len(typed) == 1 else "",
            advice=" ".join(advice),
        )

    def _meant(self, reason: str, args: Arguments, team: str) -> str | None:
        state, typed = self._state, str(args.get("name") or args.get("part") or "")
        stock = state.teams[team].stock if team in state.teams else {}
        candidates: dict[str, Iterable[str]] = {
            "unknown_driver": state.drivers,
            "unknown_team": state.teams,
            "unknown_maker": state.makers.values(),
            "part_not_listed": stock,
            "nothing_to_scrap": () if typed in stock else stock,
        }
        if reason == "unknown_driver" and not near_miss(typed, state.drivers):
            surnames = {name.rpartition(" ")[2]: name for name in state.drivers}
            return surnames.get(near_miss(typed, surnames) or "")
        return near_miss(typed, candidates[reason]) if reason in candidates else None


def _doubts_about_free_text(order: Order) -> Iterator[tuple[str, str]]:
    if isinstance(order, ContactOrder | PressOrder):
        rule, sort = ("T35", "contact") if type(order) is ContactOrder else ("T47", "press")
        if mentions_order(order.message):
            yield rule, f"order_in_{sort}"
        if password_marks(order.message):
            yield rule, "password_in_text"


def _certain_money(events: Sequence[Event], account: str) -> dict[str, int]:
    money: dict[str, int] = {}
    for event in events:
        if isinstance(event, MoneyPaid) and account in (event.payer, event.payee):
            amount = event.amount if event.payee == account else -event.amount
            if amount < 0 or event.reason not in _UNCERTAIN_INCOME:
                money[event.reason] = money.get(event.reason, 0) + amount
    return money


def _line_behind(event: Event, events: Sequence[Event], waiting: WaitingSheets) -> Sourced | None:
    """A preview has its opening, the sheet, the orders in their order, and the outcomes."""
    index = 0
    while (cause := getattr(event, "cause", None)) is not None:
        index, event = cause, events[cause]
    return waiting.lines[index - 2] if 0 <= index - 2 < len(waiting.lines) else None
