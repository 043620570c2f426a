"""The all-time records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from projections.core.ranking import ranked
from projections.render.document import Loose, Page, Section, Span, columns, section, table, text
from projections.turbo2000.pages.chronicle import Chronicle
from projections.turbo2000.pages.history import nothing_yet
from projections.turbo2000.pages.names import Names, year_path
from projections.turbo2000.reports.standings import Rank

_RECORD_HOLDERS = 5
# A figure, who or what reached it, and when.
Mark = tuple[int, Loose, Loose]


def records_page(chronicle: Chronicle, names: Names) -> Page:
    say, starts = names.say, [car for _, car in chronicle.starts]
    winners, champions = [car for car in starts if car.place == 1], list(_champions(chronicle))
    records = {
        "driver_wins": _most(names.driver, (car.driver for car in winners)),
        "team_wins": _most(names.team, (car.team for car in winners)),
        "poles": _most(names.driver, (car.driver for car in starts if car.grid == 1)),
        "driver_titles": _most(names.driver, (row.name for kind, row in champions if kind == "F")),
        "team_titles": _most(names.team, (row.team for _, row in champions)),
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
        [section(say("paper.best_five"), cards) or nothing_yet(names)],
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


def _champions(chronicle: Chronicle) -> Iterator[tuple[str, Rank]]:
    for year in chronicle.years.values():
        for kind, rows in year.championships.items() if year.final else ():
            yield from ((kind, row) for row in rows if row.rank == 1)


def _seasons(chronicle: Chronicle, names: Names) -> Iterator[Mark]:
    for year, own in chronicle.years.items():
        when = Span(names.say("paper.year", year=year), year_path(year))
        for row in own.championships["F"]:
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
