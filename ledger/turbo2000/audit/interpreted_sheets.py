"""Applies a round's logged interpretations and completions to the sheets that a player has kept.

The log quotes the line of each, but does not say on which sheet it stood, and two cars can have
the same line. So each sheet gets as many of them as possible, while it still fits the log.
"""

from collections.abc import Container
from copy import deepcopy
from itertools import combinations, islice
from typing import NamedTuple

from msgspec.structs import replace

from events.turbo2000.orders import LineCompleted, LineInterpreted
from ledger.turbo2000.audit.gists import gist_of
from ledger.turbo2000.desk.waiting import WaitingSheets

_MOST_ATTEMPTS = 256

Reading = LineInterpreted | LineCompleted


class _ReadLine(NamedTuple):
    """The number of a line on a sheet, and a reading that quotes it."""

    line: int
    reading: Reading


class _Attempt(NamedTuple):
    """A copy of the sheets, and the readings that were applied to one of them."""

    sheets: WaitingSheets
    read_lines: list[_ReadLine]


def with_logged_readings(
    sheets: WaitingSheets, readings: list[Reading], logged_gists: list[str]
) -> tuple[WaitingSheets, list[Reading]]:
    """Returns a copy of the sheets with the readings applied, and the readings that were used.

    A reading is a logged interpretation or completion of a typed line. `logged_gists` are the
    team's orders as they were played.
    """
    used_readings = []
    for sheet_name in list(sheets.typed):
        attempt = _best_attempt(sheets, sheet_name, readings, logged_gists)
        sheets = attempt.sheets
        used_readings += [read_line.reading for read_line in attempt.read_lines]
    return sheets, list(dict.fromkeys(used_readings))


def _best_attempt(
    sheets: WaitingSheets, sheet_name: str, readings: list[Reading], logged_gists: list[str]
) -> _Attempt:
    """Applies as many of the readings to one sheet as still let it fit the log.

    It tries all of them first, and then ever fewer. If nothing fits, it applies all.
    """
    with_all = _apply(sheets, sheet_name, readings)
    if _fits_log(with_all.sheets, sheet_name, logged_gists):
        return with_all
    sizes = reversed(range(len(with_all.read_lines)))
    subsets = (subset for size in sizes for subset in combinations(with_all.read_lines, size))
    for subset in islice(subsets, _MOST_ATTEMPTS):
        attempt = _apply(sheets, sheet_name, readings, allowed=subset)
        if _fits_log(attempt.sheets, sheet_name, logged_gists):
            return attempt
    return with_all


def _apply(
    sheets: WaitingSheets,
    sheet_name: str,
    readings: list[Reading],
    allowed: Container[_ReadLine] | None = None,
) -> _Attempt:
    """Copies the sheets, and applies each reading to the lines of one sheet that it quotes.

    If `allowed` is given, only those pairs of a line and a reading are applied.
    """
    attempt = _Attempt(deepcopy(sheets), read_lines=[])
    for reading in readings:
        for line, text in attempt.sheets.typed[sheet_name]:
            read_line = _ReadLine(line, reading)
            is_quoted = text.casefold().split() == reading.typed.casefold().split()
            if is_quoted and (allowed is None or read_line in allowed):
                attempt.sheets.interpret(sheet_name, replace(reading, line=line, typed=text))
                attempt.read_lines.append(read_line)
    return attempt


def _fits_log(sheets: WaitingSheets, sheet_name: str, logged_gists: list[str]) -> bool:
    """Tells whether the log has all the orders of one sheet, in the same sequence."""
    orders = [line.order for line in sheets.lines if line.sheet == sheet_name and line.order.text]
    # `in` uses the iterator up, so each order is looked for after the one before.
    remaining_gists = iter(logged_gists)
    return all(gist_of(order) in remaining_gists for order in orders)
