"""A receipt as text."""

from msgspec.structs import asdict

from ledger.turbo2000.desk.receipt import Receipt
from ledger.turbo2000.desk.receipt_faults import Fault
from ledger.turbo2000.desk.records import SkippedLines
from projections.core.wording import Wording
from projections.render import layout


def receipt_text(receipt: Receipt, title_key: str, say: Wording) -> str:
    """Lays out a receipt, under the title that `title_key` names in the wording."""
    cars = [say("desk.receipt.car", **asdict(car)) for car in receipt.cars]
    skipped = [_skipped_in_words(lines, say) for lines in receipt.passed_over]
    return layout.page(
        _opening_lines(receipt, title_key, say),
        layout.section(say("desk.receipt.understood"), _understood_lines(receipt, say)),
        _faults_section(receipt, say),
        layout.section(say("desk.receipt.cars"), layout.sentences(cars)),
        layout.section(say("desk.receipt.money"), _money_lines(receipt, say)),
        layout.section(say("desk.receipt.passed_over"), layout.sentences(skipped)),
        _hash_lines(receipt, say),
    )


def _opening_lines(receipt: Receipt, title_key: str, say: Wording) -> list[str]:
    """Returns the title, and under it what the player must not miss."""
    heading = layout.wrap(say(title_key, team=receipt.team, round=receipt.round))
    files = [say("desk.receipt.files", files=receipt.files)] if receipt.files else []
    return [
        *heading,
        "=" * len(heading[0]),
        *_replaced_lines(receipt, say),
        *layout.sentences(receipt.warnings, ""),
        *files,
        *layout.sentences(receipt.notes, ""),
    ]


def _understood_lines(receipt: Receipt, say: Wording) -> list[str]:
    lines = []
    for understood in receipt.understood:
        lines += numbered_order(understood.line, understood.text)
    return lines if lines else [f"  {say('desk.receipt.nothing')}"]


def numbered_order(number: int, texts: list[str]) -> list[str]:
    """Lays out the lines of one order, with its line number in the margin of the first."""
    lines = []
    margin = str(number)
    for text in texts:
        lines += layout.wrap(text, f"{margin:>5}  ")
        margin = ""
    return lines


def _faults_section(receipt: Receipt, say: Wording) -> list[str]:
    """Returns the section on the faults, or else the line that says that there are none."""
    if receipt.faults:
        return layout.section(say("desk.receipt.faults"), fault_lines(receipt.faults, say))
    # Under a warning, "No faults" would tell the player that all is well.
    if receipt.warnings or receipt.has_lost_lines:
        return []
    return [say("desk.receipt.no_faults")]


def _skipped_in_words(skipped: SkippedLines, say: Wording) -> str:
    facts = asdict(skipped)
    if skipped.last == skipped.first:
        facts["last"] = None
    return say("desk.receipt.lines", **facts)


def _replaced_lines(receipt: Receipt, say: Wording) -> list[str]:
    """Returns the earlier lines that no longer count, and how to get them back."""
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
    """Lays out each fault: its place, the line as it was typed, and what is wrong."""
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
    """Returns a table from the cash now to the cash left, or nothing if those are not known."""
    if receipt.cash is None or receipt.cash_left is None:
        return []
    rows = [(say("desk.receipt.cash"), say.number(receipt.cash))]
    for reason, amount in receipt.money.items():
        rows.append((payment_in_words(reason, say), say.number(amount, signed=True)))
    rows.append((say("desk.receipt.cash_left"), say.number(receipt.cash_left)))
    return layout.table(rows, "<>")


def payment_in_words(reason: str, say: Wording) -> str:
    return say("desk.receipt.purchases" if reason == "deal" else f"term.payment.{reason}")
