"""FD9 and FD10: the weather."""

from msgspec.structs import replace

from events.formula_de import actions, league, race
from events.formula_de.terms import Sky
from events.names import meant_by, plain_key
from ledger.formula_de.rules.dice import D20, is_top_roll
from ledger.tabletop.rules import Referee, require
from projections.formula_de.state.model import State


def _circuit_named(state: State, action: actions.RollWeather) -> str:
    """Returns the circuit that is meant. With bands it may be new, so only a whole name counts."""
    fitting = meant_by(typed := action.circuit, state.circuits)
    if action.rain or action.sun:
        fitting = [circuit for circuit in fitting if plain_key(circuit) == plain_key(typed)]
    return fitting[0] if len(fitting) == 1 else typed


def roll_first_weather(referee: Referee[State], action: actions.RollWeather) -> None:
    require(referee.state.playing, "FD7", "no_race")
    require(not referee.state.race.rain, "FD9", "weather_rolled")
    state = referee.state
    circuit = _circuit_named(referee.state, action)
    if not (action.rain or action.sun):
        known = list(state.circuits)
        require(circuit in state.circuits, "FD9", "no_bands", circuit=circuit, known=known)
        action = replace(action, rain=state.circuits[circuit].rain, sun=state.circuits[circuit].sun)
    require(action.rain and action.sun, "FD9", "bad_bands")
    rain, sun = ((band[0], band[-1]) for band in (action.rain, action.sun))
    apart = rain[1] < sun[0] or sun[1] < rain[0]
    on_the_die = all(1 <= low <= high <= 20 for low, high in (rain, sun))
    require(len(action.rain) <= 2 >= len(action.sun) and on_the_die and apart, "FD9", "bad_bands")
    if circuit:
        referee.record(league.CircuitListed(circuit, rain, sun, rule="FD9"))
        referee.record(league.RaceLocated(*state.next_race, circuit, rule="FD9"))
    referee.record(race.BandsSet(rain, sun, rule="FD9"))
    check_weather(referee)


def note_roll(referee: Referee[State], car: str, gear: int, roll: int) -> None:
    if is_top_roll(gear, roll) and not referee.state.race.locked:
        referee.record(race.WeatherDue(car, rule="FD9"))


def check_weather(referee: Referee[State]) -> None:
    now = referee.state.race
    roll = referee.roll(D20, "weather", "", "FD9")
    bands: dict[Sky, tuple[int, ...]] = {"rain": now.rain, "sun": now.sun}
    rolled = [sky for sky, (low, high) in bands.items() if low <= roll <= high]
    result: Sky = rolled[0] if rolled else "changeable"
    sky: Sky = result if now.sky in ("changeable", result) else "changeable"
    wet = now.wet if sky == "changeable" else sky == "rain"
    locked = now.sky == result != "changeable"
    referee.record(race.WeatherChecked(roll, result, sky, wet, locked, rule="FD10"))
