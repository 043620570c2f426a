"""A practice as tables in words, which the command prints and the order form shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from events.codec import plain
from ledger.turbo2000.practice.estimates import Estimate, Figures
from ledger.turbo2000.practice.session import Practice, Prospects
from ledger.turbo2000.practice.verdict import verdict
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout

# Where two plans are compared, the columns of figures are plan A, plan B and their difference.
_DIFFERENCE_COLUMN = 2


class _Table(Struct):
    title: str
    header: list[str]
    rows: list[list[str]]


class _Unit(NamedTuple):
    """How a figure is printed: it is multiplied by `scale`, and shown with that many decimals."""

    scale: int
    decimals: int


_PERCENT = _Unit(scale=100, decimals=1)
_RATING_POINTS = _Unit(scale=1, decimals=2)
_MONEY = _Unit(scale=1, decimals=0)


def practice_report(practice: Practice, changes: Sequence[str], say: Wording) -> Report:
    """Returns a practice's results as text and as data.

    `changes` are notes on the cars that did not race as their sheets were written.
    """
    notes = [*changes, *_notes(practice, say)]
    conclusion = None
    if practice.difference:
        conclusion = verdict(practice.difference, say)
        notes.append(conclusion)
    tables = _tables(practice, say)
    data = plain(practice) | {"notes": notes, "tables": plain(tables), "verdict": conclusion}
    title = say("practice.title", round=practice.round, name=practice.race)
    return Report(_as_text(title, notes, tables), data)


def _as_text(title: str, notes: list[str], tables: list[_Table]) -> str:
    title_lines = layout.wrap(title)
    introduction = [*title_lines, "=" * len(title_lines[0])]
    for note in notes:
        introduction += layout.wrap(note)
    sections = []
    for table in tables:
        rows = [table.header, *table.rows] if any(table.header) else table.rows
        alignment = "<" + ">" * (len(table.header) - 1)
        sections.append(layout.section(table.title, layout.table(rows, alignment)))
    return layout.page(introduction, *sections)


def _notes(practice: Practice, say: Wording) -> Iterator[str]:
    """Yields the sentences on how to read the figures, and on who the rivals were."""
    yield say("practice.margin", runs=practice.runs)
    prices = practice.point_prices
    yield say("practice.valued", chassis=prices["W"], engine=prices["M"], tyres=prices["R"])
    real_rivals = [rival for rival in practice.rivals if not rival.made_up]
    made_up_rivals = [rival for rival in practice.rivals if rival.made_up]
    if real_rivals:
        yield say("practice.latest", count=len(real_rivals))
    if made_up_rivals:
        yield say("practice.made_up", count=len(made_up_rivals))
    if not practice.rivals:
        yield say("practice.alone")


def _tables(practice: Practice, say: Wording) -> list[_Table]:
    """Returns a table for each driver and, if there are several, one for the whole team."""
    if practice.difference:
        columns = [*practice.plans, practice.difference]
        header = ["", say("practice.plan", plan="A"), say("practice.plan", plan="B"), "B - A"]
    else:
        columns = practice.plans
        header = ["", ""]
    tables = []
    for driver in _drivers_in(columns):
        cars = [_car_of(driver, column) for column in columns]
        tables.append(_Table(driver, header, list(_car_rows(cars, say))))
    if len(tables) > 1:
        tables.append(_Table(say("practice.team"), header, list(_money_rows(columns, say))))
    return tables


def _drivers_in(plans: Sequence[Prospects]) -> list[str]:
    """Returns every driver once, in the order in which the plans name them."""
    drivers = []
    for plan in plans:
        for car in plan.cars:
            if car.driver not in drivers:
                drivers.append(car.driver)
    return drivers


def _car_of(driver: str, plan: Prospects) -> Figures | None:
    """Returns the figures of a driver's car, or None if he does not race in this plan."""
    for car in plan.cars:
        if car.driver == driver:
            return car
    return None


def _car_rows(cars: list[Figures | None], say: Wording) -> Iterator[list[str]]:
    """Yields the rows of one driver's table. `cars` has his figures for each column."""
    racing_cars = [car for car in cars if car]
    qualifying = [car.qualifying if car else None for car in cars]
    yield _row(say("practice.row.qualifying"), qualifying, _PERCENT, say)
    for place in range(1, _lowest_place_reached(racing_cars) + 1):
        chances = [car.places[place - 1] if car else None for car in cars]
        yield _row(say("practice.row.place", place=place), chances, _PERCENT, say)
    retiring = [car.retiring if car else None for car in cars]
    yield _row(say("practice.row.retiring"), retiring, _PERCENT, say)
    for kind in racing_cars[0].wear:
        wear = [car.wear[kind] if car else None for car in cars]
        yield _row(say(f"practice.row.wear.{kind}"), wear, _RATING_POINTS, say)
    destroyed = [car.destroyed if car else None for car in cars]
    yield _row(say("practice.row.destroyed"), destroyed, _PERCENT, say)
    yield from _money_rows(cars, say)


def _lowest_place_reached(cars: list[Figures]) -> int:
    """Returns the worst place in which any of the cars ever finished, or 1 if none finished."""
    lowest = 1
    for car in cars:
        for place, chance in enumerate(car.places, start=1):
            if chance.value != 0:
                lowest = max(lowest, place)
    return lowest


def _money_rows(columns: Sequence[Figures | Prospects | None], say: Wording) -> Iterator[list[str]]:
    """Yields the rows of prizes, the cost of wear and their balance, for a car or a whole team."""
    money = [column.money if column else None for column in columns]
    yield _row(say("practice.row.money"), money, _MONEY, say)
    wear_cost = [column.wear_cost if column else None for column in columns]
    yield _row(say("practice.row.wear_cost"), wear_cost, _MONEY, say)
    balance = [column.balance if column else None for column in columns]
    yield _row(say("practice.row.balance"), balance, _MONEY, say)


def _row(label: str, estimates: Sequence[Estimate | None], unit: _Unit, say: Wording) -> list[str]:
    """Returns the label, and a cell such as "12.5 ±0.8" for each estimate. None gives a dash."""
    cells = [label]
    for column, estimate in enumerate(estimates):
        if estimate is None:
            cells.append("-")
            continue
        is_difference = column == _DIFFERENCE_COLUMN
        value = say.decimal(unit.scale * estimate.value, unit.decimals, signed=is_difference)
        margin = say.decimal(unit.scale * estimate.margin, unit.decimals)
        cells.append(f"{value} ±{margin}")
    return cells
