"""Decides whether a table with a column of places is one race's result, or a season's table.

`Driver,Position,Grid` is one race. In `Pos,Driver,Monaco,Spa`, the place is a rank in the season.
"""

from typing import NamedTuple

from ledger.files.spreadsheet import Row, Sheet, UnsavedFormula, heading_key
from ledger.formula_de.spreadsheets import cells, contents, headings, wide_table
from ledger.formula_de.spreadsheets.findings import Finding, shortened

# A club may write points under its races, which go higher than places do.
_MOST_POINTS = 50


class Verdict(NamedTuple):
    """What a table is. With a `doubt`, it could be either."""

    is_season: bool
    doubt: Finding | None = None
    # The keys of the headings that a total has shown to be races.
    races: frozenset[str] = frozenset()


def judge(sheet: Sheet, heading_row: Row, circuits: frozenset[str]) -> Verdict:
    """Returns what the table under a row of headings is. That row names a driver and a place.

    `circuits` has the keys of the names that are known to be circuits.
    """
    return _Table(sheet, heading_row, circuits).verdict()


class _Table:
    def __init__(self, sheet: Sheet, heading_row: Row, circuits: frozenset[str]) -> None:
        # Columns without a heading count too, since a row further up may name their races.
        width = max(len(row.cells) for row in sheet.rows)
        rows = wide_table.rows_below(sheet, heading_row, width)
        heading_row = Row(heading_row.where, (heading_row.cells + [""] * width)[:width])
        self._heading_row = heading_row
        self._headings = heading_row.cells
        self._meanings = headings.column_meanings(self._headings)
        self._place = self._meanings.index("position")
        driver = self._meanings.index("driver")
        self._rows = [row for row in rows if row.cells[driver] and row.cells != self._headings]
        self._races = wide_table.possible_races(heading_row, driver)
        with_figures = [
            column for column in self._races if contents.holds_results(self._cells(column))
        ]
        self._named_races = [
            column
            for column, race in self._races.items()
            if (race.date or headings.names_a_circuit(race.circuit, circuits))
            and contents.holds_figures(self._cells(column))
        ]
        self._unknown = [column for column in with_figures if column not in self._named_races]
        self._unnamed = [
            column
            for column, heading in enumerate(self._headings)
            if (not heading or self._headings.count(heading) > 1)
            and not self._meanings[column]
            and contents.holds_places(self._cells(column), at_least_up_to=_MOST_POINTS)
        ]

    def _cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self._rows]

    def verdict(self) -> Verdict:
        numbers = {race.number for race in self._races.values() if race.number}
        if "race" in self._meanings:
            return Verdict(is_season=1 in numbers)
        if "circuit" in self._meanings or "date" in self._meanings:
            return Verdict(is_season=1 in numbers or bool(self._named_races))
        if numbers:
            return Verdict(is_season=True)
        if self._a_total_adds_up():
            races = frozenset(heading_key(self._headings[column]) for column in self._unknown)
            return Verdict(is_season=True, races=races)
        if self._named_races:
            return self._with_named_races()
        return self._without_named_races()

    def _with_named_races(self) -> Verdict:
        """Judges a season's table, in which an unknown heading may or may not be one more race."""
        if headings.may_be_a_rank(self._headings[self._place]):
            return Verdict(is_season=True)
        races = self._named_races
        if len(races) == 1 and self._cells(races[0]) != self._cells(self._place):
            # After a single race, a rank in the season would be the place in that race.
            suspects = [*races, *self._unknown_with_places()]
            return Verdict(is_season=False, doubt=self._doubt("race_or_season", suspects))
        outside = [
            column
            for column in self._unknown_with_places()
            if not self._named_races[0] < column < self._named_races[-1]
        ]
        return Verdict(is_season=True, doubt=self._doubt("perhaps_races", outside))

    def _without_named_races(self) -> Verdict:
        """Judges a table that is one race, unless something in it looks like a season."""
        if len(self._unnamed) > 1:
            return Verdict(is_season=False, doubt=self._doubt("unnamed_races", self._unnamed))
        unknown = self._unknown_with_places()
        figures = self._season_figures()
        if not figures and any(map(headings.is_only_in_a_race, self._headings)):
            return Verdict(is_season=False)
        if len(unknown) == 1 and self._cells(unknown[0]) == self._cells(self._place):
            # Whichever of the two columns is the race, the result is the same.
            return Verdict(is_season=False)
        may_be_a_rank = headings.may_be_a_rank(self._headings[self._place])
        if len(unknown) > 1 or (unknown and (figures or may_be_a_rank)):
            return Verdict(is_season=False, doubt=self._doubt("race_or_season", unknown))
        return Verdict(is_season=False, doubt=self._doubt("only_standings", figures))

    def _doubt(self, reason: str, columns: list[int]) -> Finding | None:
        """Returns a fault that names these columns, or None if there are none."""
        if not columns:
            return None
        return Finding(
            self._heading_row.where,
            reason,
            place=shortened(self._headings[self._place]),
            headings=[shortened(self._headings[column]) for column in columns],
            first=shortened(self._headings[columns[0]]),
        )

    def _unknown_with_places(self) -> list[int]:
        return [
            column
            for column in self._unknown
            if contents.holds_places(self._cells(column), at_least_up_to=_MOST_POINTS)
        ]

    def _season_figures(self) -> list[int]:
        """Returns the columns with numbers that only a season has, such as a count of wins."""
        return [
            column
            for column, heading in enumerate(self._headings)
            if heading_key(heading) in headings.SEASON_FIGURES
            and any(
                isinstance(cell, UnsavedFormula) or _number(cell) for cell in self._cells(column)
            )
        ]

    def _a_total_adds_up(self) -> bool:
        """Tells whether a column of totals is the sum of several others, which makes them races."""
        races = [*self._named_races, *self._unknown]
        if len(races) < 2:
            return False
        complete_rows = [
            row for row in self._rows if all(_number(row.cells[column]) for column in races)
        ]
        sums = [sum(_number(row.cells[column]) for column in races) for row in complete_rows]
        for column, heading in enumerate(self._headings):
            is_total = headings.TOTALS.get(heading_key(heading)) in ("total", "gross", "net")
            totals = [_number(row.cells[column]) for row in complete_rows]
            if is_total and len(sums) > 1 and totals == sums:
                return True
        return False


def _number(cell: str) -> int:
    """Returns the number in a cell like `3` or `(7)`, or 0 if it has none."""
    result = None if isinstance(cell, UnsavedFormula) else cells.result_in(cell)
    return result.number if result and result.number else 0
