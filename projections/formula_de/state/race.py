"""Records what happens on the track."""

from msgspec import msgpack

from events.errors import IntegrityError
from events.formula_de import race
from events.tabletop import MatchOpened
from projections.core.recorders import ByEvent
from projections.formula_de.state.model import Car, Race, State, Track, Turn

RECORDERS = records = ByEvent()


def _turn(state: State) -> Turn:
    if state.race.turn is None:
        raise IntegrityError("it is nobody's turn")
    return state.race.turn


def _tracks(state: State, car: str) -> list[Track]:
    """What is said of a car during another's turn stands, even if that turn is taken back."""
    turn = state.race.turn
    return [state.race.track, *([turn.before] if turn and turn.car != car else [])]


@records
def _opened(state: State, _: MatchOpened) -> None:
    state.race = Race()


@records
def _lined_up(state: State, event: race.CarLinedUp) -> None:
    state.race.cars[event.car] = Car(
        event.car, event.reason, dict(event.wear), dict(event.wear), event.deals
    )


@records
def _built(state: State, event: race.CarBuilt) -> None:
    car = state.race.cars[event.car]
    car.built, car.wear = dict(event.wear), dict(event.wear)


@records
def _tyres(state: State, event: race.TyresChosen) -> None:
    state.race.cars[event.car].tyres = event.sort


@records
def _bands(state: State, event: race.BandsSet) -> None:
    state.race.rain, state.race.sun = event.rain, event.sun


@records
def _weather(state: State, event: race.WeatherChecked) -> None:
    state.race.sky, state.race.wet, state.race.locked = event.sky, event.wet, event.locked
    state.race.track.weather_due = []


@records
def _weather_due(state: State, event: race.WeatherDue) -> None:
    state.race.track.weather_due.append(event.car)


@records
def _round_began(state: State, event: race.RoundBegan) -> None:
    state.race.round, state.race.turn = event.number, None
    for car in state.race.cars.values():
        car.moved = False


@records
def _turn_began(state: State, event: race.TurnBegan) -> None:
    # Many times as quick as deepcopy.
    before = msgpack.decode(msgpack.encode(state.race.track), type=Track)
    state.race.turn = Turn(event.car, event.move, before)
    state.race.cars[event.car].moved = True


@records
def _taken_back(state: State, _: race.TurnTakenBack) -> None:
    state.race.track, state.race.turn = _turn(state).before, None


@records
def _start(state: State, event: race.StartChecked) -> None:
    car, turn = state.race.cars[event.car], _turn(state)
    car.started, turn.start_roll, turn.spaces = True, event.roll, event.spaces
    car.gear = turn.gear = int(event.start == "flying")


@records
def _paid(state: State, event: race.WearPaid) -> None:
    state.race.cars[event.car].wear[event.part] = event.left


@records
def _gear_rolled(state: State, event: race.GearRolled) -> None:
    turn, car = _turn(state), state.race.cars[event.car]
    car.unused_tyres &= car.in_pit_lane
    car.gear = state.race.track.last_gear = turn.gear = event.gear
    turn.rolled, turn.gear_rolled, turn.spaces = True, event.gear, event.roll


@records
def _npc_moved(state: State, event: race.NpcMoved) -> None:
    state.race.cars[event.car].gear, _turn(state).spaces = event.gear, event.spaces


@records
def _extended(state: State, event: race.MoveExtended) -> None:
    _turn(state).spaces = event.spaces
    _turn(state).extras.append((event.by, event.other))


@records
def _shortened(state: State, event: race.MoveShortened) -> None:
    _turn(state).spaces = event.spaces


@records
def _spun(state: State, event: race.CarSpun) -> None:
    state.race.cars[event.car].gear = 0


@records
def _checked(state: State, event: race.CheckRolled) -> None:
    state.race.cars[event.car].wear[event.part] = event.left
    _turn(state).checks.append(event)


@records
def _withdrawn(state: State, event: race.CheckWithdrawn) -> None:
    state.race.cars[event.car].wear[event.part] = event.left
    del _turn(state).checks[event.index]


@records
def _eliminated(state: State, event: race.CarEliminated) -> None:
    car = state.race.cars[event.car]
    car.status, car.missing, car.debt = "wrecked", event.missing, event.debt
    car.wrecked_in, car.halted = state.race.round, event.by in ("stops", "blocked")


@records
def _debt(state: State, event: race.DebtChanged) -> None:
    car = state.race.cars[event.car]
    car.missing, car.debt, car.halted = event.missing, event.debt, event.halted


@records
def _reprieved(state: State, event: race.CarReprieved) -> None:
    car = state.race.cars[event.car]
    car.status, car.missing, car.debt = "racing", 0, 0


@records
def _worked_on(state: State, event: race.WreckWorkedOn) -> None:
    state.race.cars[event.car].debt, _turn(state).rolled = event.debt, True
    state.race.track.last_gear = event.gear or state.race.track.last_gear


@records
def _recovered(state: State, event: race.CarRecovered) -> None:
    car = state.race.cars[event.car]
    car.status, car.wear, car.gear = "racing", dict(event.wear), 0
    car.missing, car.halted = 0, False


@records
def _lane(state: State, event: race.LaneChanged) -> None:
    for car in (track.cars[event.car] for track in _tracks(state, event.car)):
        car.in_pit_lane = event.in_pit_lane


@records
def _pit_reached(state: State, event: race.PitReached) -> None:
    car = state.race.cars[event.car]
    car.status, car.in_pit_lane, car.banked = "pit", True, event.banked
    _turn(state).points = event.points


@records
def _pit_rolled(state: State, event: race.PitRolled) -> None:
    state.race.cars[event.car].banked = event.banked
    _turn(state).points, _turn(state).rolled = event.points, True
    state.race.track.last_gear = event.gear or state.race.track.last_gear


@records
def _bought(state: State, event: race.RepairBought) -> None:
    car = state.race.cars[event.car]
    car.wear[event.part], car.banked, _turn(state).points = event.left, event.banked, event.points
    if event.sort:
        car.tyres, car.fresh_tyres, car.unused_tyres = event.sort, True, True


@records
def _banked(state: State, event: race.PointsBanked) -> None:
    state.race.cars[event.car].banked, _turn(state).points = event.banked, 0


@records
def _pit_left(state: State, event: race.PitLeft) -> None:
    car, turn = state.race.cars[event.car], _turn(state)
    car.status, car.gear, car.banked = "racing", event.gear, 0
    turn.points, turn.spaces, turn.gear, turn.left_pit = 0, event.spaces, event.gear, True


@records
def _lap(state: State, event: race.LapBegan) -> None:
    for car in (track.cars[event.car] for track in _tracks(state, event.car)):
        car.lap, car.fresh_tyres, car.unused_tyres = event.lap, event.fresh_tyres, False
        car.crossed_in = state.race.round


@records
def _finished(state: State, event: race.CarFinished) -> None:
    for track in _tracks(state, event.car):
        track.cars[event.car].status, track.cars[event.car].place = "finished", event.place
        track.weather_due = [name for name in track.weather_due if name != event.car]


@records
def _retired(state: State, event: race.CarRetired) -> None:
    for track in _tracks(state, event.car):
        track.cars[event.car].status = "retired"
