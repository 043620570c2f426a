"""A receipt: what was understood, what is wrong with it, and what it would cost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from events.base import Event
from events.common import LineRejected, MoneyPaid, Remark, team_account
from events.names import near_miss
from events.turbo2000.orders import UnreadableOrder
from events.turbo2000.race import EntryAccepted
from ledger.desk.letters import Letter
from ledger.desk.waiting import Standing
from ledger.rules.turbo2000.sheets import rule_broken_by
from projections.reports import layout
from projections.reports.turbo2000.sheet_text import order_lines
from projections.state.turbo2000 import State
from projections.wording import Wording

Severity = Literal["rejected", "notice", "warning"]
# These depend on what other teams do, or on the dice.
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
    unspent: int
    risk: int


class Skipped(Struct):
    file: str
    first: int
    last: int
    why: str
    text: str


class Receipt(Struct):
    """It shows all that stands for the team, earlier entries included."""

    team: str
    round: str
    files: list[str]
    hash: str
    notes: list[str]
    understood: list[Understood]
    faults: list[Fault]
    passed_over: list[Skipped]
    cars: list[CarFigures] = []
    cash: int | None = None
    money: dict[str, int] = {}
    cash_left: int | None = None


def understood_lines(standing: Standing) -> list[Understood]:
    return [
        Understood(line.file, line.order.line, text)
        for line in standing.lines
        if (text := order_lines(line.order))
    ]


def skipped_lines(letters: Sequence[Letter]) -> Iterator[Skipped]:
    for letter in letters:
        for why, group in groupby(letter.passed_over, lambda line: line.why):
            lines = list(group)
            runs = [lines] if why != "prose" else [[line] for line in lines]
            for run in runs:
                yield Skipped(letter.source, run[0].line, run[-1].line, why, run[0].text)


def spelling_faults(standing: Standing, say: Wording) -> list[Fault]:
    """All that can be said of a sheet for a later round."""
    return [
        Fault(
            line.file,
            order.line,
            "rejected",
            rule_broken_by(order),
            order.reason,
            say(f"fault.{order.reason}", **order.args),
            order.text,
        )
        for line in standing.lines
        if isinstance(order := line.order, UnreadableOrder)
    ]


def add_trial(
    receipt: Receipt, standing: Standing, events: Sequence[Event], state: State, say: Wording
) -> None:
    """`events` are those of the trial: the opening, the sheet, its orders, and their outcomes."""
    account, team = team_account(standing.team), state.teams.get(standing.team)
    for event in events:
        if isinstance(event, Remark):
            receipt.faults.append(_fault(event, standing, state, say))
        elif isinstance(event, EntryAccepted):
            unspent = event.performance - sum(event.points)
            receipt.cars.append(CarFigures(event.driver, event.performance, unspent, event.risk))
        elif isinstance(event, MoneyPaid) and account in (event.payer, event.payee):
            amount = event.amount if event.payee == account else -event.amount
            if amount < 0 or event.reason not in _UNCERTAIN_INCOME:
                receipt.money[event.reason] = receipt.money.get(event.reason, 0) + amount
    if team or receipt.money:
        receipt.cash = team.cash if team else 0
        receipt.cash_left = receipt.cash + sum(receipt.money.values())
    receipt.faults.sort(key=lambda fault: (fault.file, fault.line))


def _fault(remark: Remark, standing: Standing, state: State, say: Wording) -> Fault:
    position = (remark.cause or 0) - 2
    line = standing.lines[position] if position >= 0 else None
    meant = _meant(remark, standing.team, state)
    return Fault(
        file=line.file if line else standing.order_sheet or standing.lines[0].file,
        line=remark.line,
        severity="rejected" if isinstance(remark, LineRejected) else "notice",
        rule=remark.rule,
        reason=remark.reason,
        message=say.remark(remark),
        text=line.order.text if line and "\n" not in line.order.text else "",
        advice=say("desk.receipt.meant", meant=meant) if meant else "",
    )


def _meant(remark: Remark, team: str, state: State) -> str | None:
    typed = str(remark.args.get("name") or remark.args.get("part") or "")
    stock = state.teams[team].stock if team in state.teams else {}
    candidates: dict[str, Iterable[str]] = {
        "unknown_driver": state.drivers,
        "unknown_team": state.teams,
        "unknown_maker": state.makers.values(),
        "part_not_listed": stock,
        "nothing_to_scrap": stock.keys() - {typed},
    }
    return near_miss(typed, candidates.get(remark.reason, ()))


def receipt_text(receipt: Receipt, title: str, say: Wording) -> list[str]:
    heading = layout.wrap(say(title, team=receipt.team, round=receipt.round))
    files = say("desk.receipt.files", files=receipt.files)
    understood = [
        line
        for item in receipt.understood
        for n, text in enumerate(item.text)
        for line in layout.wrap(text, f"{'' if n else item.line:>5}  ")
    ]
    skipped = [
        say(
            "desk.receipt.lines",
            file=s.file,
            first=s.first,
            last=s.last != s.first and s.last,
            why=s.why,
            text=s.text,
        )
        for s in receipt.passed_over
    ]
    cars = [
        say(
            "desk.receipt.car",
            driver=c.driver,
            performance=c.performance,
            unspent=c.unspent,
            risk=c.risk,
        )
        for c in receipt.cars
    ]
    return layout.paragraphs(
        [*heading, "=" * len(heading[0]), files, *layout.sentences(receipt.notes, "")],
        layout.section(
            say("desk.receipt.understood"), understood or [f"  {say('desk.receipt.nothing')}"]
        ),
        layout.section(say("desk.receipt.faults"), _fault_lines(receipt.faults, say))
        or [say("desk.receipt.no_faults")],
        layout.section(say("desk.receipt.cars"), layout.sentences(cars)),
        layout.section(say("desk.receipt.money"), _money_lines(receipt, say)),
        layout.section(say("desk.receipt.passed_over"), layout.sentences(skipped)),
        [say("desk.receipt.hash"), f"  {receipt.hash}"],
    )


def _fault_lines(faults: list[Fault], say: Wording) -> list[str]:
    lines = []
    for fault in faults:
        place = say("refusal.place", file=fault.file, line=fault.line)
        lines.append(
            "  " + say("desk.receipt.fault", place=place, severity=fault.severity, rule=fault.rule)
        )
        if fault.text:
            lines += layout.wrap(fault.text, "    > ", "      ")
        lines += layout.wrap(f"{fault.message} {fault.advice}", "    ")
    return lines


def _money_lines(receipt: Receipt, say: Wording) -> list[str]:
    if receipt.cash is None or receipt.cash_left is None:
        return []
    rows = [(say("desk.receipt.cash"), say.number(receipt.cash))]
    for reason, amount in receipt.money.items():
        label = say("desk.receipt.purchases" if reason == "deal" else f"term.payment.{reason}")
        rows.append((label, say.number(amount, signed=True)))
    return layout.table(
        [*rows, (say("desk.receipt.cash_left"), say.number(receipt.cash_left))], "<>"
    )
