"""T25 to T28: scrapping, maintenance, building and development."""

from collections import Counter
from typing import TypeVar

from events.turbo2000.orders import BuildOrder, DevelopOrder, ScrapOrder
from events.turbo2000.terms import KINDS, Part, split_part
from events.turbo2000.workshop import (
    DevelopmentAdvanced,
    DevelopmentStarted,
    MaintenanceCharged,
    PartsBuilt,
    PartsScrapped,
)
from ledger.core.steps import Step
from ledger.turbo2000.rules.entries import Car
from ledger.turbo2000.rules.race import surviving_part
from ledger.turbo2000.rules.referee import D10, WORKSHOP, Grounds, Line, Referee
from projections.turbo2000.state.model import Development

# Parts, and again rolls, that a team may buy in one round. It bounds the size of a commit.
MAX_UNITS = 10_000

Spending = TypeVar("Spending", BuildOrder, DevelopOrder)


@Step
def scrap(referee: Referee, cars: list[Car]) -> None:
    """T25: scraps parts. Each is named as it was listed, though the race may have worn it since."""
    raced: dict[tuple[str, str], list[str]] = {}
    back_from_race: Counter[tuple[str, str]] = Counter()
    for car in cars:
        for kind in KINDS:
            if survivor := surviving_part(car, kind):
                raced.setdefault((car.entry.team, car.part(kind)), []).append(survivor)
                back_from_race[car.entry.team, survivor] += 1
    for line in referee.lines(ScrapOrder):
        team = line.team
        part = referee.part_named(line.order.part)
        wanted = line.order.quantity
        unraced = team.stock.get(part, 0) - back_from_race[team.name, part]
        copies = Counter({part: min(wanted, unraced)})
        survivors = raced.get((team.name, part), [])
        survivors.sort(key=lambda name: split_part(name).rating)
        while survivors and copies.total() < wanted:
            most_worn = survivors.pop(0)
            back_from_race[team.name, most_worn] -= 1
            copies[most_worn] += 1
        for name, quantity in (+copies).items():
            referee.record(PartsScrapped(team.name, name, quantity, rule="T25", cause=line.index))
        if missing := wanted - copies.total():
            referee.reject(line, "T25", "nothing_to_scrap", part=part, quantity=missing)


@Step
def charge_maintenance(referee: Referee) -> None:
    """T26: charges each team for the upkeep of all its parts."""
    for team in referee.state.teams.values():
        for kind in KINDS:
            held = sum(n for part, n in team.stock.items() if split_part(part).kind == kind)
            if held and (cost := referee.rules.maintenance(kind)):
                cause = referee.record(MaintenanceCharged(team.name, kind, held, cost, rule="T26"))
                referee.charge(
                    team.name, WORKSHOP, held * cost, "maintenance", Grounds("T26", cause, kind)
                )


@Step
def build(referee: Referee) -> None:
    """T27: builds the parts that teams have ordered, at their level of development."""
    built: Counter[str] = Counter()
    for line in _kind_by_kind(referee, BuildOrder):
        team = line.team
        kind = line.order.kind
        if kind not in team.development:
            referee.reject(line, "T27", "not_developed", kind=kind)
        elif quantity := _whole_units(referee, line, referee.rules.cost(kind), "T27", built):
            part = str(Part(team.name, kind, team.development[kind].level))
            cause = referee.record(
                PartsBuilt(team.name, part, quantity, rule="T27", cause=line.index)
            )
            cost = quantity * referee.rules.cost(kind)
            referee.charge(team.name, WORKSHOP, cost, "building", Grounds("T27", cause, part))


@Step
def develop(referee: Referee) -> None:
    """T28: starts a team's development of a kind of part, or rolls to advance it."""
    cost = referee.rules.development_roll_cost
    rolled: Counter[str] = Counter()
    just_started: set[tuple[str, str]] = set()
    for line in _kind_by_kind(referee, DevelopOrder):
        team = line.team
        kind = line.order.kind
        if kind not in team.development:
            just_started.add((team.name, kind))
            _start_development(referee, line)
        elif (team.name, kind) in just_started:
            referee.reject(line, "T28", "just_developed", kind=kind)
        elif rolls := _whole_units(referee, line, cost, "T28", rolled):
            referee.charge(
                team.name, WORKSHOP, rolls * cost, "development", Grounds("T28", line.index, kind)
            )
            for _ in range(rolls):
                _advance(referee, line)


def _kind_by_kind(referee: Referee, sort: type[Spending]) -> list[Line[Spending]]:
    lines = [line for line in referee.lines(sort) if line.order.amount]
    return sorted(lines, key=lambda line: (line.team.name, KINDS.index(line.order.kind)))


def _whole_units(
    referee: Referee, line: Line[Spending], cost: int, rule: str, bought: Counter[str]
) -> int:
    """Returns how many parts or rolls a line buys: whole ones, and no more than T24 allows."""
    team = line.team
    kind = line.order.kind
    wanted, rest = divmod(line.order.amount, cost)
    if rest:
        referee.notify(line, rule, "rest_not_charged", kind=kind, rest=rest, cost=cost)
    affordable = referee.spendable(team) // cost
    room = MAX_UNITS - bought[team.name]
    units = min(wanted, affordable, room)
    if units < wanted and units == affordable:
        referee.notify(
            line, "T24", "cut_by_credit", wanted=wanted, units=units, funds=referee.spendable(team)
        )
    elif units < wanted:
        referee.notify(line, rule, "cut_by_limit", wanted=wanted, units=units, limit=MAX_UNITS)
    bought[team.name] += units
    return units


def _start_development(referee: Referee, line: Line[DevelopOrder]) -> None:
    team = line.team
    kind = line.order.kind
    rules = referee.rules
    cost = rules.first_development_cost
    funds = referee.spendable(team)
    if line.order.amount < cost:
        referee.reject(line, "T28", "first_payment_too_low", kind=kind, cost=cost)
    elif cost > funds:
        referee.reject(line, "T24", "beyond_credit", cost=cost, funds=funds)
    else:
        if line.order.amount > cost:
            referee.notify(line, "T28", "first_payment_only", kind=kind, cost=cost)
        digits = str(rules.first_digit) * D10
        referee.charge(team.name, WORKSHOP, cost, "development", Grounds("T28", line.index, kind))
        referee.record(
            DevelopmentStarted(
                team.name, kind, rules.first_level, digits, rule="T28", cause=line.index
            )
        )


def advanced(before: Development, face: int, digit_limit: int) -> Development:
    """T28: returns a development as one roll leaves it. The face picks the digit that rises."""
    digit = int(before.digits[face]) + 1
    level = before.level
    if digit >= digit_limit:
        digit = 0
        level += 1
    return Development(level, f"{before.digits[:face]}{digit}{before.digits[face + 1 :]}")


def _advance(referee: Referee, line: Line[DevelopOrder]) -> None:
    team = line.team
    kind = line.order.kind
    face = referee.roll(f"development/{team.name}/{kind}", "T28", line.index)
    before = team.development[kind]
    now = advanced(before, face, referee.rules.digit_limit)
    die = referee.in_play.latest
    facts = (team.name, kind, now.level, now.digits, now.level > before.level)
    referee.record(DevelopmentAdvanced(*facts, rule="T28", cause=die))
