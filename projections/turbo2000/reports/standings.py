"""The four championships and the eternal list."""

from msgspec import Struct

from events.codec import plain
from events.common import START
from events.turbo2000.terms import CHAMPIONSHIPS, Championship, split_round
from projections.core.ranking import ranked
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.state import State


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
    year = state.year if state.last_round == START else split_round(state.last_round).year
    final = year != state.year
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
    return Standings(state.last_round, year, final, tables, eternal)


def _championship_lines(championship: Championship, ranks: list[Rank], say: Wording) -> list[str]:
    rows = [
        (
            f"{row.rank}.",
            f"{row.name} ({row.team})" if championship == "F" and row.team else row.name,
            str(row.points),
            say.number(row.prize) if row.prize else "",
        )
        for row in ranks
    ]
    lines = layout.table(rows, "><>>", gap=1) or [f"  {say('gazette.standings.no_points')}"]
    return [f"  {say(f'gazette.standings.{championship}')}", *lines]


def standings_lines(table: Standings, say: Wording) -> list[str]:
    order: tuple[Championship, ...] = ("F", "W", "M", "R")
    blocks = [_championship_lines(kind, table.championships[kind], say) for kind in order]
    withdrawn = say("gazette.standings.withdrawn")
    eternal = layout.table(
        [
            (f"{row.rank}.", row.team, str(row.points), withdrawn if row.withdrawn else "")
            for row in table.eternal
        ],
        "><><",
        gap=1,
    )
    half = -(-len(eternal) // 2)
    title = say(f"gazette.standings.{'final_title' if table.final else 'title'}", year=table.year)
    return layout.paragraphs(
        layout.section(title, layout.side_by_side(blocks)),
        layout.section(
            say("gazette.standings.eternal"),
            layout.side_by_side([eternal[:half], eternal[half:]]) if half > 3 else eternal,
        ),
    )


def standings(state: State, say: Wording) -> Report:
    table = standings_of(state)
    key = "at_start" if table.round == START else "after"
    heading = layout.wrap(say(f"gazette.standings.{key}", name=state.name, round=table.round))
    return Report(layout.page(heading, standings_lines(table, say)), plain(table))
