"""The last race's result with the season's table, as the league shares them after race night."""

from typing import Any

from events.formula_de.terms import race_label
from projections.core.report import Report
from projections.core.wording import Wording
from projections.formula_de.finishing_order import finishing_order
from projections.formula_de.standings import standings, starters, title_of
from projections.formula_de.state.model import State
from projections.render import layout
from projections.render.document import Page, present, section, table, text
from projections.render.plain import lines_of


def race_summary(state: State, say: Wording) -> Report:
    """Returns the result and the table. Its data have both as worded cells, for a picture."""
    page = summary_page(state, say)
    data = {
        "league": state.name,
        "title": page.title,
        "venue": _venue(state),
        "tables": [_result_cells(state, say), _standings_cells(state, say)],
    }
    # Whoever has just entered the result wants to see the table first.
    result_block, *table_blocks = page.blocks
    blocks = [*table_blocks, result_block]
    return Report(layout.page(lines_of(blocks)), data, blocks=blocks)


def summary_page(state: State, say: Wording) -> Page:
    """Returns the result and the table as a page. It refuses a league that has had no race."""
    if state.season.last_race is None:
        raise say.refusal("view.no_standings")
    result = _result_cells(state, say)
    result_table = table(result["alignments"], result["header"], result["rows"])
    blocks = present(section(result["title"], result_table), *standings(state, say).blocks)
    title = say("view.match", match=last_race_label(state))
    return Page(title, text(state.name), blocks, text(_venue(state)))


def last_race_label(state: State) -> str:
    """Returns the label of the last race that was run, or "" before the first."""
    race = state.season.last_race
    return race_label(race.season, race.race) if race else ""


def _venue(state: State) -> str:
    venue = state.venues.get(last_race_label(state))
    if venue is None:
        return ""
    return ", ".join(part for part in (venue.circuit, venue.date) if part)


def _result_cells(state: State, say: Wording) -> dict[str, Any]:
    race = state.season.last_race
    rows = []
    for place, placing in finishing_order(race) if race else ():
        if placing is None:
            rows.append([str(place), "NPC", ""])
        else:
            status = "finished" if placing.finished else "dnf"
            rows.append([str(place), placing.driver, say(f"term.status.{status}")])
    return {
        "title": say("view.result", match=last_race_label(state)),
        "alignments": "rll",
        "header": [say(f"view.column.{key}") for key in ("place", "driver", "status")],
        "rows": rows,
    }


def _standings_cells(state: State, say: Wording) -> dict[str, Any]:
    rows = [
        [str(row.rank), row.driver, str(row.net), str(row.gross), str(row.xp)]
        for row in starters(state.season)
    ]
    return {
        "title": title_of(state, say),
        "alignments": "rlrrr",
        "header": [say(f"view.column.{key}") for key in ("rank", "driver", "net", "gross", "xp")],
        "rows": rows,
    }
