"""A receipt as text."""

from msgspec.structs import asdict

from ledger.turbo2000.desk.receipt import Fault, Receipt
from projections.core.wording import Wording
from projections.render import layout


def receipt_text(receipt: Receipt, title: str, say: Wording) -> str:
    heading = layout.wrap(say(title, team=receipt.team, round=receipt.round))
    files = [say("desk.receipt.files", files=receipt.files)] if receipt.files else []
    understood = [
        line
        for item in receipt.understood
        for n, text in enumerate(item.text)
        for line in layout.wrap(text, f"{'' if n else item.line:>5}  ")
    ]
    skipped = [
        say("desk.receipt.lines", **asdict(item) | {"last": item.last != item.first and item.last})
        for item in receipt.passed_over
    ]
    cars = [say("desk.receipt.car", **asdict(car)) for car in receipt.cars]
    is_faultless = not (receipt.warnings or receipt.has_lost_lines)
    return layout.page(
        [
            *heading,
            "=" * len(heading[0]),
            *_replaced_lines(receipt, say),
            *layout.sentences(receipt.warnings, ""),
            *files,
            *layout.sentences(receipt.notes, ""),
        ],
        layout.section(
            say("desk.receipt.understood"), understood or [f"  {say('desk.receipt.nothing')}"]
        ),
        layout.section(say("desk.receipt.faults"), fault_lines(receipt.faults, say))
        or ([say("desk.receipt.no_faults")] if is_faultless else []),
        layout.section(say("desk.receipt.cars"), layout.sentences(cars)),
        layout.section(say("desk.receipt.money"), _money_lines(receipt, say)),
        layout.section(say("desk.receipt.passed_over"), layout.sentences(skipped)),
        _hash_lines(receipt, say),
    )


def _replaced_lines(receipt: Receipt, say: Wording) -> list[str]:
    if not receipt.no_longer_count:
        return []
    key = "desk.receipt.lost" if receipt.has_lost_lines else "desk.receipt.changed"
    return layout.paragraphs(
        layout.wrap(say(key)),
        layout.sentences(receipt.no_longer_count, "    "),
        [*layout.wrap(" ".join(receipt.to_keep_them)), ""],
    )


def _hash_lines(receipt: Receipt, say: Wording) -> list[str]:
    if receipt.hash:
        return [say("desk.receipt.hash"), f"  {receipt.hash}"]
    return [say("desk.receipt.no_hash")]


def fault_lines(faults: list[Fault], say: Wording) -> list[str]:
    lines = []
    for fault in faults:
        place = say("refusal.place", file=fault.file, line=fault.line)
        title = say("desk.receipt.fault", place=place, severity=fault.severity, rule=fault.rule)
        lines.append(f"  {title}")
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
    rows.append((say("desk.receipt.cash_left"), say.number(receipt.cash_left)))
    return layout.table(rows, "<>")
