"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Sequence

from events import autoscooter as did
from events.autoscooter.board import neighbour
from events.base import Event
from projections.autoscooter.state import State
from projections.core.wording import Wording
from projections.tabletop.explanation import Fields, latest


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    """Returns the figures that decided an event, or an empty dict if it needs none."""
    cars = state.cars
    match event:
        case did.OrderShown():
            orders = [order for order in earlier if isinstance(order, did.Order)]
            manoeuvres = {order.car: order.manoeuvre for order in orders}
            return {"case": event.fault, "ordered": manoeuvres.get(event.car)}
        case did.Collided(collision="barrier"):
            # If there is a hex ahead, the barrier was a car that nobody drives.
            hex_ahead = neighbour(cars[event.car].hex, cars[event.car].heading)
            return {"case": "unowned", "hex": hex_ahead} if hex_ahead else {}
        case did.Collided(other=int(other_car)) if event.other_speed:
            return {
                "case": "moving",
                "own": cars[event.car].heading,
                "others": cars[other_car].heading,
            }
        case did.ChipsPaid():
            hit = latest(did.Collided, earlier)
            return {
                "collision": hit.collision,
                "speeds": _sum_of_speeds(hit),
                "owner": hit.owner if hit.owner == hit.player else "",
                "short": event.payer if event.paid < event.due else "",
            }
        case did.CarTurned():
            return {"case": event.rule, "was": cars[event.car].heading}
    return {}


def _sum_of_speeds(hit: did.Collided) -> str:
    """Writes out how the chips for a collision follow from the cars' speeds, like `3 + 2`."""
    if hit.collision == "head-on":
        slower, faster = sorted((hit.speed, hit.other_speed))
        return f"{faster} - {slower}"
    if hit.collision == "side":
        return f"{hit.speed} + {hit.other_speed}"
    return str(hit.speed)
