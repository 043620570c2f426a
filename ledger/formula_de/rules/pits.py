"""FD16 and FD17: the pit lane and repairs."""

from events.formula_de import actions, race
from ledger.formula_de.rules.damage import work_on_wreck
from ledger.formula_de.rules.dice import die_named, gear_of
from ledger.formula_de.rules.moves import moving, part_of_move
from ledger.formula_de.rules.turns import (
    Ref,
    begin_turn,
    car_named,
    current_turn,
    require_human,
    require_status,
)
from ledger.tabletop.rules import require
from projections.formula_de.state.model import Car, State, Turn


def _slow_enough(state: State) -> tuple[Turn, Car]:
    turn, car = moving(state, "FD16")
    require_status(car, "FD16", "racing")
    limit = state.rules.pit_lane_gear
    require(
        car.gear <= limit, "FD16", "too_fast_for_lane", car=car.name, gear=car.gear, limit=limit
    )
    return turn, car


def _with_bonus(state: State, car: Car) -> int:
    """Adds up a car's banked points and its sponsors' bonus, which buy only repairs (FD29)."""
    return car.banked + sum(state.sponsors[name].pit_bonus for name in car.deals)


def enter_lane(referee: Ref, _: actions.EnterLane) -> None:
    _turn, car = _slow_enough(referee.state)
    require(not car.in_pit_lane, "FD16", "in_lane", car=car.name)
    referee.record(race.LaneChanged(car.name, True, rule="FD16"))


def rejoin_track(referee: Ref, action: actions.RejoinTrack) -> None:
    car = car_named(referee.state, action.car, "FD16")
    require_status(car, "FD16", "racing", "wrecked")
    require(car.in_pit_lane, "FD16", "not_in_lane", car=car.name)
    referee.record(race.LaneChanged(car.name, False, rule="FD16"))


def reach_pit(referee: Ref, action: actions.ReachPit) -> None:
    turn, car = _slow_enough(referee.state)
    require(not turn.left_pit, "FD17", "once_a_turn", car=car.name)
    part_of_move(referee.state, action.distance, "FD17")
    points = turn.spaces - action.distance
    banked = _with_bonus(referee.state, car)
    referee.record(race.PitReached(car.name, points, banked, rule="FD17"))


def fix(referee: Ref, action: actions.Fix) -> None:
    repair(referee, car_named(referee.state, action.car, "FD17"))


def repair(referee: Ref, car: Car) -> None:
    require_human(car)
    require_status(car, "FD17", "pit", "wrecked")
    if car.status == "wrecked":
        work_on_wreck(referee, car)
        return
    begin_turn(referee, car, "pit")
    die = referee.state.rules.pit_die
    points = referee.roll(die_named(die), "repair", car.name, "FD17")
    banked = _with_bonus(referee.state, car)
    referee.record(race.PitRolled(car.name, points, banked, gear_of(die), rule="FD17"))


def wait(referee: Ref, action: actions.Wait) -> None:
    car = car_named(referee.state, action.car, "FD17")
    require_status(car, "FD17", "pit")
    begin_turn(referee, car, "wait")
    referee.record(race.PointsBanked(car.name, 0, car.banked, rule="FD17"))


def buy(referee: Ref, action: actions.Buy) -> None:
    turn, car = current_turn(referee.state, "FD17")
    require_status(car, "FD17", "pit")
    part = action.part
    price = referee.state.rules.repair_price
    has = car.banked + turn.points
    require(part == "tyres" or not action.sort, "FD17", "sort_is_for_tyres")
    new_set = part == "tyres" and (action.sort not in (None, car.tyres) or not car.fresh_tyres)
    require(
        new_set or car.wear[part] < car.built[part], "FD17", "as_built", car=car.name, part=part
    )
    require(has >= price, "FD17", "too_few_points", car=car.name, has=has, price=price)
    banked = max(0, car.banked - price)
    left, sort = (
        (car.built[part], action.sort or car.tyres)
        if part == "tyres"
        else (car.wear[part] + 1, None)
    )
    referee.record(
        race.RepairBought(car.name, part, left, has - price - banked, banked, sort, rule="FD17")
    )


def leave_pit(referee: Ref, _: actions.LeavePit) -> None:
    turn, car = current_turn(referee.state, "FD17")
    require_status(car, "FD17", "pit")
    require(turn.points, "FD17", "no_points_to_move", car=car.name)
    referee.record(
        race.PitLeft(car.name, turn.points, referee.state.rules.pit_lane_gear, rule="FD17")
    )
