"""What a team entered for a past race, as the order form can hold it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from events.turbo2000.orders import EntryOrder, Order, TrainingOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.remarks import LineRejected
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.core.plays import Play

# A bid for training that this rule rejects was valid, and has kept its driver out of the race.
_RULE_FOR_CREDIT = "T24"


class Car(Struct, frozen=True):
    """A driver's car. `points` starts with qualifying."""

    driver: str
    chassis: str
    engine: str
    tyres: str
    boost: int
    daring: int
    points: tuple[int, ...]


class Entered(Struct):
    """A team's cars, and its bids for the training camp. Both are by driver."""

    cars: dict[str, Car]
    training: dict[str, int]


def _car(entry: EntryAccepted | EntryOrder, driver: str) -> Car:
    parts = (entry.chassis, entry.engine, entry.tyres)
    return Car(driver, *parts, entry.boost, entry.daring, entry.points)


def as_raced(play: Play, team: str, drivers: DriverDirectory) -> Entered:
    """Returns the entries that counted, in the form in which they did.

    So a car may be that of a standing order, have refitted parts, or have had its points cut.
    """
    entries = [entry for entry in play.all(EntryAccepted) if entry.team == team]
    void_lines = {
        rejection.cause
        for rejection in play.all(LineRejected)
        if rejection.rule != _RULE_FOR_CREDIT
    }
    training = {}
    for index in play.indexes(TrainingOrder):
        bid = play.events[index]
        if isinstance(bid, TrainingOrder) and bid.team == team and index not in void_lines:
            training[drivers.matches(bid.driver)[0]] = bid.amount
    return Entered({entry.driver: _car(entry, entry.driver) for entry in entries}, training)


def as_written(orders: Iterable[Order], sections: int) -> Entered:
    """Returns the entries among these orders, with the drivers' names as they were typed."""
    entered = Entered({}, {})
    for order in orders:
        if isinstance(order, EntryOrder):
            # An order leaves out the last sections if they get no points.
            zeros = (0,) * (1 + sections - len(order.points))
            car = _car(order, order.driver)
            entered.cars[order.driver] = replace(car, points=car.points + zeros)
        elif isinstance(order, TrainingOrder):
            entered.training[order.driver] = order.amount
    return entered


def rejected_cars(play: Play, team: str, drivers: DriverDirectory) -> Iterator[Car]:
    """Yields each car that the team wrote down for a known driver, and that the rules rejected."""
    for rejection in play.all(LineRejected):
        order = play.origin(rejection)
        if rejection.team == team and isinstance(order, EntryOrder):
            matches = drivers.matches(order.driver)
            if len(matches) == 1:
                yield _car(order, matches[0])
