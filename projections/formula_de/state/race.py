"""Records what happens on the track."""

from msgspec import msgpack

from events.errors import IntegrityError
from events.formula_de import race
from events.tabletop import MatchOpened
from projections.core.recorders import ByEvent
from projections.formula_de.state.model import Car, Race, State, Track, Turn

records = ByEvent()


def _turn(state: State) -> Turn:
    """Returns the turn that is being made. If there is none, the log is faulty."""
    if state.race.turn is None:
        raise IntegrityError("it is nobody's turn")
    return state.race.turn


def _tracks(state: State, car: str) -> list[Track]:
    """Returns the copies of the track on which to record a change to this car.

    During another car's turn, that includes the copy that `redo` goes back to. So the change stays,
    even if that turn is taken back.
    """
    turn = state.race.turn
    if turn and turn.car != car:
        return [state.race.track, turn.before]
    return [state.race.track]


@records
def _match_opened(state: State, _: MatchOpened) -> None:
    state.race = Race()


@records
def _car_lined_up(state: State, event: race.CarLinedUp) -> None:
    state.race.cars[event.car] = Car(
        event.car, event.reason, built=dict(event.wear), wear=dict(event.wear), deals=event.deals
    )


@records
def _car_built(state: State, event: race.CarBuilt) -> None:
    car = state.race.cars[event.car]
    car.built = dict(event.wear)
    car.wear = dict(event.wear)


@records
def _tyres_chosen(state: State, event: race.TyresChosen) -> None:
    state.race.cars[event.car].tyres = event.sort


@records
def _bands_set(state: State, event: race.BandsSet) -> None:
    state.race.rain = event.rain
    state.race.sun = event.sun


@records
def _weather_checked(state: State, event: race.WeatherChecked) -> None:
    state.race.sky = event.sky
    state.race.wet = event.wet
    state.race.locked = event.locked
    state.race.track.weather_due = []


@records
def _weather_due(state: State, event: race.WeatherDue) -> None:
    state.race.track.weather_due.append(event.car)


@records
def _round_began(state: State, event: race.RoundBegan) -> None:
    state.race.round = event.number
    state.race.turn = None
    for car in state.race.cars.values():
        car.moved = False


@records
def _turn_began(state: State, event: race.TurnBegan) -> None:
    # Encoding and decoding copies the track, and is many times faster than deepcopy.
    before = msgpack.decode(msgpack.encode(state.race.track), type=Track)
    state.race.turn = Turn(event.car, event.move, before)
    state.race.cars[event.car].moved = True


@records
def _turn_taken_back(state: State, _: race.TurnTakenBack) -> None:
    state.race.track = _turn(state).before
    state.race.turn = None


@records
def _start_checked(state: State, event: race.StartChecked) -> None:
    car = state.race.cars[event.car]
    turn = _turn(state)
    car.started = True
    turn.start_roll = event.roll
    turn.spaces = event.spaces
    car.gear = 1 if event.start == "flying" else 0
    turn.gear = car.gear


@records
def _wear_paid(state: State, event: race.WearPaid) -> None:
    state.race.cars[event.car].wear[event.part] = event.left


@records
def _gear_rolled(state: State, event: race.GearRolled) -> None:
    turn = _turn(state)
    car = state.race.cars[event.car]
    if not car.in_pit_lane:
        car.unused_tyres = False
    car.gear = event.gear
    state.race.track.last_gear = event.gear
    turn.gear = event.gear
    turn.rolled = True
    turn.gear_rolled = event.gear
    turn.face = event.roll
    turn.spaces = event.roll


@records
def _npc_moved(state: State, event: race.NpcMoved) -> None:
    state.race.cars[event.car].gear = event.gear
    _turn(state).spaces = event.spaces


@records
def _move_extended(state: State, event: race.MoveExtended) -> None:
    _turn(state).spaces = event.spaces
    _turn(state).extras.append((event.by, event.other))


@records
def _move_shortened(state: State, event: race.MoveShortened) -> None:
    _turn(state).spaces = event.spaces


