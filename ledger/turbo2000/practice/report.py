"""A practice as tables in words, which the command prints and the order form shows."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from events.codec import plain
from ledger.turbo2000.practice.estimates import Estimate, Figures
from ledger.turbo2000.practice.session import Practice, Prospects
from ledger.turbo2000.practice.verdict import verdict
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout

_PLANS = "AB"


class _Table(Struct):
    title: str
    header: list[str]
    rows: list[list[str]]


def practice_report(practice: Practice, changes: Sequence[str], say: Wording) -> Report:
    """`changes` says where a car does not race as it was written."""
    title = say("practice.title", round=practice.round, name=practice.race)
    notes, tables = [*changes, *_notes(practice, say)], list(_Tables(practice, say))
    conclusion = verdict(practice.difference, say) if practice.difference else None
    if conclusion:
        notes.append(conclusion)
    heading = layout.wrap(title)
    text = layout.page(
        [*heading, "=" * len(heading[0]), *(line for n in notes for line in layout.wrap(n))],
        *(
            layout.section(
                own.title,
                layout.table([own.header] * any(own.header) + own.rows, "<>>>"[: len(own.header)]),
            )
            for own in tables
        ),
    )
    data = plain(practice) | {"notes": notes, "tables": plain(tables), "verdict": conclusion}
    return Report(text, data)


def _notes(practice: Practice, say: Wording) -> Iterator[str]:
    made_up = sum(rival.made_up for rival in practice.rivals)
    yield say("practice.margin", runs=practice.runs)
    prices = practice.point_prices
    yield say("practice.valued", chassis=prices["W"], engine=prices["M"], tyres=prices["R"])
    if latest := len(practice.rivals) - made_up:
        yield say("practice.latest", count=latest)
    if made_up:
        yield say("practice.made_up", count=made_up)
    if not practice.rivals:
        yield say("practice.alone")


class _Tables:
    def __init__(self, practice: Practice, say: Wording) -> None:
        self._say = say
        self._columns: list[Prospects] = [*practice.plans, *filter(None, [practice.difference])]
        compared = [*(say("practice.plan", plan=plan) for plan in _PLANS), "B - A"]
        self._header = ["", *(compared if practice.difference else [""])]

    def __iter__(self) -> Iterator[_Table]:
        drivers = dict.fromkeys(car.driver for own in self._columns for car in own.cars)
        for driver in drivers:
            cars = [next((c for c in p.cars if c.driver == driver), None) for p in self._columns]
            yield _Table(driver, self._header, list(self._rows(cars)))
        if len(drivers) > 1:
            rows = [
                self._row("money", [own.money for own in self._columns], 1, 0),
                self._row("wear_cost", [own.wear_cost for own in self._columns], 1, 0),
                self._row("balance", [own.balance for own in self._columns], 1, 0),
            ]
            yield _Table(self._say("practice.team"), self._header, rows)

    def _rows(self, cars: list[Figures | None]) -> Iterator[list[str]]:
        def pick(figure: Callable[[Figures], Estimate]) -> list[Estimate | None]:
            return [figure(car) if car else None for car in cars]

        some = next(filter(None, cars))
        yield self._row("qualifying", pick(lambda car: car.qualifying), 100, 1)
        reached = (n for car in filter(None, cars) for n, own in enumerate(car.places) if own.value)
        for n in range(max(reached, default=0) + 1):
            chances = [car.places[n] if car else None for car in cars]
            yield self._row("place", chances, 100, 1, place=n + 1)
        yield self._row("retiring", pick(lambda car: car.retiring), 100, 1)
        for kind in some.wear:
            yield self._row(f"wear.{kind}", [car.wear[kind] if car else None for car in cars], 1, 2)
        yield self._row("destroyed", pick(lambda car: car.destroyed), 100, 1)
        yield self._row("money", pick(lambda car: car.money), 1, 0)
        yield self._row("wear_cost", pick(lambda car: car.wear_cost), 1, 0)
        yield self._row("balance", pick(lambda car: car.balance), 1, 0)

    def _row(
        self, key: str, estimates: Sequence[Estimate | None], scale: int, places: int, **words: int
    ) -> list[str]:
        def cell(estimate: Estimate, is_gain: bool) -> str:
            value = self._say.decimal(scale * estimate.value, places, signed=is_gain)
            return f"{value} ±{self._say.decimal(scale * estimate.margin, places)}"

        cells = (cell(own, n == len(_PLANS)) if own else "-" for n, own in enumerate(estimates))
        return [self._say(f"practice.row.{key}", **words), *cells]
