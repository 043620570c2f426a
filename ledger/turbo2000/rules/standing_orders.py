"""T46: a team that is away races on."""

from collections import Counter

from events.turbo2000.orders import EntryOrder, StandingOrder
from events.turbo2000.race import EntryRepeated
from events.turbo2000.teams import StandingOrderSet
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import Line, Referee
from ledger.turbo2000.rules.refit import fitted_entry, fitted_parts
from projections.turbo2000.state import Driver, State, Team


def would_race_on(state: State, team: Team) -> bool:
    """Says whether a team's standing order would enter its cars, if it sent no sheet."""
    in_time = team.repeats < state.rules.standing_order_rounds
    return team.standing_order and in_time and bool(team.latest_entries)


def entered_again(state: State, team: Team) -> list[EntryOrder]:
    """Returns a team's latest entries, fitted by T45 to what it has.

    An entry that is void stays as it was, so that T8 says what it lacks.
    """
    entries = team.latest_entries
    drivers = [_still_signed(state, team, entry.driver) for entry in entries]
    wishes = [
        (entry.chassis, entry.engine, entry.tyres) if driver else ()
        for entry, driver in zip(entries, drivers, strict=True)
    ]
    orders = []
    for entry, driver, parts in zip(
        entries, drivers, fitted_parts(wishes, Counter(team.stock)), strict=True
    ):
        parts_named = (entry.chassis, entry.engine, entry.tyres)
        order = EntryOrder(
            *parts_named, entry.driver, entry.boost, entry.daring, entry.points, team=team.name
        )
        if driver and parts:
            order = fitted_entry(state, order, parts, driver.rating, entry)
        orders.append(order)
    return orders


def _still_signed(state: State, team: Team, name: str) -> Driver | None:
    """Returns that driver, or None if he does not drive for the team this year."""
    driver = state.drivers.get(name)
    return driver if driver and driver.team_in(state.year) == team.name else None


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
