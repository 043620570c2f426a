"""FD7 and FD8: the grid, and getting the cars ready."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from events.errors import IntegrityError
from events.formula_de import actions, race
from events.formula_de.terms import MAX_CARS, PARTS, Wear
from events.names import name_key
from events.tabletop import Action, MatchOpened
from ledger.core.steps import HasReplacements, Step
from ledger.formula_de.rules.dice import D20
from ledger.formula_de.rules.members import require_driver
from ledger.formula_de.rules.standings import merit_of
from ledger.formula_de.rules.turns import Ref, car_named, require_human
from ledger.tabletop.rules import require, require_distinct, require_no_match, roll_off
from projections.formula_de.state.model import Driver, State


def npcs_for(state: State, drivers: int) -> list[str]:
    return [f"NPC{n + 1}" for n in range(state.rules.least_cars - drivers)]


@Step
def rank_after_absence(_: HasReplacements, driver: Driver) -> int | None:
    return driver.rank or driver.last_place


def _claim(
    version: HasReplacements, state: State, name: str
) -> tuple[tuple[Any, ...], race.GridReason]:
    """Returns a driver's claim to a grid position, and its reason. Higher is further in front."""
    driver = state.drivers[name]
    if state.is_in_season:
        xp = next((row.xp for row in state.season.standings if row.driver == name), driver.xp)
        return merit_of(state, name, xp), "standings"
    if driver.last_season:
        return (0, driver.last_season), "last_season"
    if rank := rank_after_absence(version, driver):
        return (1, rank), "rank"
    return (2, 0), "newcomer"


def rows_of_grid(
    version: HasReplacements, state: State, names: Iterable[str]
) -> list[tuple[race.GridReason, list[str]]]:
    """Groups the drivers from front to back. Only dice can separate those within a group."""
    claims = {name: _claim(version, state, name) for name in sorted(names, key=name_key)}
    in_order = sorted(claims, key=claims.__getitem__, reverse=True)
    return [(reason, list(tied)) for (_, reason), tied in groupby(in_order, claims.__getitem__)]


def with_deals(action: Action, state: State) -> Action:
    """Adds its drivers' deals to a line-up, so that no correction changes a car that raced."""
    if not isinstance(action, actions.LineUp):
        return action
    deals = {name: tuple(state.drivers[name].deals) for name in action.drivers}
    return replace(action, deals={name: sponsors for name, sponsors in deals.items() if sponsors})


def line_up(referee: Ref, action: actions.LineUp) -> None:
    state = referee.state
    require_no_match(state, "FD7")
    require_distinct(action.drivers, "FD7")
    require(len(action.drivers) <= MAX_CARS, "FD7", "too_many_cars", limit=MAX_CARS)
    for name in action.drivers:
        require_driver(referee, name)
    if not referee.replaying and action != with_deals(action, state):
        raise IntegrityError("the line-up names other deals than its drivers have")
    referee.record(MatchOpened(state.next_match, rule="FD7"))
    stock = dict(zip(PARTS, state.rules.stock_car, strict=True))
    for reason, tied in rows_of_grid(referee, state, action.drivers):
        by_dice = roll_off(tied, lambda name, _: referee.roll(D20, "grid", name, "FD7"))
        for name, rolls in by_dice.items():
            deals = action.deals.get(name, ())
            position = len(state.race.cars) + 1
            wear = _with_extras(state, deals, stock)
            referee.record(race.CarLinedUp(name, position, reason, rolls, wear, deals, rule="FD7"))
    for name in npcs_for(state, len(action.drivers)):
        referee.record(race.CarLinedUp(name, len(state.race.cars) + 1, "npc", rule="FD7"))


def _with_extras(state: State, deals: Iterable[str], wear: Wear) -> Wear:
    """Returns the wear points with those of the sponsors on top (FD29)."""
    extras = [state.sponsors[sponsor].extra for sponsor in deals]
    return {
        part: points + sum(extra.get(part, 0) for extra in extras) for part, points in wear.items()
    }


def build(referee: Ref, action: actions.Build) -> None:
    state = referee.state
    wear = {part: getattr(action, part) for part in PARTS}
    require(state.playing, "FD7", "no_race")
    require(not state.race.rain, "FD8", "built_before_weather")
    require(action.car in state.race.cars, "FD8", "not_in_race", car=action.car)
    require_human(state.race.cars[action.car])
    total = sum(state.rules.stock_car)
    least = state.rules.least_per_part
    require(sum(wear.values()) == total, "FD8", "wear_total", total=total, given=sum(wear.values()))
    require(min(wear.values()) >= least, "FD8", "wear_least", least=least)
    wear = _with_extras(state, state.race.cars[action.car].deals, wear)
    referee.record(race.CarBuilt(action.car, wear, rule="FD8"))


def choose_tyres(referee: Ref, action: actions.ChooseTyres) -> None:
    require_human(car_named(referee.state, action.car, "FD8"))
    require(not referee.state.race.round, "FD8", "tyres_before_start")
    referee.record(race.TyresChosen(action.car, action.sort, rule="FD8"))
