"""WT1, WT3, WT11, WT13 and WT14: a wide turn from its check to where the vehicle ends up."""

from events.errors import IllegalActionError
from events.wide_turns import actions
from events.wide_turns import outcomes as did
from events.wide_turns.terms import Box
from ledger.tabletop.rules import Aim, Referee, at_least, d, require
from ledger.wide_turns.rules.area import area_of
from ledger.wide_turns.rules.pieces import require_between_turns, require_roadworthy
from projections.wide_turns.state import Piece, State, Turn

_BY_SPEED_RATIO = (0, 0, 5, 10, 20)
_WIDE_TURN_PENALTY = 10
_BROKEN_PENALTY = 2
_REFLEX_DC = 20


def succeeds(roll: int, total: int, needed: int) -> bool:
    """Tells whether a manoeuvre or a save succeeds. A natural 20 always does, and a 1 never.

    That does not hold for a driving check.
    """
    return roll == 20 or (roll > 1 and total >= needed)


def current_turn(state: State, rule: str) -> tuple[Turn, Piece]:
    if state.turn is None:
        raise IllegalActionError(rule, "no_turn")
    return state.turn, state.pieces[state.turn.plan.vehicle]


def _difficulty(state: State, vehicle: Piece) -> did.DcSet:
    broken = vehicle.condition == "broken"
    # A broken vehicle has half of its acceleration.
    ratio = vehicle.speed * (2 if broken else 1) // vehicle.profile.acceleration
    parts: dict[str, int] = {
        "combat" if state.combat else "base": 20 if state.combat else 5,
        "speed": _BY_SPEED_RATIO[min(ratio, 4)],
        "alchemical": 10 if vehicle.profile.alchemical else 0,
        **{str(mark): 10 for mark in vehicle.marks},
        "broken": _BROKEN_PENALTY if broken else 0,
    }
    counted = {part: points for part, points in parts.items() if points}
    return did.DcSet(vehicle.name, sum(counted.values()), counted, rule="WT1")


def look(referee: Referee[State], action: actions.Look) -> None:
    state = referee.state
    vehicle = referee.state.pieces[action.vehicle]
    require_between_turns(state)
    require_roadworthy(vehicle)
    referee.record(area_of(state, vehicle, action.side))
    if not vehicle.profile.magic:
        referee.record(_difficulty(state, vehicle))


def turn(referee: Referee[State], action: actions.Turn) -> None:
    state = referee.state
    name = action.vehicle
    vehicle = state.pieces[name]
    profile = state.pieces[name].profile
    require(state.playing, "WT1", "no_match")
    require_between_turns(state)
    require_roadworthy(vehicle)
    require(vehicle.speed, "WT1", "standing", vehicle=name)
    if profile.magic:
        referee.record(did.CheckWaived(name, rule="WT1"))
    else:
        referee.record(check := _difficulty(state, vehicle))
        roll = referee.roll(d(20), "driving", name, "WT1", at_least(check.dc - profile.skill))
        total = roll + profile.skill
        referee.record(did.CheckRolled(name, roll, total, check.dc, total >= check.dc, rule="WT1"))
        if total < check.dc:
            return
    referee.record(area_of(state, vehicle, action.side))
    penalty = _WIDE_TURN_PENALTY
    if vehicle.condition == "broken":
        penalty += _BROKEN_PENALTY
    bonus = profile.cmb + profile.skill - penalty
    referee.record(
        did.TurnBegan(
            name, bonus, vehicle.speed, "spent" if action.noswift else "free", rule="WT11"
        )
    )
    complete_if_clear(referee)


def complete_if_clear(referee: Referee[State]) -> None:
    now, vehicle = current_turn(referee.state, "WT3")
    if not (now.waiting or now.stopped or vehicle.wrecked):
        end = now.plan.end
        heading = now.plan.heading
        referee.record(did.TurnEnded(vehicle.name, end.x, end.y, heading, True, rule="WT3"))


def may_rest_at(now: Turn, place: Box) -> bool:
    return all(map(now.plan.area.covers, place.squares))


def full_throw(now: Turn) -> int:
    """Returns how many feet a sudden stop throws a rider, if nothing is in his way."""
    return now.speed // 2


def rest(referee: Referee[State], action: actions.Rest) -> None:
    now, vehicle = current_turn(referee.state, "WT14")
    require(not now.waiting, "WT11", "targets_left", targets=now.waiting)
    heading = action.heading or now.plan.heading
    riders = list(vehicle.riders)
    inside = may_rest_at(now, vehicle.profile.box(action.x, action.y, heading))
    require(inside, "WT14", "outside", vehicle=vehicle.name, heading=heading)
    require(now.stopped or not action.feet, "WT13", "no_stop")
    fitting = len(action.feet) in (0, 1, len(riders)) and min(action.feet, default=0) >= 0
    require(fitting, "WT13", "distances", riders=riders)
    if now.stopped:
        throw = full_throw(now)
        distances = action.feet if action.feet else (throw,)
        if len(distances) == 1:
            distances *= len(riders)
        for rider, feet in zip(riders, distances, strict=True):
            _throw(referee, vehicle, rider, throw, feet)
        if vehicle.speed:
            referee.record(did.SpeedSet(vehicle.name, 0, rule="WT13"))
    referee.record(did.TurnEnded(vehicle.name, action.x, action.y, heading, False, rule="WT14"))


def _throw(referee: Referee[State], vehicle: Piece, rider: str, throw: int, room: int) -> None:
    flown = min(throw, room)
    dice = 1 + (throw - flown) // 5
    rolls = tuple(referee.roll(d(6), "throw", rider, "WT13") for _ in range(dice))
    referee.record(did.Thrown(rider, vehicle.name, flown, rolls, sum(rolls), rule="WT13"))
    reflex = vehicle.riders[rider]
    aim = Aim(lambda face: succeeds(face, face + reflex, _REFLEX_DC))
    roll = referee.roll(d(20), "reflex", rider, "WT13", aim)
    total = roll + reflex
    saved = succeeds(roll, total, _REFLEX_DC)
    referee.record(did.ReflexRolled(rider, roll, total, saved, rule="WT13"))
