"""T41: the game master's sheet, and T7: the announcement of the next race."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from events.common import RoundAnnounced
from events.names import name_key
from events.turbo2000 import master
from events.turbo2000.drivers import DriverArrived
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.race import RaceAnnounced
from events.turbo2000.teams import ConditionsSet, CreditLimitSet, RulesSet, TeamHandedOver
from events.turbo2000.terms import Race, Round
from ledger.core.steps import Step
from ledger.turbo2000.rules import corrections
from ledger.turbo2000.rules.drivers import dismiss
from ledger.turbo2000.rules.referee import BANK, Grounds, Referee
from ledger.turbo2000.rules.teams import withdraw
from projections.turbo2000.state import Team

Act = TypeVar("Act", bound=master.TeamAct)


@Step
def act_before_race(referee: Referee) -> None:
    """Applies new credit limits and handovers, which hold from the round's start."""
    for index, grant, team in _acts(referee, master.CreditGrant):
        referee.record(CreditLimitSet(team.name, grant.limit, rule="T24", cause=index))
    for index, _, team in _acts(referee, master.Handover):
        referee.record(TeamHandedOver(team.name, rule="T6", cause=index))


@Step
def act_after_interest(referee: Referee) -> None:
    for index, conditions, team in _acts(referee, master.Conditions):
        referee.record(ConditionsSet(team.name, conditions.text, rule="T41", cause=index))
    for index, money, team in _acts(referee, master.MoneyCorrection):
        book = referee.credit if money.amount > 0 else referee.charge
        book(team.name, BANK, abs(money.amount), "correction", Grounds("T41", index))
    for index, parts, team in _acts(referee, master.PartsCorrection):
        corrections.correct_parts(referee, index, parts, team)
    for index, development, team in _acts(referee, master.DevelopmentCorrection):
        corrections.correct_development(referee, index, development, team)
    for index, dissolution in referee.in_play.given(master.ContractDissolved):
        corrections.dissolve_contract(referee, index, dissolution)
    for index, _, team in _acts(referee, master.Withdrawal):
        withdraw(referee, team, index)
    for index, removal in referee.in_play.given(master.DriverRemoval):
        _remove_driver(referee, index, removal)
    for index, addition in referee.in_play.given(master.DriverAddition):
        if name_key(addition.driver) in referee.state.driver_names:
            referee.refuse(index, addition, "T40", "driver_name_taken", name=addition.driver)
        else:
            referee.record(DriverArrived(addition.driver, addition.rating, rule="T40", cause=index))
    for index, contract in referee.in_play.given(master.ContractImposed):
        corrections.impose_contract(referee, index, contract)
    for index, points in referee.in_play.given(master.PointsCorrection):
        corrections.correct_points(referee, index, points)
    for index, rating in referee.in_play.given(master.RatingCorrection):
        corrections.correct_rating(referee, index, rating)


def _acts(referee: Referee, sort: type[Act]) -> Iterator[tuple[int, Act, Team]]:
    for index, act in referee.in_play.given(sort):
        if team := referee.team_named(act.team):
            yield index, act, team
        else:
            referee.refuse(index, act, "T41", "unknown_team", name=act.team)


def _remove_driver(referee: Referee, index: int, act: master.DriverRemoval) -> None:
    """T40: only a driver without a contract can be removed."""
    if not (driver := corrections.driver_named(referee, index, act, act.driver, "T40")):
        return
    # A contract that ends with this round no longer holds him.
    for year, contract in driver.contracts.items():
        if year >= referee.next_round.year:
            referee.refuse(
                index,
                act,
                "T40",
                "driver_signed",
                driver=driver.name,
                team=contract.team,
                year=year,
            )
            return
    dismiss(referee, driver, "removed", "T40", index)


@Step
def change_rules(referee: Referee) -> None:
    """Records new house rules. They hold from the next round, so `referee.rules` stays as it is."""
    for index, change in referee.in_play.given(master.RulesChange):
        rules = replace(referee.state.rules, **change.changes)
        if clash := clashing_rules(rules, referee.state.calendar):
            referee.refuse(index, change, "T41", "rules_clash", low=clash[0], high=clash[1])
        else:
            referee.record(RulesSet(rules, tuple(change.changes), rule="T41", cause=index))


def clashing_rules(rules: HouseRules, calendar: tuple[Race, ...]) -> tuple[str, str] | None:
    """Returns two settings of which the first is too high for the second, if there are any."""
    if rules.first_digit >= rules.digit_limit:
        return "first_digit", "digit_limit"
    if rules.new_driver_min_rating > rules.new_driver_max_rating:
        return "new_driver_min_rating", "new_driver_max_rating"
    if any(race.sections > rules.max_sections for race in calendar):
        return "race.sections", "max_sections"
    return None


def scheduled_race(calendar: tuple[Race, ...], coming: Round) -> Race:
    return calendar[(coming.race - 1) % len(calendar)]


@Step
def announce_next_round(referee: Referee) -> None:
    given = referee.in_play.given
    coming = referee.next_round
    race = scheduled_race(referee.state.calendar, coming)
    cause = None
    for index, chosen in given(master.RaceChosen):
        if chosen.race.sections > (most := referee.state.rules.max_sections):
            referee.refuse(index, chosen, "T7", "too_many_sections", limit=most)
        else:
            race = chosen.race
            cause = index
    referee.record(RaceAnnounced(str(coming), race, rule="T7", cause=cause))
    deadline = next((order.deadline for _, order in given(master.DeadlineSet)), "")
    source = next((order.source for _, order in given(master.BeaconSourceNamed)), "")
    referee.record(RoundAnnounced(str(coming), deadline, source, rule="T1"))
