"""Blocks that show how the old and the new plays of a league's actions differ."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from events.formula_de.terms import PARTS
from projections.core.changes.marks import (
    Sides,
    differing_first,
    marked_lines,
    side_by_side,
)
from projections.core.wording import Wording
from projections.formula_de.changes.lines import PlayPair
from projections.formula_de.difference import FIGURES, Difference
from projections.formula_de.scene import offers, scene
from projections.formula_de.standings import starters, title_of
from projections.formula_de.state.model import State
from projections.render.document import (
    Block,
    Loose,
    Prose,
    Span,
    Text,
    columns,
    items,
    present,
    section,
    table,
    text,
)

# In a league, a low rank and a low score are good.
_LOW_IS_GOOD = ("rank", "net", "gross")


class Comparison:
    """Compares the old and the new plays of some actions, and the states that they end in."""

    def __init__(
        self, plays: Sequence[PlayPair], ends: tuple[State, State], sides: Sides, say: Wording
    ) -> None:
        self._plays = plays
        self._old_state, self._new_state = ends
        self._sides = sides
        self._say = say

    def gains(self) -> list[Block]:
        """Shows whose figures change, as `amend` reports it, and what changes with sponsors."""
        say = self._say
        difference = Difference(say)
        for old, new in self._plays:
            difference.add_round(old, new)
        data = difference.report(self._old_state, self._new_state).data
        seasons = [
            section(say("view.season", season=season), self._figures_table(list(changes)))
            for season, changes in groupby(data["standings"], lambda change: change["season"])
        ]
        old_offers = self._offer_lines(self._old_state)
        new_offers = self._offer_lines(self._new_state)
        if seasons:
            remark = Prose(text(say("changes.figures_key")), "note")
        else:
            remark = Prose(text(say("changes.nobody")))
        return present(
            *seasons,
            remark,
            section(say("changes.notes"), items(data["notes"])),
            section(say("view.offers"), marked_lines(old_offers, new_offers, self._sides, say)),
        )

    def _figures_table(self, changes: list[Mapping[str, Any]]) -> Block | None:
        """Returns a row for each driver, and a column for each figure that changes for anybody."""
        keys = [
            key
            for key in FIGURES
            if any(change["old"].get(key) != change["new"].get(key) for change in changes)
        ]
        header = [self._say(f"view.column.{key}") for key in ("driver", *keys)]
        rows = []
        for change in sorted(changes, key=lambda change: change["new"].get("rank", len(changes))):
            cells = [
                self._cell(key, change["old"].get(key), change["new"].get(key)) for key in keys
            ]
            rows.append([change["driver"], *cells])
        return columns(table("l" + "r" * len(keys), header, rows))

    def _cell(self, key: str, old: int | None, new: int | None) -> Loose:
        """Shows a figure as `5 → 3`, in the colour of a gain or a loss, if it has changed."""
        if old == new:
            return None
        if old is None or new is None:
            return f"{_or_dash(old)}\xa0→\xa0{_or_dash(new)}"
        is_gain = new < old if key in _LOW_IS_GOOD else new > old
        return Span(f"{old}\xa0→\xa0{new}", style="gain" if is_gain else "loss")

    def _offer_lines(self, state: State) -> list[str]:
        rows = offers(state, self._say).data["offers"]
        return [f"{row['driver']}: {row['sponsor']}. {row['terms']}" for row in rows]

    def tables(self) -> list[Block]:
        """Shows the result and the season's table side by side or, during a race, the cars."""
        say = self._say
        old = self._old_state
        new = self._new_state
        if old.playing and new.playing:
            cars = side_by_side(
                say("changes.cars"), self._cars(old), self._cars(new), self._sides, say
            )
            return present(cars, Prose(text(say("changes.parts_key")), "note"))
        result_title = say("view.result", match=new.match)
        result = side_by_side(result_title, self._result(old), self._result(new), self._sides, say)
        season = side_by_side(
            title_of(new, say), self._standings(old), self._standings(new), self._sides, say
        )
        return differing_first([result, season])

    def _result(self, state: State) -> list[Text]:
        rows = []
        for row in scene(state, self._say).data.get("result", ()):
            cell = text(f"{row['place']}. {row['driver']}")
            if row["status"] == "dnf":
                cell.append(Span(self._say("term.status.dnf"), style="line"))
            rows.append(cell)
        return rows

    def _standings(self, state: State) -> list[Text]:
        rows = []
        for row in starters(state.season):
            figures = self._say("changes.standing", net=row.net, gross=row.gross, xp=row.xp)
            rows.append(text(f"{row.rank}. {row.driver}", Span(figures, style="line")))
        return rows

    def _cars(self, state: State) -> list[Text]:
        """Returns a row for each car, with its lap, its gear, its wear points and its state."""
        say = self._say
        rows = []
        for car in scene(state, say).data["race"]["cars"]:
            figures = [
                f"{say(f'view.column.{key}')}\xa0{car[key]}"
                for key in ("lap", "gear", *PARTS, "xp")
                if car[key] is not None
            ]
            details = ", ".join(filter(None, [*figures, car["note"]]))
            rows.append(text(car["car"], Span(details, style="line")))
        return rows


def _or_dash(figure: int | None) -> str:
    return "\N{EN DASH}" if figure is None else str(figure)
