"""How a tried entry differs from the real one, for somebody who has only been sent the link."""

from collections.abc import Iterator

from ledger.turbo2000.what_if.entered import Car, Entered
from projections.core.wording import Wording


def changes_in_words(real: Entered, tried: Entered, say: Wording) -> list[str]:
    """Returns a sentence for each car, and each bid for training, that is not as it was."""
    sentences = []
    for driver in sorted(real.cars.keys() | tried.cars.keys()):
        real_car = real.cars.get(driver)
        tried_car = tried.cars.get(driver)
        if tried_car is None:
            sentences.append(say("what_if.change.stays_home", driver=driver))
        elif real_car is None:
            sentences.append(say("what_if.change.entered", driver=driver))
        elif tried_car != real_car:
            changes = ", ".join(_car_changes(real_car, tried_car, say))
            sentences.append(say("what_if.change.car", driver=driver, changes=changes))
    for driver in sorted(real.training.keys() | tried.training.keys()):
        real_bid = real.training.get(driver, 0)
        tried_bid = tried.training.get(driver, 0)
        if tried_bid != real_bid:
            amounts = {"new": say.number(tried_bid), "old": say.number(real_bid)}
            sentences.append(say("what_if.change.bid", driver=driver, **amounts))
    return sentences


def _car_changes(real: Car, tried: Car, say: Wording) -> Iterator[str]:
    settings = [
        ("part", real.chassis, tried.chassis),
        ("part", real.engine, tried.engine),
        ("part", real.tyres, tried.tyres),
        ("boost", real.boost, tried.boost),
        ("daring", real.daring, tried.daring),
        ("points", _points_in_a_row(real), _points_in_a_row(tried)),
    ]
    for key, old, new in settings:
        if new != old:
            yield say(f"what_if.change.{key}", new=new, old=old)


def _points_in_a_row(car: Car) -> str:
    return " + ".join(map(str, car.points))
