"""A receipt: what was understood, what is wrong with it, and what it would cost."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from events.base import Event
from events.names import near_miss
from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.race import EntryAccepted
from events.turbo2000.remarks import LineRejected, Remark
from events.turbo2000.teams import TeamJoined
from ledger.core.round_in_play import RoundInPlay
from ledger.turbo2000.desk.blunders import blunders
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt_faults import (
    Complaint,
    Fault,
    Severity,
    doubts_about_free_text,
    orders_after_closing,
    unreadable_lines,
    worded_fault,
)
from ledger.turbo2000.desk.records import SkippedLines, SourcedOrder, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets
from ledger.turbo2000.sheets.password_hiding import Passwords
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State

# These depend on what other teams do.
_UNCERTAIN_INCOME = ("deal", "penalty")
# A preview's events begin with the round's opening and the sheet's receipt. The orders follow.
_EVENTS_BEFORE_ORDERS = 2


class UnderstoodLine(Struct):
    """An order as it was understood, written out in one line or several."""

    file: str
    line: int
    text: list[str]


class CarFigures(Struct):
    driver: str
    performance: int
    risk: int


class Receipt(Struct):
    """A receipt shows all that stands for the team, earlier entries included."""

    team: str
    round: str
    files: list[str]
    hash: str
    notes: list[str]
    understood: list[UnderstoodLine]
    passed_over: list[SkippedLines]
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

    @property
    def rejected_lines(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity == "rejected"]


class ReceiptWriter:
    """Makes receipts, by trying a team's sheets in a preview of the round."""

    def __init__(self, preview: Preview, say: Wording) -> None:
        self._preview = preview
        self._state = preview.state
        self._say = say

    def receipt(
        self, waiting: WaitingSheets, label: str, submission: TakenSheets | None
    ) -> Receipt:
        """Returns the receipt for what stands in a round, with the notes on one submission."""
        receipt = Receipt(
            team=waiting.team,
            round=label,
            files=[],
            hash=waiting.hash(label),
            notes=[],
            understood=list(_understood_lines(waiting)),
            passed_over=[],
        )
        if submission:
            self._add_submission(receipt, submission)
        receipt.notes += [in_words(act, self._say) for act in waiting.acts]
        receipt.warnings = list(dict.fromkeys([*receipt.warnings, *waiting.warnings]))
        if label == self._state.open_round:
            self._add_preview(receipt, waiting)
        else:
            receipt.notes.insert(0, self._say("desk.note.held"))
            self._add_faults(receipt, waiting, unreadable_lines(waiting))
        self._add_faults(receipt, waiting, doubts_about_free_text(waiting))
        receipt.faults += orders_after_closing(receipt.passed_over, self._say)
        # Faults that are about no line come last.
        receipt.faults.sort(key=lambda fault: (fault.line == 0, fault.file, fault.line))
        if receipt.faults:
            hide_passwords(receipt, Passwords(typed_texts(waiting)))
        return receipt

    def _add_submission(self, receipt: Receipt, submission: TakenSheets) -> None:
        """Adds how a submission came, and which earlier lines it has put out of force."""
        receipt.files = submission.files
        receipt.notes = submission.all_notes
        receipt.warnings = submission.warnings
        receipt.passed_over = submission.passed_over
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
        """Plays the sheets in a preview, and adds the resulting faults, cars and money."""
        played = self._preview.run(waiting)
        self._add_faults(receipt, waiting, _remarks_of_rules(played.events, waiting))
        for event in played.events:
            if isinstance(event, TeamJoined):
                meant = near_miss(event.team, self._state.teams)
                note = self._say("desk.note.new_team", team=event.team, meant=meant)
                receipt.notes.insert(0, note)
            elif isinstance(event, EntryAccepted):
                receipt.cars.append(CarFigures(event.driver, event.performance, event.risk))
        receipt.money = _certain_money(played.events, team_account(waiting.team))
        if waiting.team not in played.state.teams:
            # A newcomer who could not join has no cash to show.
            return
        team = self._state.teams.get(waiting.team)
        receipt.cash = team.cash if team else 0
        receipt.cash_left = receipt.cash + sum(receipt.money.values())
        self._add_faults(receipt, waiting, self._blunders(played, waiting, receipt.cash_left))

    def _blunders(
        self, played: RoundInPlay[State], waiting: WaitingSheets, cash_left: int
    ) -> Iterator[Complaint]:
        """Yields a warning for each order that the rules accept, but that looks like a mistake."""
        for blunder in blunders(waiting.team, self._state, played.events, played.state, cash_left):
            about = _order_behind(blunder.event, played.events, waiting) if blunder.event else None
            yield Complaint("warning", blunder.rule, blunder.reason, blunder.args, about)

    def _add_faults(
        self, receipt: Receipt, waiting: WaitingSheets, complaints: Iterable[Complaint]
    ) -> None:
        for complaint in complaints:
            receipt.faults.append(worded_fault(complaint, waiting, self._state, self._say))


def typed_texts(waiting: WaitingSheets) -> list[str]:
    """Returns each of a team's sheets as it was typed."""
    return ["\n".join(text for _, text in typed) for typed in waiting.typed.values()]


def hide_passwords(receipt: Receipt, passwords: Passwords) -> None:
    """Masks any password that has got into an order, or into a line that was not understood."""
    for fault in receipt.faults:
        fault.text = passwords.hidden_in_excerpt(fault.text)
        fault.message = passwords.hidden_in_excerpt(fault.message)
        fault.suggestion = passwords.hidden_in_excerpt(fault.suggestion)
    for order in receipt.understood:
        order.text = [passwords.hidden_in_excerpt(line) for line in order.text]


def _understood_lines(waiting: WaitingSheets) -> Iterator[UnderstoodLine]:
    for line in waiting.lines:
        if text := order_lines(line.order):
            yield UnderstoodLine(line.file, line.order.line, text)


def _remarks_of_rules(events: Sequence[Event], waiting: WaitingSheets) -> Iterator[Complaint]:
    """Yields a complaint for each line that the rules have rejected or remarked on."""
    for event in events:
        if isinstance(event, Remark):
            severity: Severity = "rejected" if isinstance(event, LineRejected) else "notice"
            about = _order_behind(event, events, waiting)
            yield Complaint(severity, event.rule, event.reason, event.args, about, event.line)


def _certain_money(events: Sequence[Event], account: str) -> dict[str, int]:
    """Adds up an account's payments by their reason, without income that may not come."""
    money: dict[str, int] = {}
    for event in events:
        if isinstance(event, MoneyPaid) and account in (event.payer, event.payee):
            amount = event.amount if event.payee == account else -event.amount
            if amount < 0 or event.reason not in _UNCERTAIN_INCOME:
                money[event.reason] = money.get(event.reason, 0) + amount
    return money


def _order_behind(
    event: Event, events: Sequence[Event], waiting: WaitingSheets
) -> SourcedOrder | None:
    """Follows an event's causes back through a preview, and returns the order that began them.

    It returns None if the event goes back to none of the team's orders.
    """
    first_cause = 0
    while (cause := getattr(event, "cause", None)) is not None:
        first_cause = cause
        event = events[cause]
    index = first_cause - _EVENTS_BEFORE_ORDERS
    return waiting.lines[index] if 0 <= index < len(waiting.lines) else None
