"""The operation `grid`: the starting order, as far as it is known before any die is rolled."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from events.names import meant_by, plain_key
from ledger.core.steps import HasReplacements
from ledger.formula_de.rules.grid import npcs_for, rows_of_grid
from projections.core.known_names import known_name
from projections.core.report import Report
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.formula_de.state.model import State
from projections.render.document import present, section
from projections.tabletop.view import View, listing


def grid(version: HasReplacements, state: State, drivers: Sequence[str], say: Wording) -> Report:
    """Returns the starting order of these drivers in the next race, with the NPCs behind them.

    If no drivers are named, it is the order of the running race, or else of all members.
    """
    names = set(_drivers_named_by(drivers, state)) if drivers else set(state.members)
    if not names:
        raise error_for("table.no_drivers").remedied_by("drivers")
    if state.playing and not drivers:
        rows = _numbered([(car.lined_up_by, [car.name]) for car in state.race.cars.values()])
    else:
        rows = grid_rows(version, state, names)
    title = say("view.grid", match=state.next_match)
    hint = say("view.grid_tied") if any(row["tied"] for row in rows) else ""
    blocks = present(section(title, listing(rows, say)))
    return View({"race": state.next_match, "grid": rows}, blocks, hint).report()


def grid_rows(
    version: HasReplacements, state: State, names: Collection[str]
) -> list[dict[str, Any]]:
    """Returns a row for each of these drivers, from front to back, and then for each NPC."""
    npcs = [("npc", [npc]) for npc in npcs_for(state, len(names))]
    return _numbered([*rows_of_grid(version, state, names), *npcs])


def _numbered(groups: Sequence[tuple[str, list[str]]]) -> list[dict[str, Any]]:
    """Returns a row for each car. A group has a position's reason, and the cars tied for it."""
    rows: list[dict[str, Any]] = []
    for reason, cars in groups:
        position = len(rows) + 1
        is_tied = len(cars) > 1
        for car in cars:
            rows.append({"position": position, "driver": car, "reason": reason, "tied": is_tied})
    return rows


def _drivers_named_by(words: Sequence[str], state: State) -> Iterator[str]:
    """Yields the drivers that the words name. One name may take several words."""
    while words:
        driver, words_used = _first_driver(words, state)
        yield driver
        words = words[words_used:]


def _first_driver(words: Sequence[str], state: State) -> tuple[str, int]:
    """Returns the driver whom the first words name, and how many words that took."""
    for count in range(len(words), 1, -1):
        typed_key = plain_key(" ".join(words[:count]))
        for name in state.drivers:
            if plain_key(name) == typed_key:
                return name, count
    fitting_names = meant_by(words[0], state.drivers)
    if len(fitting_names) == 1:
        return fitting_names[0], 1
    return known_name("driver", words[0], state.drivers), 1
