"""Whether a mail only says again what already stands, so that there is nothing to decide."""

from events.turbo2000.orders import Order, as_understood
from ledger.turbo2000.desk.incoming import Incoming, orders_passed_over
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.records import SourcedOrder
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from ledger.turbo2000.sheets.reading import FilledSheet


def repeats_what_stands(incoming: Incoming, intake: Intake) -> bool:
    """Tells whether taking a mail would change nothing."""
    if not incoming.sheets:
        return quotes_only_what_stands(incoming, intake)
    by_team_and_round: dict[tuple[str, str], list[FilledSheet]] = {}
    for sheet in incoming.sheets:
        by_team_and_round.setdefault((sheet.team, str(intake.round_of(sheet))), []).append(sheet)
    return all(
        _change_nothing(sheets, _waiting_sheets_of(team, label, intake))
        for (team, label), sheets in by_team_and_round.items()
    )


def quotes_only_what_stands(incoming: Incoming, intake: Intake) -> bool:
    """Tells whether a mail has orders outside any sheet, and all of them are waiting already.

    They are compared with the typed lines of the sender's team for the open round.
    """
    team = intake.roster.team_at(incoming.sender)
    standing_lines: set[str] = set()
    for typed_lines in _waiting_sheets_of(team, intake.state.open_round, intake).typed.values():
        standing_lines.update(text for _, text in typed_lines)
    quoted_lines: set[str] = set()
    for _, line in orders_passed_over(incoming):
        quoted_lines.update(line.orders)
    return bool(quoted_lines) and quoted_lines <= standing_lines


def _waiting_sheets_of(team: str, label: str, intake: Intake) -> WaitingSheets:
    """Returns a team's waiting sheets for round `label`. They are empty if it has sent none."""
    records = intake.journal_state.sheets_of(label, team).records
    return next(iter(waiting_sheets(records, intake.spellings).values()), WaitingSheets(team))


def _change_nothing(sheets: list[FilledSheet], standing: WaitingSheets) -> bool:
    """Tells whether a team's new sheets for a round only repeat those that are waiting.

    An addendum always counts as a change.
    """
    if any(sheet.is_addendum for sheet in sheets):
        return False
    orders: list[Order] = []
    entries: list[Order] = []
    for sheet in sheets:
        orders += sheet.orders
        entries += sheet.entries
    has_order_sheet = any(sheet.order_sheet for sheet in sheets)
    if has_order_sheet and not (standing.order_sheet and _are_same(orders, standing.orders)):
        return False
    return not entries or _are_same(entries, standing.entries)


def _are_same(orders: list[Order], lines: list[SourcedOrder]) -> bool:
    understood = [as_understood(order) for order in orders]
    return understood == [as_understood(line.order) for line in lines]
