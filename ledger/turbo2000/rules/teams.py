"""T6: joining the game, and leaving it."""

import re
from collections.abc import Collection

from events.names import name_key
from events.turbo2000.deals import DealLapsed
from events.turbo2000.drivers import BidLapsed, ContractEnded
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.orders import SheetReceived
from events.turbo2000.remarks import Arguments, LineRejected
from events.turbo2000.teams import TeamJoined, TeamWithdrew
from events.turbo2000.terms import Part
from events.turbo2000.workshop import PartsGranted, PartsTaken
from ledger.core.steps import Step
from ledger.turbo2000.rules.referee import BANK, Grounds, Referee
from projections.turbo2000.state import Team

KIT_MAKER = "Turbo"
RESERVED_NAMES = {"turbo", "alle", "all"}
TEAM_NAME = re.compile(r"[^\W_]+(?:-+[^\W_]+)*")


@Step
def admit_new_teams(referee: Referee) -> None:
    for index, sheet in referee.in_play.given(SheetReceived):
        if referee.team_named(sheet.team):
            continue
        if reason := _objection(referee, sheet):
            args: Arguments = {"name": sheet.team, "limit": referee.rules.team_name_length}
            referee.record(LineRejected(sheet.team, 0, reason, args, rule="T6", cause=index))
        else:
            _equip(
                referee, sheet.team, referee.record(TeamJoined(sheet.team, rule="T6", cause=index))
            )


def objection_to_name(name: str, makers: Collection[str], rules: HouseRules) -> str | None:
    """T6: returns why a new team cannot have that name, or None if it can.

    `makers` has the keys of the names in use.
    """
    if name_key(name) in RESERVED_NAMES or name_key(name) in makers:
        return "name_taken"
    if not TEAM_NAME.fullmatch(name) or len(name) > rules.team_name_length:
        return "bad_team_name"
    return None


def _objection(referee: Referee, sheet: SheetReceived) -> str | None:
    if reason := objection_to_name(sheet.team, referee.state.makers, referee.rules):
        return reason
    if not (sheet.order_sheet and sheet.signed):
        return "unsigned_first_sheet"
    return None


def _equip(referee: Referee, team: str, joined: int) -> None:
    rules = referee.rules
    referee.credit(team, BANK, rules.starting_cash, "opening_cash", Grounds("T6", joined))
    for quantity, part in (
        (rules.starting_chassis, Part(KIT_MAKER, "W", rules.starting_chassis_rating)),
        (rules.starting_engines, Part(KIT_MAKER, "M", rules.starting_engine_rating)),
        (rules.starting_tyres, Part(KIT_MAKER, "R", rules.starting_tyres_rating)),
    ):
        if quantity:
            referee.record(
                PartsGranted(team, str(part), quantity, "starting_kit", rule="T6", cause=joined)
            )


def withdraw(referee: Referee, team: Team, cause: int) -> None:
    name = team.name
    for part, quantity in list(team.stock.items()):
        referee.record(PartsTaken(name, part, quantity, "withdrawal", rule="T6", cause=cause))
    for driver in referee.state.drivers.values():
        for year, contract in list(driver.contracts.items()):
            if contract.team == name:
                terms = (driver.name, name, year, contract.salary)
                referee.record(ContractEnded(*terms, "withdrawal", rule="T6", cause=cause))
        if (bid := driver.published_bid) and bid.team == name:
            referee.record(
                BidLapsed(driver.name, name, bid.year, bid.salary, rule="T6", cause=cause)
            )
    for poster in referee.state.teams.values():
        for deal in poster.deals:
            if name in (deal.team, deal.to):
                referee.record(DealLapsed(deal.team, deal.number, rule="T6", cause=cause))
    # The bank takes the account over, so that no money vanishes with the team.
    settle = referee.charge if team.cash > 0 else referee.credit
    settle(name, BANK, abs(team.cash), "account_closed", Grounds("T6", cause))
    referee.record(TeamWithdrew(name, rule="T6", cause=cause))
