"""Which rule judges which action."""

from events import autoscooter as did
from ledger.autoscooter.rules import driving, seating
from ledger.tabletop.rules import Rulebook, Secrets, by_action
from projections.autoscooter.state import State

RULEBOOK: Rulebook[State] = Rulebook(
    by_action(seating.place, seating.start, driving.take_order, driving.go),
    possible=lambda state: (did.Order, did.Go) if state.playing else (did.Place, did.Start),
    secrets=Secrets(
        did.Order,
        key=lambda order: str(order.car),
        wanted=lambda state: [str(car) for car in state.driven if state.playing],
        reveal=did.Go(),
        owner=lambda state, key: state.cars[int(key)].owner,
    ),
    has_dice=False,
)