@records
def _car_spun(state: State, event: race.CarSpun) -> None:
    state.race.cars[event.car].gear = 0


@records
def _check_rolled(state: State, event: race.CheckRolled) -> None:
    state.race.cars[event.car].wear[event.part] = event.left
    _turn(state).checks.append(event)


@records
def _check_withdrawn(state: State, event: race.CheckWithdrawn) -> None:
    state.race.cars[event.car].wear[event.part] = event.left
    del _turn(state).checks[event.index]


@records
def _car_eliminated(state: State, event: race.CarEliminated) -> None:
    car = state.race.cars[event.car]
    car.status = "wrecked"
    car.missing = event.missing
    car.debt = event.debt
    car.wrecked_in = state.race.round
    car.halted = event.by in ("stops", "blocked")


@records
def _debt_changed(state: State, event: race.DebtChanged) -> None:
    car = state.race.cars[event.car]
    car.missing = event.missing
    car.debt = event.debt
    car.halted = event.halted


@records
def _car_reprieved(state: State, event: race.CarReprieved) -> None:
    """Puts a wrecked car back into the race, with no repairs owed."""
    car = state.race.cars[event.car]
    car.status = "racing"
    car.missing = 0
    car.debt = 0


@records
def _wreck_worked_on(state: State, event: race.WreckWorkedOn) -> None:
    state.race.cars[event.car].debt = event.debt
    _turn(state).rolled = True
    _turn(state).face = event.roll
    if event.gear:
        state.race.track.last_gear = event.gear


@records
def _car_recovered(state: State, event: race.CarRecovered) -> None:
    car = state.race.cars[event.car]
    car.status = "racing"
    car.wear = dict(event.wear)
    car.gear = 0
    car.missing = 0
    car.halted = False


@records
def _lane_changed(state: State, event: race.LaneChanged) -> None:
    for track in _tracks(state, event.car):
        track.cars[event.car].in_pit_lane = event.in_pit_lane


@records
def _pit_reached(state: State, event: race.PitReached) -> None:
    car = state.race.cars[event.car]
    car.status = "pit"
    car.in_pit_lane = True
    car.banked = event.banked
    _turn(state).face = event.points
    _turn(state).points = event.points


@records
def _pit_rolled(state: State, event: race.PitRolled) -> None:
    state.race.cars[event.car].banked = event.banked
    _turn(state).points = event.points
    _turn(state).rolled = True
    if event.gear:
        state.race.track.last_gear = event.gear


@records
def _repair_bought(state: State, event: race.RepairBought) -> None:
    car = state.race.cars[event.car]
    car.wear[event.part] = event.left
    car.banked = event.banked
    _turn(state).points = event.points
    if event.sort:
        car.tyres = event.sort
        car.fresh_tyres = True
        car.unused_tyres = True


@records
def _points_banked(state: State, event: race.PointsBanked) -> None:
    state.race.cars[event.car].banked = event.banked
    _turn(state).points = 0


@records
def _pit_left(state: State, event: race.PitLeft) -> None:
    car = state.race.cars[event.car]
    turn = _turn(state)
    car.status = "racing"
    car.gear = event.gear
    car.banked = 0
    turn.points = 0
    turn.spaces = event.spaces
    turn.gear = event.gear
    turn.left_pit = True


@records
def _lap_began(state: State, event: race.LapBegan) -> None:
    for track in _tracks(state, event.car):
        car = track.cars[event.car]
        car.lap = event.lap
        car.fresh_tyres = event.fresh_tyres
        car.unused_tyres = False
        car.crossed_in = state.race.round


@records
def _car_finished(state: State, event: race.CarFinished) -> None:
    for track in _tracks(state, event.car):
        track.cars[event.car].status = "finished"
        track.cars[event.car].place = event.place
        track.weather_due = [name for name in track.weather_due if name != event.car]


@records
def _car_retired(state: State, event: race.CarRetired) -> None:
    for track in _tracks(state, event.car):
        track.cars[event.car].status = "retired"
