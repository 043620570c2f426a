"""The all-time records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from projections.core.ranking import ranked
from projections.render.document import (
    Loose,
    Page,
    Section,
    Span,
    columns,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages.chronicle import Chronicle
from projections.turbo2000.pages.history import champions_table, nothing_yet
from projections.turbo2000.pages.names import Names
from projections.turbo2000.pages.race import places_gained

_PLACES_SHOWN = 5


class Feat(NamedTuple):
    """A figure that may be a record, who or what reached it, and when."""

    figure: int
    holder: Loose
    when: Loose = None


def records_page(chronicle: Chronicle, names: Names) -> Page:
    """Makes the page of records: a card for each record, and the champions of all years."""
    say = names.say
    cars = [entry.car for entry in chronicle.entries]
    winners = [car for car in cars if car.place == 1]
    champions = [title.name for title in chronicle.titles if title.championship == "F"]
    title_teams = [title.team for title in chronicle.titles if title.team]
    retired = [car.driver for car in cars if car.status == "retired"]
    records = {
        "driver_wins": _counts([car.driver for car in winners], names.driver),
        "team_wins": _counts([car.team for car in winners], names.team),
        "poles": _counts([car.driver for car in cars if car.grid == 1], names.driver),
        "driver_titles": _counts(champions, names.driver),
        "team_titles": _counts(title_teams, names.team),
        "season": _season_points(chronicle, names),
        "comeback": _comebacks(chronicle, names),
        "performance": _performances(chronicle, names),
        "retirements": _counts(retired, names.driver),
        "cash": _peaks_of_cash(chronicle, names),
        "salary": _salaries(chronicle, names),
        "price": _prices(chronicle, names),
    }
    cards = columns(*(_card(key, feats, names) for key, feats in records.items()), style="cards")
    blocks = present(
        section(say("paper.best_five"), cards) if cards else nothing_yet(names),
        section(say("paper.champions"), champions_table(chronicle, names)),
    )
    return Page(say("paper.records"), text(say("paper.all_time")), blocks)


def _card(key: str, feats: Iterable[Feat], names: Names) -> Section | None:
    """Shows the best five feats of one record, and any others that tie with the fifth."""
    best_first = sorted((feat for feat in feats if feat.figure > 0), key=lambda feat: -feat.figure)
    lowest_shown = min((feat.figure for feat in best_first[:_PLACES_SHOWN]), default=0)
    rows = []
    for feat in best_first:
        if feat.figure >= lowest_shown:
            holder = text(feat.holder, "  ", feat.when) if feat.when else text(feat.holder)
            rows.append((holder, Span(names.say.number(feat.figure), style="strong")))
    return section(names.say(f"record.{key}"), table("lr", names.header("who", "figure"), rows))


def _counts(holders: list[str], link_to: Callable[[str], Loose]) -> Iterator[Feat]:
    """Yields a feat for each name in the list, whose figure is how often the name occurs."""
    for row in ranked(Counter(holders)):
        yield Feat(row.score, link_to(row.name))


def _season_points(chronicle: Chronicle, names: Names) -> Iterator[Feat]:
    """Yields the points that each driver scored in each year."""
    for row in chronicle.ranks:
        if row.championship == "F" and row.points:
            yield Feat(row.points, names.driver(row.name, row.team), names.year(row.year))


def _comebacks(chronicle: Chronicle, names: Names) -> Iterator[Feat]:
    """Yields the places that each car gained between the grid and the finish."""
    for summary, car in chronicle.entries:
        if gain := places_gained(car):
            yield Feat(gain, names.driver(car.driver, car.team), names.round(summary.label))


def _performances(chronicle: Chronicle, names: Names) -> Iterator[Feat]:
    """Yields the performance of each car that was ever entered."""
    for summary, car in chronicle.entries:
        yield Feat(car.performance, names.driver(car.driver, car.team), names.round(summary.label))


def _peaks_of_cash(chronicle: Chronicle, names: Names) -> Iterator[Feat]:
    """Yields the most cash that each team ever had after a round."""
    all_teams_ever = names.colours.keys()
    for team in all_teams_ever:
        peak = max(chronicle.rounds, key=lambda summary: summary.cash.get(team, 0))
        yield Feat(peak.cash.get(team, 0), names.team(team), names.round(peak.label))


def _salaries(chronicle: Chronicle, names: Names) -> Iterator[Feat]:
    """Yields the salary of each contract that was ever awarded."""
    for label, contract in chronicle.contracts:
        driver = names.driver(contract.driver, contract.team)
        yield Feat(contract.salary, driver, names.round(label))


def _prices(chronicle: Chronicle, names: Names) -> Iterator[Feat]:
    """Yields the price of each delivery of parts that was ever made."""
    for label, delivery in chronicle.deliveries:
        yield Feat(delivery.price, delivery.part, names.round(label))
