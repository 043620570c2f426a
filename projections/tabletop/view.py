"""Something to look at, as data and as blocks that can be set as text, HTML or PDF."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from events.codec import plain
from projections.core.ranking import ranked
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.render.document import Block, TableBlock, present, section, table
from projections.render.plain import lines_of
from projections.tabletop.state import TableState

Row = Mapping[str, Any]


class Keyword(NamedTuple):
    """A word that a field of an action can hold, with its full name and what it does."""

    code: str
    title: str
    effect: str


# By field, the words that it can hold.
Glossary = dict[str, list[Keyword]]


class View(NamedTuple):
    """A scene or a table, as data and as blocks.

    `hint` says what to type next. No gazette prints it. It names no command: `advice` does, and is
    only for a terminal.
    """

    data: dict[str, Any]
    blocks: list[Block]
    hint: str = ""
    advice: str = ""

    def report(self) -> Report:
        hint = layout.sentences(self.hint.splitlines(), "")
        return Report(layout.page(lines_of(self.blocks), hint), self.data, blocks=self.blocks)


def listing(rows: Sequence[Row], say: Wording, *columns: str) -> TableBlock | None:
    """Returns the rows as a table, or None if there are no rows.

    It shows the named `columns`, or all if none is named, but leaves out those that are empty.
    Headings are `view.column.<key>` in the wording, and a code is worded by `term.<key>.<code>`.
    """
    if not rows:
        return None
    shown_keys = []
    alignments = ""
    for key in columns if columns else rows[0]:
        if any(_cell(key, row[key], say) for row in rows):
            shown_keys.append(key)
            has_numbers = any(type(row[key]) in (int, float) for row in rows)
            alignments += "r" if has_numbers else "l"
    header = [say(f"view.column.{key}") for key in shown_keys]
    cells = [[_cell(key, row[key], say) for key in shown_keys] for row in rows]
    return table(alignments, header, cells)


def _cell(key: str, value: object, say: Wording) -> str:
    """Words a value of the column `key`. None and False leave the cell empty."""
    if isinstance(value, list | tuple):
        return ", ".join(_cell(key, part, say) for part in value)
    if value is None or value is False:
        return ""
    if value is True:
        return say("term.yes")
    if isinstance(value, float):
        return f"{value:g}"
    term = f"term.{key}.{value}"
    return say(term) if say.templates(term) else str(value)


def result(state: TableState, say: Wording) -> View:
    """Shows how the last match ended. The view is empty while a match is being played."""
    rows = [
        {"rank": score.rank, "name": score.name, "score": score.score} for score in state.result
    ]
    title = say("view.result", match=state.match)
    return View({"result": plain(rows)}, present(section(title, listing(rows, say))))


def standings(state: TableState, say: Wording) -> View:
    """Shows the table over all matches, ranked by wins and then by score."""
    merits = {name: (tally.wins, tally.score) for name, tally in state.tallies.items()}
    # `ranked` needs a single number for each name. The count of rivals behind it serves as that.
    rivals_beaten = {}
    for name, merit in merits.items():
        rivals_beaten[name] = len([rival for rival in merits if merits[rival] < merit])
    rows = [
        {"rank": place.rank, "name": place.name} | plain(state.tallies[place.name])
        for place in ranked(rivals_beaten)
    ]
    title = say("view.standings", count=len(state.endings))
    data = {"matches": len(state.endings), "standings": rows}
    hint = "" if rows else say("view.no_standings")
    return View(data, present(section(title, listing(rows, say))), hint)
