"""AS5 to AS7, AS9 and AS10: what a collision costs, and what it does to the cars."""

from events import autoscooter as did
from events.autoscooter.board import turned
from ledger.tabletop.rules import Referee
from projections.autoscooter.state import State

_BY_ANGLE: dict[int, did.Collision] = {0: "rear", 3: "head-on"}


def _pay(referee: Referee[State], payer: str, payee: str, due: int) -> None:
    paid = min(due, referee.state.chips[payer])
    rule = "AS10" if paid < due else "AS9" if payer == payee else "AS6"
    if due:
        referee.record(
            did.ChipsPaid(payer, did.BOX if payer == payee else payee, due, paid, rule=rule)
        )


def _stop(referee: Referee[State], *numbers: int) -> None:
    for number in numbers:
        referee.record(did.CarStopped(referee.state.cars[number].owner, number, rule="AS6"))


def collide(referee: Referee[State], number: int, hit: int | None) -> None:
    """Settles a car's collision with the car `hit` or, if that is None, with the barrier.

    A car that nobody drives counts as the barrier.
    """
    car = referee.state.cars[number]
    target = referee.state.driven.get(hit or 0)
    if not (hit and target):
        referee.record(did.Collided(car.owner, number, "barrier", car.speed, rule="AS6"))
        _pay(referee, car.owner, did.BOX, car.speed)
        _stop(referee, number)
        return
    angle = (did.HEADINGS.index(target.heading) - did.HEADINGS.index(car.heading)) % 6
    collision = _BY_ANGLE.get(angle, "side") if target.speed else "stationary"
    referee.record(
        did.Collided(
            car.owner, number, collision, car.speed, hit, target.owner, target.speed, rule="AS6"
        )
    )
    if collision == "head-on":
        slower, faster = sorted((car, target), key=lambda either: either.speed)
        _pay(referee, slower.owner, faster.owner, faster.speed - slower.speed)
        _stop(referee, number, hit)
    elif collision == "side":
        _pay(referee, target.owner, car.owner, car.speed + target.speed)
        heading = turned(target.heading, -1 if angle < 3 else 1)
        referee.record(did.CarTurned(target.owner, hit, heading, rule="AS7"))
    else:
        _pay(referee, target.owner, car.owner, car.speed)
        if collision == "stationary":
            _stop(referee, number)
