"""How a computer team enters its cars."""

from collections import Counter
from random import Random

from events.turbo2000.orders import EntryOrder, Order, TrainingOrder
from events.turbo2000.terms import KINDS, Kind, Part, split_part
from ledger.turbo2000.computer_teams.profiles import Profile
from ledger.turbo2000.rules.entries import performance_points, risk_number
from projections.turbo2000.state import Driver, State

# Below this, a chassis or an engine is unlikely to last a race.
RACEWORTHY = 4
_HIGHEST_SENSIBLE_RISK = 4


def best_parts(stock: Counter[str], kind: Kind) -> list[Part]:
    """Each raceworthy copy, best first."""
    parts = (split_part(name) for name in stock.elements())
    fit = (part for part in parts if part.kind == kind and part.rating >= RACEWORTHY)
    return sorted(fit, key=lambda part: (-part.rating, part.maker))


def enter_cars(
    state: State, profile: Profile, stock: Counter[str], drivers: list[Driver], rng: Random
) -> list[Order]:
    """Takes the parts that it enters out of `stock`."""
    entries: list[Order] = []
    cars = zip(*(best_parts(stock, kind) for kind in KINDS), strict=False)
    for driver in sorted(drivers, key=lambda driver: -driver.rating):
        if car := next(cars, None):
            stock.subtract(map(str, car))
            entries.append(_entry(state, profile, car, driver, rng))
        elif state.race.training_places:
            entries.append(TrainingOrder(driver.name, rng.randrange(10, 60) * 1000, driver.rating))
    return entries


def _entry(
    state: State, profile: Profile, car: tuple[Part, ...], driver: Driver, rng: Random
) -> EntryOrder:
    chassis, engine, tyres = (part.rating for part in car)
    if profile.careless:
        boost, daring = rng.randint(3, 7), rng.randint(3, 7)
    else:
        boost = rng.randint(1, 3) if engine > 2 * RACEWORTHY else 1
        daring = rng.randint(1, 3)
        while daring > 1 and (
            risk_number(chassis, engine, tyres, driver.rating, boost, daring)
            > _HIGHEST_SENSIBLE_RISK
        ):
            daring -= 1
    total = performance_points(state.rules, chassis, engine, tyres, driver.rating, boost, daring)
    # The dearer overtaking is and the more rivals there are, the more the grid is worth.
    crowded = len(state.teams) > state.race.grid
    hard_to_pass = not state.race.overtaking or state.race.overtaking[0] >= 6
    qualifying = int(total * rng.uniform(0.05, 0.15) * (1 + crowded + hard_to_pass))
    weights = [rng.uniform(1, 2) for _ in range(state.race.sections)]
    sections = [int((total - qualifying) * weight / sum(weights)) for weight in weights]
    sections[-1] += total - qualifying - sum(sections)
    return EntryOrder(
        chassis=str(car[0]),
        engine=str(car[1]),
        tyres=str(car[2]),
        driver=driver.name,
        boost=boost,
        daring=daring,
        points=(qualifying, *sections),
        stated_rating=driver.rating,
    )
