"""T46: a team that is away races on."""

from collections import Counter
from collections.abc import Sequence

from events.turbo2000.orders import EntryOrder, StandingOrder
from events.turbo2000.race import EntryAccepted, EntryRepeated
from events.turbo2000.teams import StandingOrderSet
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import Line, Referee
from ledger.turbo2000.rules.refit import fitted_entry, fitted_parts
from projections.turbo2000.state import State, Team


def would_race_on(state: State, team: Team) -> bool:
    """If it sent nothing for the open round."""
    in_time = team.repeats < state.rules.standing_order_rounds
    return team.standing_order and in_time and bool(team.latest_entries)


def entered_again(state: State, team: Team) -> list[EntryOrder]:
    """Its latest entries, by T45. One that is void stays as it was, and T8 says what it lacks."""
    written: Sequence[EntryAccepted] = team.latest_entries
    drivers = [state.drivers.get(entry.driver) for entry in written]
    drivers = [own if own and own.team_in(state.year) == team.name else None for own in drivers]
    wishes = [
        (e.chassis, e.engine, e.tyres) if own else ()
        for e, own in zip(written, drivers, strict=True)
    ]
    orders = []
    for entry, driver, parts in zip(
        written, drivers, fitted_parts(wishes, Counter(team.stock)), strict=True
    ):
        parts_named = (entry.chassis, entry.engine, entry.tyres)
        order = EntryOrder(
            *parts_named, entry.driver, entry.boost, entry.daring, entry.points, team=team.name
        )
        if driver and parts:
            order = fitted_entry(
                state, order, parts, driver.rating, entry.performance, entry.points
            )
        orders.append(order)
    return orders


@Step
def follow_standing_orders(referee: Referee) -> None:
    state = referee.state
    for line in referee.lines(StandingOrder):
        referee.record(
            StandingOrderSet(line.team.name, line.order.holds, rule="T46", cause=line.index)
        )
    for team in state.teams.values():
        if would_race_on(state, team) and team.name not in state.senders:
            running = team.repeats + 1
            for order in entered_again(state, team):
                repeated = EntryRepeated(
                    team.name, order.driver, team.entered_in, running, rule="T46"
                )
                referee.admit(Line(referee.record(repeated), team, order))
