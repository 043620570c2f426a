"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Sequence

from events import autoscooter as did
from events.autoscooter.board import neighbour
from events.base import Event
from projections.autoscooter.state import State
from projections.core.wording import Wording
from projections.tabletop.explanation import Fields, latest


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    match event:
        case did.OrderShown():
            orders = {own.car: own.manoeuvre for own in earlier if isinstance(own, did.Order)}
            return {"case": event.fault, "ordered": orders.get(event.car)}
        case did.Collided(collision="barrier"):
            ahead = neighbour(state.cars[event.car].hex, state.cars[event.car].heading)
            return {"case": "unowned", "hex": ahead} if ahead else {}
        case did.Collided(other=int(other)) if event.other_speed:
            own, others = state.cars[event.car].heading, state.cars[other].heading
            return {"case": "moving", "own": own, "others": others}
        case did.ChipsPaid():
            hit = latest(did.Collided, earlier)
            return {
                "collision": hit.collision,
                "speeds": _speeds(hit),
                "owner": hit.owner if hit.owner == hit.player else "",
                "short": event.payer if event.paid < event.due else "",
            }
        case did.CarTurned():
            return {"case": event.rule, "was": state.cars[event.car].heading}
    return {}


def _speeds(hit: did.Collided) -> str:
    slower, faster = sorted((hit.speed, hit.other_speed))
    sums = {"head-on": f"{faster} - {slower}", "side": f"{hit.speed} + {hit.other_speed}"}
    return sums.get(hit.collision, str(hit.speed))
