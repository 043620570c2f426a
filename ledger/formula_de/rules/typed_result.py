"""FD23: a whole race that is typed as one line."""

from events.formula_de import actions
from events.formula_de.terms import MAX_CARS, NPC, Placing
from ledger.formula_de.rules.grid import npcs_for
from ledger.formula_de.rules.season import take_report
from ledger.formula_de.rules.turns import Ref
from ledger.tabletop.rules import require, require_distinct
from projections.formula_de.state.model import State


def enter_result(referee: Ref, result: actions.EnterResult) -> None:
    """Scores a typed result like an imported one. After a correction, that one's report counts."""
    if referee.given(actions.RaceReported):
        return
    state = referee.state
    require(result.starters, "FD23", "no_driver_started")
    require_distinct(result.starters, "FD23")
    require_distinct(result.driver, "FD20")
    for name in result.driver:
        require(name in result.starters, "FD20", "not_in_race", car=name)
    drivers_out = [car for car in result.out if car != NPC]
    require(not result.tied or len(drivers_out) > 1, "FD23", "nobody_to_tie")
    report = report_of(state, result)
    require(len(report.placings) + report.npcs <= MAX_CARS, "FD7", "too_many_cars", limit=MAX_CARS)
    take_report(referee, report)


def report_of(state: State, result: actions.EnterResult) -> actions.RaceReported:
    """Returns a typed result as the report of the next race.

    An NPC is never eliminated (FD21). So those that fill the field and are not named come behind
    the finishers, and ahead of the cars that did not finish.
    """
    unnamed_npcs = len(npcs_for(state, len(result.cars) + len(result.out)))
    finishers = [*result.cars, *[NPC] * unnamed_npcs]
    cars = [*finishers, *result.out]
    placings = []
    for place, car in enumerate(cars, 1):
        if car == NPC:
            continue
        has_finished = place <= len(finishers)
        if result.tied and not has_finished:
            place = len(finishers) + 1
        placings.append(Placing(car, place, has_finished, result.xp_spent.get(car, 0)))
    return actions.RaceReported(*state.next_race, cars.count(NPC), tuple(placings), result.circuit)
