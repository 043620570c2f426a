"""The pages of the years, and the eternal list."""

import math
from collections.abc import Iterable
from itertools import groupby

from projections.render.charts import Chart, Line, Point
from projections.render.document import (
    Block,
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
from projections.replay.page import replay_path
from projections.stepper.widget import replaceable, stepper
from projections.turbo2000.pages import common_blocks
from projections.turbo2000.pages.chronicle import Chronicle, RoundSummary, YearRank, round_ticks
from projections.turbo2000.pages.names import DOT, Names, year_path
from projections.turbo2000.pages.standings_steps import championship_steps, eternal_steps
from projections.turbo2000.reports.standings import PRINTED_ORDER

_MOST_DRIVERS_IN_CHART = 12
_MOST_TEAMS_IN_CHART = 24
_MOST_YEARS_IN_TABLE = 10
# A phone has columns for only the latest years, and sets the others below.
_MOST_YEARS_ON_PHONE = 3
_COLOUR_WITHOUT_TEAM = "#888888"


def calendar(rounds: Iterable[RoundSummary], names: Names) -> TableBlock | None:
    """Lists these rounds' races, each with its replay, its winner and the driver on pole."""
    rows = []
    for summary in rounds:
        winner = None
        on_pole = None
        for car in summary.cars:
            if car.place == 1:
                winner = names.driver(car.driver, car.team)
            if car.grid == 1:
                on_pole = names.driver(car.driver, car.team)
        watch = Span(names.say("race_replay.page.watch"), replay_path(summary.label))
        replay = watch if summary.cars else None
        rows.append((names.round(summary.label), summary.race, replay, winner, on_pole))
    return table("rlllL", names.header("gazette", "race", "replay", "winner", "pole"), rows)


def _points_chart(
    lines: list[Line], rounds: list[RoundSummary], caption: str, names: Names
) -> Figure | None:
    """Draws points over these rounds. Its text for screen readers gives each line's last value."""
    if not lines:
        return None
    totals = []
    for line in lines:
        _, last_value = line.points[-1]
        totals.append(f"{line.label} {last_value:.0f}")
    alt = f"{caption} {', '.join(totals)}."
    return Figure(Chart(lines, round_ticks(rounds)), caption, alt, names.say("paper.pick_line"))


def year_page(chronicle: Chronicle, year: int, names: Names) -> Page:
    """Makes a year's page: its races, a chart of the drivers' points, and its championships."""
    say = names.say
    standings = chronicle.years[year]
    races = [summary for summary in chronicle.races if summary.year == year]
    lines = []
    for row in standings.championships["F"][:_MOST_DRIVERS_IN_CHART]:
        colour = names.colours[row.team] if row.team else _COLOUR_WITHOUT_TEAM
        points: list[Point] = [(race.number, _points_after(race, row.name)) for race in races]
        lines.append(Line(row.name, colour, points))
    chart = _points_chart(lines, races, say("paper.chart.title_race"), names)
    blocks = present(
        columns(
            section(say("paper.races"), calendar(races, names)),
            section(say("paper.title_race"), chart),
        ),
        *_championships(chronicle, year, names),
    )
    title = say("paper.year", year=year)
    return Page(title, text(say("paper.season")), blocks, _year_links(chronicle, names))


def _championships(chronicle: Chronicle, year: int, names: Names) -> list[Block]:
    """Shows a year's latest standings, and the stepper that replaces them."""
    latest = common_blocks.championships(chronicle.years[year], names)
    if latest is None:
        return []
    return present(
        section(latest.title, replaceable(*latest.blocks)),
        stepper(names.say("steps.championships"), championship_steps(chronicle, year, names)),
    )


def _points_after(summary: RoundSummary, driver: str) -> int:
    """Returns a driver's championship points after that round, or 0 if he has none."""
    for row in summary.standings.championships["F"]:
        if row.name == driver:
            return row.points
    return 0


def past_year_page(chronicle: Chronicle, year: int, names: Names) -> Page:
    """Makes the page of a year before the log began, of which only the final ranks are known."""
    say = names.say
    tables = []
    for kind in PRINTED_ORDER:
        ranks = [row for row in chronicle.past_years[year] if row.championship == kind]
        header = names.header("rank", "driver" if kind == "F" else "maker", "points")
        rows = [(row.rank, _driver_or_maker(row, names), row.points) for row in ranks]
        tables.append(section(say(f"gazette.standings.{kind}"), table("rlr", header, rows)))
    blocks = present(
        Prose(text(say("paper.taken_over")), "note"),
        section(say("gazette.standings.final_title", year=year), columns(*tables)),
    )
    title = say("paper.year", year=year)
    return Page(title, text(say("paper.season")), blocks, _year_links(chronicle, names))


def _driver_or_maker(row: YearRank, names: Names) -> Span | None:
    """Shows who holds a rank: a driver in the drivers' championship ("F"), otherwise a team."""
    return names.driver(row.name, row.team) if row.championship == "F" else names.team(row.name)


def champions_table(chronicle: Chronicle, names: Names) -> TableBlock | None:
    """Lists the winners of the four championships, with the latest year first."""
    rows = []
    for year, group in groupby(chronicle.titles, lambda title: title.year):
        titles = list(group)
        cells: list[Loose] = [Span(str(year), year_path(year))]
        for kind in PRINTED_ORDER:
            champions = [title for title in titles if title.championship == kind]
            cells.append(joined(_driver_or_maker(champion, names) for champion in champions))
        rows.append(cells)
    championships = [names.say(f"gazette.standings.{kind}") for kind in PRINTED_ORDER]
    return table("rllll", [*names.header("year"), *championships], reversed(rows))


def _year_links(chronicle: Chronicle, names: Names) -> list[Span]:
    years = [*chronicle.past_years, *chronicle.years]
    return joined([names.year(year) for year in years], DOT)


def eternal_page(chronicle: Chronicle, names: Names) -> Page:
    """Makes the page of the eternal list: as a chart, round by round, and year by year."""
    say = names.say
    today = chronicle.rounds[-1].standings.eternal
    blocks = present(
        columns(
            section(say("paper.over_the_years"), _eternal_chart(chronicle, names)),
            section(say("paper.today"), replaceable(common_blocks.eternal_table(today, names))),
        ),
        section(say("paper.year_by_year"), _eternal_by_year(chronicle, names)),
        stepper(say("steps.heading"), eternal_steps(chronicle, names)),
    )
    if not blocks:
        blocks = [nothing_yet(names)]
    return Page(say("gazette.standings.eternal"), text(say("paper.all_time")), blocks)


def _eternal_chart(chronicle: Chronicle, names: Names) -> Figure | None:
    """Draws how the leading teams' eternal points have grown, round by round."""
    if not chronicle.races:
        return None
    leaders = chronicle.rounds[-1].standings.eternal[:_MOST_TEAMS_IN_CHART]
    lines = {row.team: Line(row.team, names.colours[row.team], []) for row in leaders}
    for summary in chronicle.rounds:
        for row in summary.standings.eternal:
            if row.team in lines:
                lines[row.team].points.append((summary.number, row.points))
    caption = names.say("paper.chart.eternal")
    return _points_chart(list(lines.values()), chronicle.rounds, caption, names)


def _eternal_by_year(chronicle: Chronicle, names: Names) -> TableBlock | None:
    """Lists each team's eternal points at the end of each year."""
    if not chronicle.years:
        return None
    # If there are too many years for the table, it skips some evenly, but never the latest.
    step = math.ceil(len(chronicle.years) / _MOST_YEARS_IN_TABLE)
    latest_first = sorted(chronicle.years, reverse=True)
    years = sorted(latest_first[::step])
    points_by_year = {}
    for year in years:
        points_by_year[year] = {row.team: row.points for row in chronicle.years[year].eternal}
    rows: list[list[Loose]] = []
    for row in chronicle.rounds[-1].standings.eternal:
        points = [points_by_year[year].get(row.team) for year in years]
        rows.append([row.rank, names.team(row.team), *points])
    recent_years = min(len(years), _MOST_YEARS_ON_PHONE)
    # A capital R marks a column that a phone moves to a second line.
    layout = "rl" + "R" * (len(years) - recent_years) + "r" * recent_years
    header = names.header("rank", "team") + [names.say("paper.year", year=year) for year in years]
    return table(layout, header, rows)


def nothing_yet(names: Names) -> Prose:
    return Prose(text(names.say("paper.nothing_yet")))
