"""Rounds and turns. Only the players see who leads, so cars may move in any order."""

from events.errors import IllegalActionError
from events.formula_de import actions, race
from ledger.formula_de.rules.weather import check_weather
from ledger.tabletop.rules import Referee, require
from projections.formula_de.state.model import Car, State, Turn

Ref = Referee[State]


def require_start(state: State) -> None:
    require(state.playing, "FD7", "no_race")
    require(state.race.rain, "FD8", "weather_first")


def current_turn(state: State, rule: str) -> tuple[Turn, Car]:
    require_start(state)
    if state.race.turn is None:
        raise IllegalActionError(rule, "no_turn")
    return state.race.turn, state.race.cars[state.race.turn.car]


def car_named(state: State, name: str, rule: str) -> Car:
    """Returns the car of that name or, without a name, the one whose turn it is."""
    require_start(state)
    require(not name or name in state.race.cars, rule, "not_in_race", car=name)
    return state.race.cars[name] if name else current_turn(state, rule)[1]


def require_status(car: Car, rule: str, *allowed: str) -> None:
    require(car.status in allowed, rule, f"is.{car.status}", car=car.name)


def require_human(car: Car) -> None:
    require(not car.npc, "FD21", "is.npc", car=car.name)


def begin_turn(referee: Ref, car: Car, move: race.Move) -> None:
    """Begins a car's turn. Once all have moved, that starts a round, unless the weather is due."""
    on_track = referee.state.race
    _bank_repair_points(referee)
    if not on_track.to_move:
        require(not on_track.track.weather_due, "FD9", "weather_due")
        referee.record(race.RoundBegan(on_track.round + 1, rule="FD8"))
    waiting = [other.name for other in on_track.to_move]
    reason, rule = ("has_moved", "FD8") if car.moved else ("wrecked_this_round", "FD19")
    require(car.name in waiting, rule, reason, car=car.name, waiting=waiting)
    referee.record(race.TurnBegan(car.name, move, rule="FD8"))


def end_round(referee: Ref, _: actions.EndRound) -> None:
    require_start(referee.state)
    on_track = referee.state.race
    require(not on_track.to_move, "FD9", "round_open", waiting=[c.name for c in on_track.to_move])
    require(on_track.running, "FD23", "all_home")
    _bank_repair_points(referee)
    if on_track.track.weather_due:
        check_weather(referee)
    referee.record(race.RoundBegan(on_track.round + 1, rule="FD8"))


def _bank_repair_points(referee: Ref) -> None:
    """Lets a car that stays in its pit keep a few of the points that it has not spent (FD17)."""
    state = referee.state
    turn = referee.state.race.turn
    if turn and (car := state.race.cars[turn.car]).status == "pit":
        points = car.banked + turn.points
        banked = min(points, state.rules.most_banked)
        if turn.points or banked != car.banked:
            referee.record(race.PointsBanked(car.name, banked, points - banked, rule="FD17"))
