"""How a computer team enters its cars."""

from collections import Counter
from random import Random
from typing import NamedTuple

from events.turbo2000.orders import EntryOrder, Order, TrainingOrder
from events.turbo2000.terms import Kind, Part, split_part
from ledger.turbo2000.computer_teams.paddock import best_first
from ledger.turbo2000.computer_teams.profiles import Profile
from ledger.turbo2000.rules.entries import performance_points, risk_number
from projections.turbo2000.state import Driver, State

# Below this rating, a chassis or an engine is unlikely to last a race.
RACEWORTHY = 4
_HIGHEST_SENSIBLE_RISK = 4
# Where overtaking costs this many points, it counts as hard.
_COSTLY_OVERTAKING = 6


class _Car(NamedTuple):
    chassis: Part
    engine: Part
    tyres: Part


def best_parts(stock: Counter[str], kind: Kind) -> list[Part]:
    """Returns the raceworthy parts of a kind, best first. A part held twice is listed twice."""
    parts = (split_part(name) for name in stock.elements())
    raceworthy = (part for part in parts if part.kind == kind and part.rating >= RACEWORTHY)
    return sorted(raceworthy, key=lambda part: (-part.rating, part.maker))


def enter_cars(
    state: State, profile: Profile, stock: Counter[str], drivers: list[Driver], rng: Random
) -> list[Order]:
    """Gives the best cars to the best drivers, and takes their parts out of `stock`.

    A driver who is left without a car bids for the training camp, if the race has one.
    """
    entries: list[Order] = []
    cars = _best_cars(stock)
    for driver in best_first(drivers):
        if cars:
            car = cars.pop(0)
            stock.subtract(str(part) for part in car)
            entries.append(_entry(state, profile, car, driver, rng))
        elif state.race.training_places:
            entries.append(TrainingOrder(driver.name, rng.randrange(10, 60) * 1000, driver.rating))
    return entries


def _best_cars(stock: Counter[str]) -> list[_Car]:
    """Returns as many whole cars as can be put together from the stock, best first."""
    chassis = best_parts(stock, "W")
    engines = best_parts(stock, "M")
    tyres = best_parts(stock, "R")
    return [_Car(*parts) for parts in zip(chassis, engines, tyres, strict=False)]


def _entry(state: State, profile: Profile, car: _Car, driver: Driver, rng: Random) -> EntryOrder:
    """Returns the entry for one car, with its boost, daring and points picked at random."""
    if profile.careless:
        boost = rng.randint(3, 7)
        daring = rng.randint(3, 7)
    else:
        engine_is_sound = car.engine.rating > 2 * RACEWORTHY
        boost = rng.randint(1, 3) if engine_is_sound else 1
        daring = _sensible_daring(car, driver, boost, wished=rng.randint(1, 3))
    chassis, engine, tyres = (part.rating for part in car)
    total = performance_points(state.rules, chassis, engine, tyres, driver.rating, boost, daring)
    return EntryOrder(
        chassis=str(car.chassis),
        engine=str(car.engine),
        tyres=str(car.tyres),
        driver=driver.name,
        boost=boost,
        daring=daring,
        points=_spread_points(total, state, rng),
        stated_rating=driver.rating,
    )


def _sensible_daring(car: _Car, driver: Driver, boost: int, wished: int) -> int:
    """Returns the highest daring up to `wished` that keeps the risk number low, or else 1."""
    chassis, engine, tyres = (part.rating for part in car)
    for daring in range(wished, 1, -1):
        risk = risk_number(chassis, engine, tyres, driver.rating, boost, daring)
        if risk <= _HIGHEST_SENSIBLE_RISK:
            return daring
    return 1


def _spread_points(total: int, state: State, rng: Random) -> tuple[int, ...]:
    """Spreads a car's performance points over qualifying and the sections, a little unevenly."""
    qualifying = int(total * rng.uniform(0.05, 0.15) * _importance_of_grid(state))
    for_the_race = total - qualifying
    weights = [rng.uniform(1, 2) for _ in range(state.race.sections)]
    sections = [int(for_the_race * weight / sum(weights)) for weight in weights]
    lost_to_rounding = for_the_race - sum(sections)
    sections[-1] += lost_to_rounding
    return (qualifying, *sections)


def _importance_of_grid(state: State) -> int:
    """Returns how much qualifying matters, from 1 to 3.

    It matters more if there are more teams than places on the grid, and if overtaking is hard.
    """
    race = state.race
    importance = 1
    if len(state.teams) > race.grid:
        importance += 1
    if not race.overtaking or race.overtaking[0] >= _COSTLY_OVERTAKING:
        importance += 1
    return importance
