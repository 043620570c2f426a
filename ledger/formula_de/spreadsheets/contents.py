"""Tells from a column's cells what kind of thing it holds."""

from ledger.files.spreadsheet import UnsavedFormula
from ledger.formula_de.spreadsheets import cells

# A place can be higher than the number of drivers, since NPCs take places too.
_ROOM_FOR_NPCS = 9


def _filled(column_cells: list[str]) -> list[str]:
    return [cell for cell in column_cells if not cells.is_blank(cell)]


def _results_among(filled_cells: list[str]) -> list[cells.ResultCell]:
    """Returns those of the cells that can be read as results."""
    results = []
    for cell in filled_cells:
        if isinstance(cell, UnsavedFormula):
            # It counts as a result, so that its column is read and the formula is refused.
            results.append(cells.ResultCell(None, "dns"))
        elif result := cells.result_in(cell):
            results.append(result)
    return results


def holds_text(column_cells: list[str]) -> bool:
    """Tells whether most of a column's filled cells are no results."""
    filled_cells = _filled(column_cells)
    return len(_results_among(filled_cells)) < len(filled_cells) / 2


def holds_figures(column_cells: list[str]) -> bool:
    """Tells whether a column holds results, or at least digits that may be meant as results."""
    has_digits = any(character.isdigit() for cell in column_cells for character in cell)
    return has_digits or holds_results(column_cells)


def holds_results(column_cells: list[str]) -> bool:
    """Tells whether a column has filled cells, of which most are a number, DNF or DNS."""
    return bool(_filled(column_cells)) and not holds_text(column_cells)


def holds_places(column_cells: list[str], at_least_up_to: int = 0) -> bool:
    """Tells whether a column holds the places of a race, and not ages or counts.

    It does if most of its filled cells are a status like DNF, or a number that is small enough for
    a place. A number that is repeated counts only once.
    """
    filled_cells = _filled(column_cells)
    highest_place = max(len(column_cells) + _ROOM_FOR_NPCS, at_least_up_to)
    statuses = 0
    distinct_places = set()
    for result in _results_among(filled_cells):
        if result.status:
            statuses += 1
        elif result.number and result.number <= highest_place:
            distinct_places.add(result.number)
    return len(distinct_places) + statuses > len(filled_cells) / 2
