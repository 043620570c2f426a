"""What the pages of teams and of drivers share: results, titles, and counts of wins."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Literal, NamedTuple

from projections.render.document import (
    Facts,
    Section,
    Span,
    TableBlock,
    Text,
    facts,
    joined,
    section,
    table,
    text,
)
from projections.turbo2000.pages import race
from projections.turbo2000.pages.chronicle import Entry, RoundSummary, YearRank
from projections.turbo2000.pages.names import Names, year_path

TablesByYear = Mapping[int, TableBlock | None]


class Tally(NamedTuple):
    starts: int
    wins: int
    podiums: int
    poles: int


def tally(entries: list[Entry]) -> Tally:
    """Counts starts, wins, podiums and poles. A car that did not qualify has not started."""
    grid_places = [entry.car.grid for entry in entries if entry.car.grid]
    places = [entry.car.place for entry in entries if entry.car.place]
    podiums = [place for place in places if place <= race.PODIUM_PLACES]
    return Tally(len(grid_places), places.count(1), len(podiums), grid_places.count(1))


def career_facts(entries: list[Entry], titles: Iterable[YearRank], names: Names) -> Facts:
    """Shows the starts, wins, podiums and poles of these entries, and the titles won."""
    labels = names.header("starts", "wins", "podiums", "poles")
    counts = zip(labels, tally(entries), strict=True)
    title_links = []
    for title in titles:
        championship = names.say(f"gazette.standings.{title.championship}")
        year = names.say("paper.year", year=title.year)
        title_links.append(Span(f"{championship} {year}", year_path(title.year)))
    return facts(*counts, (names.say("paper.titles"), joined(title_links)))


def result_tables(
    entries: list[Entry], name_column: Literal["driver", "team"], names: Names
) -> TablesByYear:
    """Lists how these entries fared, in a table for each year.

    `name_column` says whether a row names the car's driver or its team.
    """
    header = names.header("race", name_column, "car", "grid", "place")
    tables = {}
    for year, year_entries in groupby(entries, lambda entry: entry.round.year):
        rows = []
        for summary, car in year_entries:
            name = names.driver(car.driver) if name_column == "driver" else names.team(car.team)
            place = race.place_link(car, summary.label, names.say)
            rows.append((race_link(summary, names), name, race.car_parts(car), car.grid, place))
        tables[year] = table("llLrr", header, rows)
    return tables


def section_by_year(title: str, tables: TablesByYear, names: Names) -> Section | None:
    """Returns a section with a table for each year, the latest first.

    Only the latest year is open. The others are folded until the reader opens them.
    """
    years = [
        section(names.say("paper.year", year=year), tables[year], folded=year != max(tables))
        for year in sorted(tables, reverse=True)
    ]
    return section(title, *years)


def race_link(summary: RoundSummary, names: Names) -> Text:
    """Names a round and its race, with a link to the gazette."""
    return text(names.round(summary.label), f" {summary.race}")


def figure_with_round(figure: int, round_label: str, names: Names) -> Text:
    """Shows a level or a rating with the round in which it was reached, like "12 (2/3)"."""
    return text(f"{figure}\xa0(", names.round(round_label), ")")
