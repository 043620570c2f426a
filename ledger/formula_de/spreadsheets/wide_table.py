"""The table that clubs keep: a row for each driver, and a column for each race among others."""

from contextlib import suppress
from typing import NamedTuple

from events.errors import PitbookError
from ledger.files.spreadsheet import Rows, Unsaved, heading_key
from ledger.formula_de.spreadsheets import cells
from ledger.formula_de.spreadsheets.results import Line, Reading, Result, Total

# Rows under the drivers that count or add up.
_FOOTERS = {*cells.TOTALS, "starters", "startende", "antall", "antallstartende", "cars", "biler"}


class WideTable(NamedTuple):
    """Columns go by their indices."""

    where: str
    headings: list[str]
    name: int
    races: dict[int, cells.RaceName]
    rows: Rows


def wide_table(sheet: Rows, *, only_numbered: bool = False) -> WideTable | None:
    for index, (where, headings) in enumerate(sheet):
        keys = [*map(heading_key, headings)]
        if (name := next((keys.index(own) for own in cells.NAMES if own in keys), None)) is None:
            continue
        width = len(headings)
        rows = [(place, [*row, *[""] * width][:width]) for place, row in sheet[index + 1 :]]
        names = {
            n: cells.race_in(heading)
            for n, heading in enumerate(headings)
            if n != name and keys[n] and keys[n] not in cells.NO_RACES
        }
        numbered = {n: own for n, own in names.items() if own.number}
        if unsaved := next((own for own in headings if isinstance(own, Unsaved)), None):
            raise PitbookError(f"{where}: {unsaved.fault}.")
        # A column of races or circuits makes it the other layout, even if that lacks a heading.
        is_other = only_numbered or any(cells.COLUMNS.get(key) == "race" for key in keys)
        races = numbered or ({} if is_other else _unnumbered(names, name, rows))
        if races:
            return WideTable(where, headings, name, races, rows)
    return None


def _unnumbered(
    names: dict[int, cells.RaceName], name: int, rows: Rows
) -> dict[int, cells.RaceName]:
    """Circuits and dates: from the first column that holds places to the last."""
    named = [row for _, row in rows if row[name]]
    holding = [n for n in names if n > name and _holds_places([row[n] for row in named])]
    if not holding:
        return {}
    is_text = {n for n in names if n not in holding and _is_text([row[n] for row in named])}
    return {
        n: own for n, own in names.items() if holding[0] <= n <= holding[-1] and n not in is_text
    }


def _results(column: list[str]) -> tuple[list[cells.Cell], int]:
    """With the number of its filled cells."""
    filled = [own for own in column if not cells.is_blank(own)]
    unsaved = cells.Cell(None, "dns")
    found = (unsaved if type(own) is Unsaved else cells.result_in(own) for own in filled)
    return [own for own in found if own], len(filled)


def _is_text(column: list[str]) -> bool:
    results, filled = _results(column)
    return 2 * len(results) < filled


def _holds_places(column: list[str]) -> bool:
    """Unlike ages or counts, most of its numbers differ, and are small."""
    results, filled = _results(column)
    places = {
        own.number for own in results if not own.status and (own.number or 0) <= len(column) + 9
    }
    return 2 * (len(places) + sum(bool(own.status) for own in results)) > filled


def read_wide(table: WideTable, season: int | None, reading: Reading) -> None:
    keys = [*map(heading_key, table.headings)]
    totals = {n: cells.TOTALS[key] for n, key in enumerate(keys) if key in cells.TOTALS}
    seasons = [n for n, key in enumerate(keys) if cells.COLUMNS.get(key) == "season"]
    season = _season(table, seasons[0]) if seasons else season
    used = {*seasons, table.name, *table.races, *totals}
    if others := [own[:40] for n, own in enumerate(table.headings) if own and n not in used]:
        reading.notes.append(f"{table.where}: these columns are ignored: {', '.join(others)}.")
    results = {
        n: Result(f"{table.where}, column {table.headings[n][:40]}", season, *own, column=count)
        for count, (n, own) in enumerate(table.races.items(), 1)
    }
    for where, row in table.rows:
        try:
            if name := _driver(where, row, table, results, reading):
                _take(where, name, row, table, results)
                reading.totals += [
                    Total(where, name, sort, table.headings[n], row[n], season)
                    for n, sort in totals.items()
                    if not cells.is_blank(row[n])
                ]
        except ValueError as error:
            reading.faults.append(f"{where}: {error}.")
    reading.results += (own for own in results.values() if own.lines)
    if empty := [table.headings[n][:40] for n, own in results.items() if not own.lines]:
        reading.notes.append(f"{table.where}: these races have no result: {', '.join(empty)}.")


def _season(table: WideTable, column: int) -> int:
    typed = {row[column] for _, row in table.rows if row[column]}
    with suppress(ValueError):
        if len(typed) == 1 and (season := cells.whole_number(typed.pop())):
            return season
    raise PitbookError(f"{table.where}: the column `season` must give one season's number.")


def _driver(
    where: str, row: list[str], table: WideTable, results: dict[int, Result], reading: Reading
) -> str | None:
    """None for a row that is about the races, or about nothing."""
    name, filled = row[table.name], {n: row[n] for n in results if not cells.is_blank(row[n])}
    if not filled or row == table.headings:
        return None
    if heading_key(name) in ("npcs", "npccars"):
        for n, cell in filled.items():
            if (count := cells.whole_number(cell)) is None:
                raise ValueError(f"the NPCs are a whole number, not `{cell[:40]}`")
            results[n].npcs = count
    elif heading_key(name) in _FOOTERS:
        reading.notes.append(f"{where}: this row is no driver, and is ignored.")
    elif name and cells.COLUMNS.get(heading_key(name)) not in ("circuit", "date"):
        return cells.driver_in(name)
    elif any(map(cells.result_in, filled.values())):
        raise ValueError("the driver is missing")
    else:
        for n, (_, circuit, date) in ((n, cells.race_in(cell)) for n, cell in filled.items()):
            results[n].circuit, results[n].date = (
                results[n].circuit or circuit,
                results[n].date or date,
            )
    return None


def _take(
    where: str, name: str, row: list[str], table: WideTable, results: dict[int, Result]
) -> None:
    for n, result in results.items():
        if cells.is_blank(row[n]):
            continue
        if not (cell := cells.result_in(row[n])):
            raise ValueError(
                f"{name} has `{row[n][:40]}` under {table.headings[n][:40]}. A result is a place "
                "like 3 or (7), DNF or DNS"
            )
        status = cell.status or "finished"
        place = None if status == "dns" else cell.number
        result.lines.append(Line(where, name, status, place, guessed=status == "dnf"))
