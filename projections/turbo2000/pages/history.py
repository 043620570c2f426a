"""The pages of the years, and the eternal list."""

from collections.abc import Iterable
from itertools import groupby

from projections.render.charts import Chart, Line
from projections.render.document import (
    Figure,
    Loose,
    Page,
    Prose,
    Span,
    TableBlock,
    columns,
    joined,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages import parts
from projections.turbo2000.pages.chronicle import Chronicle, RoundFacts, YearRank
from projections.turbo2000.pages.names import Names, year_path

_DRIVERS_CHARTED, _TEAMS_CHARTED, _YEARS_TABLED = 12, 24, 10
_IN_ORDER = ("F", "W", "M", "R")


def calendar(rounds: Iterable[RoundFacts], names: Names) -> TableBlock | None:
    def first(held: RoundFacts, field: str) -> Span | None:
        car = next((car for car in held.cars if getattr(car, field) == 1), None)
        return names.driver(car.driver, car.team) if car else None

    rows = (
        (names.round(held.label), held.race, first(held, "place"), first(held, "grid"))
        for held in rounds
    )
    return table("rllL", names.header("gazette", "race", "winner", "pole"), rows)


def _points_chart(
    lines: list[Line], ticks: list[tuple[float, str]], key: str, names: Names
) -> Figure | None:
    if not lines:
        return None
    caption = names.say(key)
    totals = ", ".join(f"{line.label} {line.points[-1][1]:.0f}" for line in lines)
    return Figure(
        Chart(lines, ticks), caption, f"{caption} {totals}.", names.say("paper.pick_line")
    )


def year_page(chronicle: Chronicle, year: int, names: Names) -> Page:
    say, standings = names.say, chronicle.years[year]
    rounds = [(n, held) for n, held in enumerate(chronicle.rounds) if n and held.year == year]

    def points(driver: str, held: RoundFacts) -> int:
        return sum(row.points for row in held.standings.championships["F"] if row.name == driver)

    lines = [
        Line(
            row.name,
            names.colours.get(row.team or "", "#888888"),
            [(n, points(row.name, held)) for n, held in rounds],
        )
        for row in standings.championships["F"][:_DRIVERS_CHARTED]
    ]
    own = [held for _, held in rounds]
    blocks = present(
        columns(
            section(say("paper.races"), calendar(own, names)),
            section(
                say("paper.title_race"),
                _points_chart(lines, chronicle.ticks(own), "paper.chart.title_race", names),
            ),
        ),
        parts.championships(standings, names),
    )
    return Page(
        say("paper.year", year=year),
        text(say("paper.season")),
        blocks,
        year_links(chronicle, names),
    )


def past_year_page(chronicle: Chronicle, year: int, names: Names) -> Page:
    say, tables = names.say, []
    for kind in _IN_ORDER:
        own = (row for row in chronicle.past[year] if row.championship == kind)
        header = names.header("rank", "driver" if kind == "F" else "maker", "points")
        rows = ((row.rank, _holder(row, names), row.points) for row in own)
        tables.append(section(say(f"gazette.standings.{kind}"), table("rlr", header, rows)))
    blocks = present(
        Prose(text(say("paper.taken_over")), "note"),
        section(say("gazette.standings.final_title", year=year), columns(*tables)),
    )
    title = say("paper.year", year=year)
    return Page(title, text(say("paper.season")), blocks, year_links(chronicle, names))


def _holder(row: YearRank, names: Names) -> Span | None:
    return names.driver(row.name, row.team) if row.championship == "F" else names.team(row.name)


def champions_table(chronicle: Chronicle, names: Names) -> TableBlock | None:
    rows: list[list[Loose]] = []
    for year, group in groupby(chronicle.titles, lambda row: row.year):
        titles = list(group)
        holders = (
            joined(_holder(row, names) for row in titles if row.championship == kind)
            for kind in _IN_ORDER
        )
        rows.append([Span(str(year), year_path(year)), *holders])
    header = [*names.header("year"), *(names.say(f"gazette.standings.{k}") for k in _IN_ORDER)]
    return table("rllll", header, reversed(rows))


def year_links(chronicle: Chronicle, names: Names) -> list[Span]:
    years = (*chronicle.past, *chronicle.years)
    return joined((Span(names.say("paper.year", year=y), year_path(y)) for y in years), "  ·  ")


def eternal_page(chronicle: Chronicle, names: Names) -> Page:
    say, now = names.say, chronicle.rounds[-1].standings
    totals = [{row.team: row.points for row in held.standings.eternal} for held in chronicle.rounds]
    lines = [
        Line(
            row.team,
            names.colours[row.team],
            [(n, own[row.team]) for n, own in enumerate(totals) if row.team in own],
        )
        for row in now.eternal[:_TEAMS_CHARTED]
        if chronicle.played
    ]
    # Of many years, every second or third, so that the table fits.
    years = list(chronicle.years)[::-1][:: -(-len(chronicle.years) // _YEARS_TABLED) or 1][::-1]
    by_year = [{row.team: row.points for row in chronicle.years[year].eternal} for year in years]
    rows = (
        [row.rank, names.team(row.team), *(own.get(row.team) for own in by_year)]
        for row in now.eternal
    )
    layout = "rl" + "R" * max(0, len(years) - 3) + "r" * min(3, len(years))
    header = [*names.header("rank", "team"), *(say("paper.year", year=year) for year in years)]
    chart = _points_chart(lines, chronicle.ticks(chronicle.rounds), "paper.chart.eternal", names)
    blocks = present(
        columns(
            section(say("paper.over_the_years"), chart),
            section(say("paper.today"), parts.eternal_table(now.eternal, names)),
        ),
        section(say("paper.year_by_year"), table(layout, header, rows) if years else None),
    )
    return Page(
        say("gazette.standings.eternal"),
        text(say("paper.all_time")),
        blocks or [nothing_yet(names)],
    )


def nothing_yet(names: Names) -> Prose:
    return Prose(text(names.say("paper.nothing_yet")))
