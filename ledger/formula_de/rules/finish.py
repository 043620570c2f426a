"""Laps, the flag, and the places of those who did not get there (FD8, FD19, FD23)."""

from events.formula_de import actions, race
from events.formula_de.terms import Placing
from ledger.formula_de.rules.moves import has_halted
from ledger.formula_de.rules.season import classify
from ledger.formula_de.rules.turns import (
    Ref,
    car_named,
    require_human,
    require_start,
    require_status,
)
from ledger.tabletop.rules import require, require_distinct
from projections.formula_de.state.model import Car, State


def _at_the_line(state: State, name: str, *, finishing: bool) -> Car:
    """Returns the car, if it can cross the line. One wrecked in its own move may cross it first."""
    car = car_named(state, name, "FD8")
    turn = state.race.turn
    require(state.race.round, "FD8", "not_started")
    if not (turn and turn.car == car.name and turn.gear) or (finishing and has_halted(car)):
        require_status(car, "FD8", "racing", "pit")
    require_status(car, "FD8", "racing", "pit", "wrecked")
    return car


def cross_line(referee: Ref, action: actions.CrossLine) -> None:
    car = _at_the_line(referee.state, action.car, finishing=False)
    require(car.crossed_in != referee.state.race.round, "FD8", "has_crossed", car=car.name)
    if car.lap < referee.state.rules.laps:
        referee.record(race.LapBegan(car.name, car.lap + 1, car.unused_tyres, rule="FD8"))
    else:
        finish(referee, actions.Finish(car.name))


def finish(referee: Ref, action: actions.Finish) -> None:
    car = _at_the_line(referee.state, action.car, finishing=True)
    place = 1 + sum(other.status == "finished" for other in referee.state.race.cars.values())
    referee.record(race.CarFinished(car.name, place, rule="FD23"))


def retire(referee: Ref, action: actions.Retire) -> None:
    car = car_named(referee.state, action.car, "FD19")
    require_human(car)
    require_status(car, "FD19", "racing", "pit", "wrecked")
    referee.record(race.CarRetired(car.name, rule="FD19"))


def end_race(referee: Ref, action: actions.EndRace) -> None:
    """Ends the race, and gives the cars that did not finish their places.

    The action lists those cars, furthest first, as far as their order matters.
    """
    require_start(referee.state)
    if referee.given(actions.RaceReported):
        return
    cars = referee.state.race.cars
    require(referee.state.race.round, "FD8", "not_started")
    require_distinct(action.cars, "FD23")
    for name in action.cars:
        require_status(
            car_named(referee.state, name, "FD23"), "FD23", "racing", "pit", "wrecked", "retired"
        )
    home = sorted((car for car in cars.values() if car.place), key=lambda car: car.place or 0)
    rest = [car for car in cars.values() if not car.place and car.name not in action.cars]
    clear = len(rest) < 2 or all(car.npc for car in rest)
    require(clear, "FD23", "order_needed", cars=[*action.cars, *(car.name for car in rest)])
    in_order = enumerate([*home, *(cars[name] for name in action.cars), *rest], 1)
    placings = [
        Placing(car.name, n, car.status == "finished") for n, car in in_order if not car.npc
    ]
    classify(referee, placings, len(cars))
