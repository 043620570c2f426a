"""`grid`: the starting order, as far as it is known before any die is rolled."""

from collections.abc import Iterator, Sequence
from typing import Any

from events.errors import PitbookError
from events.names import known_name, meant_by, plain_key
from ledger.core.steps import HasReplacements
from ledger.formula_de.rules.grid import npcs_for, rows_of_grid
from projections.core.report import Report
from projections.core.wording import Wording
from projections.formula_de.state.model import State
from projections.render.document import present, section
from projections.tabletop.view import View, listing


def _driver(typed: str, state: State) -> str:
    fitting = meant_by(typed, state.drivers)
    return fitting[0] if len(fitting) == 1 else known_name("driver", typed, state.drivers)


def _drivers(words: Sequence[str], state: State) -> Iterator[str]:
    """A shell parts a name of several words."""
    while words:
        for count in range(len(words), 0, -1):
            if whole := [
                n for n in state.drivers if plain_key(n) == plain_key(" ".join(words[:count]))
            ]:
                break
        yield whole[0] if count > 1 else _driver(words[0], state)
        words = words[count:]


def grid(version: HasReplacements, state: State, drivers: Sequence[str], say: Wording) -> Report:
    names = set(_drivers(drivers, state)) or set(state.members)
    if not names:
        raise PitbookError("The league has no drivers yet.").remedied_by("drivers")
    groups: list[tuple[str, list[str]]] = [*rows_of_grid(version, state, names)]
    groups += [("npc", [npc]) for npc in npcs_for(state, len(names))]
    if state.playing and not drivers:
        groups = [(car.lined_up_by, [car.name]) for car in state.race.cars.values()]
    rows: list[dict[str, Any]] = []
    for reason, tied in groups:
        first = len(rows) + 1
        rows += (
            {"position": first, "driver": name, "reason": reason, "tied": len(tied) > 1}
            for name in tied
        )
    title = say("view.grid", match=state.next_match)
    hint = say("view.grid_tied") if any(row["tied"] for row in rows) else ""
    blocks = present(section(title, listing(rows, say)))
    return View({"race": state.next_match, "grid": rows}, blocks, hint).report()
