"""T8 to T10, and T42: which cars race, and with what."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from math import prod

from events.turbo2000.house_rules import HouseRules
from events.turbo2000.orders import BidOrder, EntryOrder, Order, TrainingOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.terms import KINDS, Championship, Kind, split_part
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import Line, Referee
from projections.turbo2000.state import Driver


@dataclass(slots=True, eq=False)
class Car:
    """An accepted entry, and how it fares. `latest` is the last event that damaged or placed it."""

    entry: EntryAccepted
    index: int
    driver: str
    ratings: dict[Championship, int]
    latest: int
    points: int = 0
    distance: int = 0

    def part(self, kind: Kind) -> str:
        entry = self.entry
        return entry.chassis if kind == "W" else entry.engine if kind == "M" else entry.tyres


def performance_points(
    rules: HouseRules, chassis: int, engine: int, tyres: int, driver: int, boost: int, daring: int
) -> int:
    factors = (chassis, engine + boost, tyres, driver + daring)
    if rules.performance == "1996":  # T42
        return prod(sorted(factors)[:3]) // 10
    return prod(factors) // 100  # T9


def risk_number(chassis: int, engine: int, tyres: int, driver: int, boost: int, daring: int) -> int:
    """T10: works out a car's risk number from its ratings, its boost and its daring."""
    return daring + max(engine + boost, tyres, driver + daring) // chassis


@Step
def accept_entries(referee: Referee, trainees: Container[str]) -> list[Car]:
    cars: dict[str, Car] = {}
    in_use: Counter[tuple[str, str]] = Counter()
    for line in referee.lines(EntryOrder):
        order = line.order
        at = line.order.lines.get("F", 0)
        parts = [referee.part_named(typed) for typed in (order.chassis, order.engine, order.tyres)]
        driver = own_driver(referee, line, order.driver, "T8", at)
        if driver is None:
            continue
        if driver.name in trainees:
            referee.reject(line, "T43", "driver_in_training", at, driver=driver.name)
        elif driver.name in cars:
            referee.reject(line, "T8", "driver_in_use", at, driver=driver.name)
        elif _has_parts(referee, line, parts, in_use) and _is_tuned_legally(referee, line):
            in_use.update((line.team.name, part) for part in parts)
            cars[driver.name] = _accept(referee, line, driver, parts)
    return list(cars.values())


def own_driver(
    referee: Referee, line: Line[Order], typed: str, rule: str, at: int = 0
) -> Driver | None:
    driver = referee.driver_for(line, typed, rule, at)
    if driver and driver.team_in(referee.round.year) != line.team.name:
        referee.reject(line, rule, "not_own_driver", at, driver=driver.name)
        return None
    return driver


def notice_wrong_rating(
    referee: Referee,
    line: Line[EntryOrder | BidOrder | TrainingOrder],
    driver: str,
    listed: int,
    at: int = 0,
) -> None:
    """T8: a driver is known by name, so a wrong rating after it only draws a notice."""
    if line.order.stated_rating not in (None, listed):
        referee.notify(line, "T8", "wrong_rating", at, driver=driver, rating=listed)


def _has_parts(
    referee: Referee, line: Line[EntryOrder], parts: list[str], in_use: Counter[tuple[str, str]]
) -> bool:
    for kind, part in zip(KINDS, parts, strict=True):
        listed = line.team.stock.get(part, 0)
        if listed <= in_use[line.team.name, part]:
            reason = "part_in_use" if listed else "part_not_listed"
            referee.reject(line, "T8", reason, line.order.lines.get(kind, 0), part=part)
            return False
    return True


def _is_tuned_legally(referee: Referee, line: Line[EntryOrder]) -> bool:
    order = line.order
    rules = referee.rules
    for field, reason, value, highest in (
        ("M", "bad_boost", order.boost, rules.max_boost),
        ("F", "bad_daring", order.daring, rules.max_daring),
    ):
        if not 1 <= value <= highest:
            referee.reject(
                line, "T8", reason, order.lines.get(field, 0), value=value, limit=highest
            )
            return False
    return True


def _accept(referee: Referee, line: Line[EntryOrder], driver: Driver, parts: list[str]) -> Car:
    order = line.order
    chassis, engine, tyres = (split_part(part).rating for part in parts)
    figures = (chassis, engine, tyres, driver.rating, order.boost, order.daring)
    performance = performance_points(referee.rules, *figures)
    notice_wrong_rating(referee, line, driver.name, driver.rating, order.lines.get("F", 0))
    entry = EntryAccepted(
        team=line.team.name,
        driver=driver.name,
        driver_rating=driver.rating,
        chassis=parts[0],
        engine=parts[1],
        tyres=parts[2],
        boost=order.boost,
        daring=order.daring,
        performance=performance,
        risk=risk_number(*figures),
        points=_spread(referee, line, driver.name, performance),
        rule="T42" if referee.rules.performance == "1996" else "T9",
        cause=line.index,
    )
    return fresh_car(entry, referee.record(entry))


def fresh_car(entry: EntryAccepted, index: int) -> Car:
    parts = (entry.chassis, entry.engine, entry.tyres)
    chassis, engine, tyres = (split_part(part).rating for part in parts)
    ratings: dict[Championship, int] = {"W": chassis, "M": engine, "R": tyres}
    return Car(entry, index, entry.driver, ratings | {"F": entry.driver_rating}, latest=index)


def _spread(
    referee: Referee, line: Line[EntryOrder], driver: str, performance: int
) -> tuple[int, ...]:
    """T9: returns the points for qualifying and each section. An excess is cut from the back."""
    order = line.order
    sections = referee.race.sections
    if order.stated_performance not in (None, performance):
        at = order.lines.get("performance", 0)
        referee.notify(line, "T9", "wrong_performance", at, driver=driver, performance=performance)
    if any(order.points[sections + 1 :]):
        referee.notify(line, "T9", "no_such_section", driver=driver, sections=sections)
    wanted = (order.points + (0,) * (sections + 1))[: sections + 1]
    if sum(wanted) > performance:
        referee.notify(
            line, "T9", "points_cut", driver=driver, wanted=sum(wanted), performance=performance
        )
    spread = []
    left = performance
    for points in wanted:
        spread.append(min(points, left))
        left -= spread[-1]
    return tuple(spread)
