"""A table with a row for each driver in each race."""

from collections.abc import Iterator
from typing import NamedTuple

from events.errors import PitbookError
from ledger.files.spreadsheet import Rows, Unsaved, heading_key
from ledger.formula_de.spreadsheets import cells
from ledger.formula_de.spreadsheets.results import Line, Reading, Result

REQUIRED = ("race", "driver", "position")
# A blank one is that above, as under a merged cell.
_OF_A_RACE = ("season", "race", "circuit", "date")


class _Row(NamedTuple):
    """`cells` is empty for a heading inside the file."""

    where: str
    cells: dict[str, str]


def keys_of(headings: list[str]) -> list[str]:
    return [cells.COLUMNS.get(heading_key(heading), "") for heading in headings]


def named(headings: list[str]) -> set[str]:
    """The required columns among these headings. A circuit or a date names a race."""
    keys = set(keys_of(headings))
    return (keys | {"race"} if keys & {"circuit", "date"} else keys).intersection(REQUIRED)


def read_long(sheets: list[Rows], reading: Reading) -> None:
    rows = [row for sheet in sheets for row in _rows(sheet, reading.notes)]
    has_season = any("season" in row.cells for row in rows)
    results: dict[object, Result] = {}
    for race in _by_race(rows):
        if not any(row.cells.keys() & {"position", "status"} for row in race):
            reading.notes.append(f"{race[0].where}: this race has no result yet, and is ignored.")
            continue
        for row in race:
            try:
                _take(row, has_season, results)
            except ValueError as error:
                reading.faults.append(f"{row.where}: {error}.")
    reading.results += results.values()


def _rows(sheet: Rows, notes: list[str]) -> Iterator[_Row]:
    header: list[str] = []
    for index, (where, texts) in enumerate(sheet):
        if len(named(texts)) == len(REQUIRED):
            keys = keys_of(texts)
            if twice := next((key for key in keys if key and keys.count(key) > 1), None):
                raise PitbookError(f"{where}: two columns mean `{twice}`. Rename one of them.")
            others = {n: text[:40] for n, text in enumerate(texts) if text and not keys[n]}
            if "status" not in keys:
                _require_no_statuses(where, others, sheet[index + 1 :])
            if others and not header:
                notes.append(f"{where}: these columns are ignored: {', '.join(others.values())}.")
            header = keys
            yield _Row(where, {})
        elif header:
            padded = zip(header, [*texts, *[""] * len(header)], strict=False)
            yield _Row(where, {key: text for key, text in padded if key})


def _require_no_statuses(where: str, ignored: dict[int, str], below: Rows) -> None:
    """To ignore a column that says DNF would make finishers of them all."""
    for column, heading in ignored.items():
        texts = (own for _, row in below for own in row[column : column + 1])
        if any(cells.status_in(own) in ("dnf", "dns") for own in texts if type(own) is not Unsaved):
            raise PitbookError(f"{where}: the column `status` is missing. Is it `{heading}`?")


def _by_race(rows: list[_Row]) -> list[list[_Row]]:
    races: dict[object, list[_Row]] = {}
    above: dict[str, str] = {}
    for row in rows:
        filled = {key: cell for key, cell in row.cells.items() if not cells.is_blank(cell)}
        own = {key: filled[key] for key in _OF_A_RACE if key in filled}
        if filled.keys() <= set(_OF_A_RACE):
            # A heading ends a run of merged cells, unless it names a race or a season itself.
            above = {key: cell for key, cell in own.items() if key != "season" or cell[0].isdigit()}
            continue
        naming = ("race",) if "race" in row.cells else ("circuit", "date")
        if any(own.get(key, above.get(key)) != above.get(key) for key in ("season", *naming)):
            above = {key: above[key] for key in ("season", "race") if key in above}
        above |= own
        race = tuple(above.get(key) for key in ("season", *naming))
        races.setdefault(race, []).append(_Row(row.where, above | filled))
    return list(races.values())


def _number(row: _Row, column: str, least: int) -> int:
    if column not in row.cells:
        raise ValueError(f"the {column} is missing")
    if (number := cells.whole_number(row.cells[column])) is None or number < least:
        raise ValueError(f"{column} is a whole number from {least}, not `{row.cells[column][:40]}`")
    return number


def _race_name(row: _Row) -> cells.RaceName:
    typed = row.cells.get("race", "")
    if typed and not any(map(str.isalpha, typed)) and not cells.race_in(typed).date:
        name = cells.RaceName(_number(row, "race", 1))
    else:
        name = cells.race_in(typed)
    circuit, date = (cells.saved(row.cells.get(key, "")) for key in ("circuit", "date"))
    name = name._replace(
        circuit=circuit[:60] or name.circuit, date=cells.date_in(date) or name.date
    )
    if not any(name):
        raise ValueError("the race is missing")
    return name


def _take(row: _Row, has_season: bool, results: dict[object, Result]) -> None:
    season, name = _number(row, "season", 1) if has_season else None, _race_name(row)
    result = results.setdefault((season, name.number or name), Result(row.where, season, *name))
    result.circuit, result.date = result.circuit or name.circuit, result.date or name.date
    if "npcs" in row.cells:
        if result.npcs not in (None, npcs := _number(row, "npcs", 0)):
            raise ValueError(f"this race has {npcs} NPCs here, and {result.npcs} further up")
        result.npcs = npcs
    result.lines.append(_line(row))


def _line(row: _Row) -> Line:
    if "driver" not in row.cells:
        raise ValueError("the driver is missing")
    name, position = cells.driver_in(row.cells["driver"]), row.cells.get("position", "")
    spent = _number(row, "xp_spent", 0) if "xp_spent" in row.cells else 0
    cell = cells.result_in(position) if position else cells.Cell(None, None)
    if cell is None or position.startswith("-"):
        raise ValueError(f"position is a whole number from 1, DNF or DNS, not `{position[:40]}`")
    typed = row.cells.get("status")
    if not (status := cells.status_in(typed) if typed else cell.status or "finished"):
        raise ValueError(f"the status of {name} is FIN, DNF or DNS, not `{(typed or '')[:40]}`")
    if cell.status not in (None, status):
        raise ValueError(f"{name} has the position {position}, and the status {typed}")
    if status == "dns" and cell.number and not cell.status:
        raise ValueError(f"{name} did not start, so leave the position empty")
    if status == "finished" and not cell.number:
        raise ValueError(f"{name} needs a position, DNF or DNS")
    place = None if status == "dns" else cell.number
    return Line(row.where, name, status, place, spent, guessed=cell.status == "dnf")
