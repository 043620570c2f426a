"""The all-time records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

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
from projections.turbo2000.pages.names import Names, year_path

_RECORD_HOLDERS = 5
# A figure, who or what reached it, and when.
Mark = tuple[int, Loose, Loose]


def records_page(chronicle: Chronicle, names: Names) -> Page:
    say, starts = names.say, [car for _, car in chronicle.starts]
    winners, champions = [car for car in starts if car.place == 1], chronicle.titles
    records = {
        "driver_wins": _most(names.driver, (car.driver for car in winners)),
        "team_wins": _most(names.team, (car.team for car in winners)),
        "poles": _most(names.driver, (car.driver for car in starts if car.grid == 1)),
        "driver_titles": _most(names.driver, (r.name for r in champions if r.championship == "F")),
        "team_titles": _most(names.team, (row.team for row in champions)),
        "season": _seasons(chronicle, names),
        "comeback": _comebacks(chronicle, names),
        "performance": _performances(chronicle, names),
        "retirements": _most(names.driver, (c.driver for c in starts if c.status == "retired")),
        "cash": _peaks_of_cash(chronicle, names),
        "salary": _salaries(chronicle, names),
        "price": _prices(chronicle, names),
    }
    cards = columns(*(_card(key, marks, names) for key, marks in records.items()), style="cards")
    return Page(
        say("paper.records"),
        text(say("paper.all_time")),
        present(
            section(say("paper.best_five"), cards) or nothing_yet(names),
            section(say("paper.champions"), champions_table(chronicle, names)),
        ),
    )


def _card(key: str, marks: Iterable[Mark], names: Names) -> Section | None:
    say = names.say
    best = sorted((mark for mark in marks if mark[0] > 0), key=lambda mark: -mark[0])
    least = min((mark[0] for mark in best[:_RECORD_HOLDERS]), default=0)
    rows = (
        (text(who, Span("  ") if when else None, when), Span(say.number(value), style="strong"))
        for value, who, when in best
        if value >= least
    )
    return section(say(f"record.{key}"), table("lr", names.header("who", "figure"), rows))


def _most(who: Callable[[str], Loose], counted: Iterable[str | None]) -> Iterator[Mark]:
    return ((n, who(name), None) for _, name, n in ranked(Counter(filter(None, counted))))


def _seasons(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    for row in chronicle.ranks:
        if row.championship == "F" and row.points:
            when = Span(names.say("paper.year", year=row.year), year_path(row.year))
            yield row.points, names.driver(row.name, row.team), when


def _comebacks(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    for held, car in chronicle.starts:
        if car.grid and car.place:
            yield car.grid - car.place, names.driver(car.driver, car.team), names.round(held.label)


def _performances(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    for held, car in chronicle.starts:
        yield car.performance, names.driver(car.driver, car.team), names.round(held.label)


def _peaks_of_cash(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    for team in names.colours:
        peak = max(chronicle.rounds, key=lambda held: held.cash.get(team, 0))
        yield peak.cash.get(team, 0), names.team(team), names.round(peak.label)


def _salaries(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    for label, terms in chronicle.contracts:
        yield terms.salary, names.driver(terms.driver, terms.team), names.round(label)


def _prices(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    return ((deal.price, deal.part, names.round(label)) for label, deal in chronicle.deliveries)
