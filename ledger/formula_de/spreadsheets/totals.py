"""Compares the totals that a wide table gives with ours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.files.spreadsheet import UnsavedFormula
from ledger.formula_de.spreadsheets.cells import whole_number
from ledger.formula_de.spreadsheets.results import Total
from projections.formula_de.state.model import State


class Difference(NamedTuple):
    """A total in the spreadsheet, and the other figure that Pitbook has for it."""

    theirs: Total
    ours: int


def stated_xp(totals: Sequence[Total], state: State) -> dict[str, int]:
    """Returns the XP that the table gives its drivers, by their names of today."""
    xp_by_driver: dict[str, int | None] = {}
    for total in totals:
        if total.kind == "xp" and not isinstance(total.cell, UnsavedFormula):
            xp_by_driver[state.name_today(total.driver)] = whole_number(total.cell)
    return {driver: xp for driver, xp in xp_by_driver.items() if xp is not None}


def differences(
    totals: Sequence[Total], after_last_race: State, today: State
) -> Iterator[Difference]:
    """Yields each total of a spreadsheet that differs from Pitbook's own figure.

    Points are compared with the standings after the spreadsheet's last race. XP may be those of
    that time, or those of today.
    """
    standings = {
        today.name_today(standing.driver): standing for standing in after_last_race.season.standings
    }
    has_net_column = any(total.kind == "net" for total in totals)
    for total in totals:
        driver = today.name_today(total.driver)
        if isinstance(total.cell, UnsavedFormula) or driver not in standings:
            continue
        standing = standings[driver]
        if total.kind == "xp":
            acceptable = [today.drivers[driver].xp, standing.xp]
        elif total.kind == "net":
            acceptable = [standing.net]
        elif total.kind == "gross" or has_net_column:
            acceptable = [standing.gross]
        else:
            # A column `total` with no column `net` beside it could mean net or gross.
            acceptable = [standing.net, standing.gross]
        if whole_number(total.cell) not in acceptable:
            yield Difference(total, ours=acceptable[0])
