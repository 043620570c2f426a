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


class View(NamedTuple):
    """`hint` says what to type next. No gazette prints it."""

    data: dict[str, Any]
    blocks: list[Block]
    hint: str = ""

    def report(self) -> Report:
        hint = layout.sentences(self.hint.splitlines(), "")
        return Report(layout.page(lines_of(self.blocks), hint), self.data)


def listing(rows: Sequence[Row], say: Wording, *columns: str) -> TableBlock | None:
    """Headings are `view.column.<key>`, and a code is worded by `term.<key>.<code>`."""
    keys = columns or tuple(rows[0] if rows else ())
    keys = tuple(key for key in keys if any(_cell(key, row[key], say) for row in rows))
    numeric = (any(type(row[key]) in (int, float) for row in rows) for key in keys)
    return table(
        "".join("r" if number else "l" for number in numeric),
        [say(f"view.column.{key}") for key in keys],
        ([_cell(key, row[key], say) for key in keys] for row in rows),
    )


def _cell(key: str, value: object, say: Wording) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(_cell(key, item, say) for item in value)
    if value is None or isinstance(value, bool):
        return say("term.yes") if value else ""
    if isinstance(value, float):
        return f"{value:g}"
    return say(words) if say.templates(words := f"term.{key}.{value}") else str(value)


def result(state: TableState, say: Wording) -> View:
    """How the last match ended, if it has."""
    rows = [{"rank": s.rank, "name": s.name, "score": s.score} for s in state.result]
    title = say("view.result", match=state.match)
    return View({"result": plain(rows)}, present(section(title, listing(rows, say))))


def standings(state: TableState, say: Wording) -> View:
    """Over all matches: by wins, then by score."""
    merits = {name: (tally.wins, tally.score) for name, tally in state.tallies.items()}
    order = ranked({name: sum(o < own for o in merits.values()) for name, own in merits.items()})
    rows = [{"rank": own.rank, "name": own.name} | plain(state.tallies[own.name]) for own in order]
    title = say("view.standings", count=len(state.endings))
    data = {"matches": len(state.endings), "standings": rows}
    empty = "" if rows else say("view.no_standings")
    return View(data, present(section(title, listing(rows, say))), empty)
