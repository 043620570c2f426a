"""A table's own totals, held against ours."""

from collections.abc import Iterator, Sequence
from typing import Any

from ledger.files.spreadsheet import Unsaved
from ledger.formula_de.spreadsheets.cells import whole_number
from ledger.formula_de.spreadsheets.results import Total
from projections.formula_de.state.model import State


def stated_xp(totals: Sequence[Total], state: State) -> dict[str, int]:
    typed = (own for own in totals if own.sort == "xp" and type(own.value) is not Unsaved)
    numbers = {state.name_today(own.driver): whole_number(own.value) for own in typed}
    return {name: xp for name, xp in numbers.items() if xp is not None}


def differences(totals: Sequence[Total], state: State, today: State) -> Iterator[dict[str, Any]]:
    """`state` is that after the table's last race. A plain total may be the net or the gross."""
    rows = {today.name_today(row.driver): row for row in state.season.standings}
    has_net = any(own.sort == "net" for own in totals)
    for total in totals:
        if type(total.value) is Unsaved or not (row := rows.get(today.name_today(total.driver))):
            continue
        ours = {
            "gross": [row.gross],
            "net": [row.net],
            "total": [row.gross] if has_net else [row.net, row.gross],
            "xp": [today.drivers[today.name_today(row.driver)].xp, row.xp],
        }[total.sort]
        if whole_number(total.value) not in ours:
            facts = {"place": total.where, "driver": total.driver, "column": total.heading[:40]}
            yield facts | {"theirs": total.value[:40], "ours": ours[0]}
