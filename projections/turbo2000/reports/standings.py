"""The four championships and the eternal list."""

import math

from msgspec import Struct

from events.codec import plain
from events.common import START
from events.turbo2000.terms import CHAMPIONSHIPS, Championship, split_round
from projections.core.ranking import ranked
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.state import State

PRINTED_ORDER: tuple[Championship, ...] = ("F", "W", "M", "R")
_MOST_TEAMS_IN_ONE_COLUMN = 6


class Rank(Struct):
    rank: int
    name: str
    team: str | None
    points: int
    prize: int | None = None


class EternalRank(Struct):
    rank: int
    team: str
    points: int
    withdrawn: bool


class Standings(Struct):
    round: str
    year: int
    final: bool
    championships: dict[Championship, list[Rank]]
    eternal: list[EternalRank]


def standings_of(state: State) -> Standings:
    """Ranks the championships and the eternal list after the round played last.

    After a year's last round, the state is already in the next year and has no points yet. The
    championships are then filled from the final ranks of the year that has ended.
    """
    year = state.year if state.last_round == START else split_round(state.last_round).year
    is_final = year != state.year
    tables: dict[Championship, list[Rank]] = {championship: [] for championship in CHAMPIONSHIPS}
    for row in state.final_ranks:
        tables[row.championship].append(Rank(row.rank, row.name, row.team, row.points, row.prize))
    for championship in CHAMPIONSHIPS:
        for rank, name, points in ranked(state.scorers(championship)):
            team = state.drivers[name].team_in(year) if championship == "F" else name
            tables[championship].append(Rank(rank, name, team, points))
    eternal = [
        EternalRank(rank, team, points, team not in state.teams)
        for rank, team, points in ranked(state.eternal)
    ]
    return Standings(state.last_round, year, is_final, tables, eternal)


def _championship_lines(championship: Championship, ranks: list[Rank], say: Wording) -> list[str]:
    """Lays out one championship as a table below its name."""
    rows = []
    for row in ranks:
        is_driver_with_team = championship == "F" and row.team
        name = f"{row.name} ({row.team})" if is_driver_with_team else row.name
        prize = say.number(row.prize) if row.prize else ""
        rows.append((f"{row.rank}.", name, str(row.points), prize))
    lines = layout.table(rows, "><>>", gap=1) or [f"  {say('gazette.standings.no_points')}"]
    return [f"  {say(f'gazette.standings.{championship}')}", *lines]


def _eternal_lines(ranks: list[EternalRank], say: Wording) -> list[str]:
    """Lays out the teams' all-time ranking as a table, in two columns if it is long."""
    rows = []
    for row in ranks:
        remark = say("gazette.standings.withdrawn") if row.withdrawn else ""
        rows.append((f"{row.rank}.", row.team, str(row.points), remark))
    lines = layout.table(rows, "><><", gap=1)
    if len(lines) <= _MOST_TEAMS_IN_ONE_COLUMN:
        return lines
    half = math.ceil(len(lines) / 2)
    return layout.side_by_side([lines[:half], lines[half:]])


def standings_title(table: Standings, say: Wording) -> str:
    key = "gazette.standings.final_title" if table.final else "gazette.standings.title"
    return say(key, year=table.year)


def standings_lines(table: Standings, say: Wording) -> list[str]:
    """Lays out the four championships side by side, and the eternal list below them."""
    blocks = [_championship_lines(kind, table.championships[kind], say) for kind in PRINTED_ORDER]
    return layout.paragraphs(
        layout.section(standings_title(table, say), layout.side_by_side(blocks)),
        layout.section(say("gazette.standings.eternal"), _eternal_lines(table.eternal, say)),
    )


def standings(state: State, say: Wording) -> Report:
    """Returns the standings as a report of their own, as text and as JSON."""
    table = standings_of(state)
    key = "at_start" if table.round == START else "after"
    heading = layout.wrap(say(f"gazette.standings.{key}", name=state.name, round=table.round))
    return Report(layout.page(heading, standings_lines(table, say)), plain(table))
