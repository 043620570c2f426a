"""FD20: rerolls and redos."""

from collections.abc import Iterator

from events.formula_de import actions, race
from ledger.formula_de.rules.damage import roll_check
from ledger.formula_de.rules.experience import spend
from ledger.formula_de.rules.gears import take_turn
from ledger.formula_de.rules.pits import repair
from ledger.formula_de.rules.turns import (
    Ref,
    car_named,
    current_turn,
    require_human,
    require_status,
)
from ledger.tabletop.rules import SecondChance, require
from projections.formula_de.state.model import Car, State, Turn


def _rolls_of(turn: Turn, name: str) -> list[actions.RollSort]:
    """Returns the sorts of roll that a car has made in this turn, in their order."""
    rolls: list[actions.RollSort] = []
    if turn.car == name:
        if turn.start_roll is not None:
            rolls.append("start")
        if turn.rolled:
            rolls.append("gear" if turn.move == "gear" else "repair")
    return [*rolls, *(check.check for check in turn.checks if check.car == name)]


def _check_to_roll_again(turn: Turn, name: str, roll: str) -> int | None:
    """Returns the index of a car's check of this sort: its last failed one, or else its last."""
    indices = [n for n, check in enumerate(turn.checks) if (check.car, check.check) == (name, roll)]
    return max(indices, key=lambda n: (turn.checks[n].damaged, n), default=None)


def rerolls_on_offer(state: State) -> Iterator[SecondChance]:
    """Yields each die of the current turn, with the action that rolls it again."""
    turn = state.race.turn
    if not state.playing or turn is None:
        return
    for name in state.race.cars:
        for roll in dict.fromkeys(_rolls_of(turn, name)):
            index = _check_to_roll_again(turn, name, roll)
            if index is not None:
                face = turn.checks[index].roll
            elif roll == "start" and turn.start_roll:
                face = turn.start_roll
            else:
                face = turn.face
            action = actions.Reroll(car=name, roll=roll)
            price = {"who": name, "xp": state.rules.reroll_xp}
            implied = ("car",) if name == turn.car else ()
            yield SecondChance(f"{roll}/{name}", face, roll, name, action, price, implied)


def _take_back(referee: Ref, car: Car) -> None:
    last = max(other.place or 0 for other in referee.state.race.cars.values())
    require(car.place in (None, last), "FD20", "is.finished", car=car.name)
    referee.record(race.TurnTakenBack(car.name, rule="FD20"))


def reroll(referee: Ref, action: actions.Reroll) -> None:
    """Rolls a die again for XP. A new start, gear or repair roll undoes what came of the old."""
    state = referee.state
    turn, _ = current_turn(state, "FD20")
    car = car_named(state, action.car, "FD20")
    require_human(car)
    rolls = _rolls_of(turn, car.name)
    require(
        rolls and action.roll in (None, *rolls), "FD20", "no_such_roll", car=car.name, rolls=rolls
    )
    spend(referee, car.name, state.rules.reroll_xp, "reroll", "FD20")
    failed = [check.check for check in turn.checks if check.car == car.name and check.damaged]
    moves = [roll for roll in rolls if roll in ("start", "gear", "repair")]
    roll = action.roll or (failed or moves or rolls)[-1]
    index = _check_to_roll_again(turn, car.name, roll)
    if index is not None:
        require_status(car, "FD20", "racing", "wrecked", "pit")
        old = turn.checks[index]
        given_back = 1 if old.damaged else 0
        left = min(car.built[old.part], car.wear[old.part] + given_back)
        referee.record(race.CheckWithdrawn(car.name, old.check, index, old.part, left, rule="FD20"))
        roll_check(referee, car, old.check, old.limit, old.other)
        return
    _take_back(referee, car)
    car = state.race.cars[car.name]
    if roll == "repair":
        repair(referee, car)
    else:
        take_turn(referee, car, turn.gear_rolled or 1, turn.start_roll if roll == "gear" else None)


def redo(referee: Ref, _: actions.Redo) -> None:
    _turn, car = current_turn(referee.state, "FD20")
    require_human(car)
    spend(referee, car.name, referee.state.rules.redo_xp, "redo", "FD20")
    _take_back(referee, car)
