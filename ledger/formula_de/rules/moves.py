"""FD3 to FD6 and FD12 to FD15: what happens to a car on its way."""

from events.formula_de import actions, race
from ledger.formula_de.rules.damage import assess, roll_check
from ledger.formula_de.rules.gears import pay, skid_of
from ledger.formula_de.rules.turns import (
    Ref,
    car_named,
    current_turn,
    require_human,
    require_status,
)
from ledger.tabletop.rules import require
from projections.formula_de.state.model import Car, State, Turn

_MOST_BRAKES_WHEN_BLOCKED = 3
_LONGEST_BLOCK = 6
SLIPSTREAM_GEAR = 4
_SLIPSTREAM = 3
_MOST_STOPS = 3


def has_halted(car: Car) -> bool:
    """Tells whether a car's move is cut short. A broken engine or body lets it go on (FD18)."""
    return not car.npc and (
        not car.gear or car.halted or car.wear["tyres"] < 0 or car.wear["suspension"] < 1
    )


def moving(state: State, rule: str) -> tuple[Turn, Car]:
    turn, car = current_turn(state, rule)
    require_human(car)
    require_status(car, rule, "racing", "wrecked")
    require(turn.gear and not has_halted(car), rule, "not_moving", car=car.name)
    return turn, car


def _extend(referee: Ref, by: race.Extra, extra: int, rule: str, other: str = "") -> None:
    turn, car = moving(referee.state, rule)
    require((by, other) not in turn.extras, rule, "once_a_turn", car=car.name)
    referee.record(race.MoveExtended(car.name, by, extra, turn.spaces + extra, other, rule=rule))


def _after_gear_roll(state: State, rule: str) -> Car:
    turn, car = moving(state, rule)
    require(
        turn.move == "gear" and turn.rolled and not turn.left_pit,
        rule,
        "no_gear_roll",
        car=car.name,
    )
    return car


def redline(referee: Ref, _: actions.Redline) -> None:
    car = _after_gear_roll(referee.state, "FD15")
    _extend(referee, "redline", 1, "FD15")
    pay(referee, car, "engine", 1, "redline")


def has_soft_bonus(state: State, car: Car) -> bool:
    return car.tyres == "soft" and car.fresh_tyres and not state.race.wet


def use_soft_tyres(referee: Ref, _: actions.UseSoftTyres) -> None:
    car = _after_gear_roll(referee.state, "FD5")
    require(has_soft_bonus(referee.state, car), "FD5", "no_soft_bonus", car=car.name)
    _extend(referee, "soft", 1, "FD5")


def skid(referee: Ref, _: actions.Skid) -> None:
    turn, car = moving(referee.state, "FD14")
    spaces = skid_of(referee.state, car, turn.gear)
    require(spaces, "FD14", "no_skid", car=car.name)
    _extend(referee, "skid", spaces, "FD14")


def _other_car(state: State, car: Car, name: str, rule: str) -> Car:
    other = car_named(state, name, rule)
    require(other is not car, rule, "same_car", car=name)
    require_status(other, rule, "racing", "wrecked")
    for either in (car, other):
        require(not either.in_pit_lane, "FD16", "in_lane", car=either.name)
    return other


def slipstream(referee: Ref, action: actions.Slipstream) -> None:
    _, car = moving(referee.state, "FD6")
    ahead = _other_car(referee.state, car, action.other, "FD6")
    for either in (car, ahead):
        require_status(either, "FD6", "racing")
    gears = {"car": car.name, "gear": car.gear, "other": ahead.name, "others": ahead.gear}
    require(car.gear >= ahead.gear >= SLIPSTREAM_GEAR, "FD6", "no_slipstream", **gears)
    _extend(referee, "slipstream", _SLIPSTREAM, "FD6", ahead.name)
    if action.corner:
        pay(referee, car, "brakes", 1, "slipstream")


def part_of_move(state: State, spaces: int, rule: str) -> tuple[Turn, Car]:
    turn, car = moving(state, rule)
    require(1 <= spaces <= turn.spaces, rule, "beyond_move", car=car.name, spaces=turn.spaces)
    return turn, car


def brake(referee: Ref, action: actions.Brake) -> None:
    turn, car = part_of_move(referee.state, action.spaces, "FD3")
    pay(referee, car, "brakes", action.spaces, "brake")
    referee.record(race.MoveShortened(car.name, turn.spaces - action.spaces, rule="FD3"))


def be_blocked(referee: Ref, action: actions.BeBlocked) -> None:
    turn, car = part_of_move(referee.state, action.spaces, "FD3")
    require(not car.in_pit_lane, "FD16", "in_lane", car=car.name)
    brakes = min(action.spaces, _MOST_BRAKES_WHEN_BLOCKED)
    tyres = action.spaces - brakes
    referee.record(race.MoveShortened(car.name, turn.spaces - action.spaces, rule="FD3"))
    if action.spaces > _LONGEST_BLOCK or brakes > car.wear["brakes"] or tyres > car.wear["tyres"]:
        assess(referee, car, "blocked")
        return
    pay(referee, car, "brakes", brakes, "block")
    if tyres:
        pay(referee, car, "tyres", tyres, "block")
        if not car.wear["tyres"]:
            referee.record(race.CarSpun(car.name, rule="FD4"))


def overshoot(referee: Ref, action: actions.Overshoot) -> None:
    _, car = part_of_move(referee.state, action.spaces, "FD4")
    require(1 <= action.stops <= _MOST_STOPS, "FD4", "stops")
    if action.stops > 1:
        assess(referee, car, "stops")
        return
    price = 1 if car.tyres == "hard" or referee.state.race.wet else 2
    tyres = car.wear["tyres"]
    # On no tyres, the first space is a spin and costs nothing. The car halts once it is below 0.
    spaces = min(action.spaces if tyres else action.spaces - 1, tyres // price + 1)
    if cost := spaces * price:
        referee.record(
            race.WearPaid(car.name, "tyres", cost, tyres - cost, "overshoot", rule="FD4")
        )
    if cost == tyres:
        referee.record(race.CarSpun(car.name, rule="FD4"))
    assess(referee, car, "tyres")


def touch(referee: Ref, action: actions.Touch) -> None:
    state = referee.state
    turn, car = current_turn(state, "FD12")
    require(turn.gear or car.npc, "FD12", "not_moving", car=car.name)
    require_status(car, "FD12", "racing", "wrecked")
    other = _other_car(state, car, action.other, "FD12")
    require(not (car.npc and other.npc), "FD21", "is.npc", car=other.name)
    stops = action.stops
    require(len(stops) <= 2 and all(1 <= count <= _MOST_STOPS for count in stops), "FD12", "stops")
    again = any(other.name in (check.car, check.other) for check in turn.checks)
    require(not again, "FD12", "pair_checked", car=car.name, other=other.name)
    limit = (2 if state.race.wet else 1) + min(stops, default=0)
    for checked, opposite in ((car, other), (other, car)):
        if not checked.npc:
            roll_check(referee, checked, "collision", limit, opposite.name)


def cross_debris(referee: Ref, _: actions.CrossDebris) -> None:
    turn, car = moving(referee.state, "FD13")
    if turn.gear <= referee.state.rules.slow_gears:
        referee.record(race.CheckSpared(car.name, turn.gear, rule="FD14"))
    else:
        roll_check(referee, car, "suspension", 5 if referee.state.race.wet else 4)
