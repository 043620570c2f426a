"""T41: the game master's last word on parts, points, ratings, development and contracts."""

from collections import Counter
from typing import TypeVar

from events.base import Event
from events.common import DieRolled
from events.turbo2000 import master
from events.turbo2000.drivers import BidLapsed, ContractAwarded, ContractEnded, DriverRated
from events.turbo2000.teams import PointsCorrected
from events.turbo2000.workshop import (
    DevelopmentAdvanced,
    DevelopmentCorrected,
    PartsGranted,
    PartsTaken,
    PartWorn,
)
from ledger.turbo2000.rules.drivers import change_rating
from ledger.turbo2000.rules.referee import D10, DriverDirectory, Referee
from ledger.turbo2000.rules.workshop import advanced
from projections.turbo2000.state import Driver, Team
from projections.turbo2000.state.model import Development

E = TypeVar("E", bound=Event)


def _so_far(referee: Referee, sort: type[E]) -> list[E]:
    return [event for event in referee.in_play.events if isinstance(event, sort)]


def driver_named(
    referee: Referee, index: int, act: master.MasterAct, typed: str, rule: str = "T41"
) -> Driver | None:
    """Returns the driver whom the game master names, or refuses his act and returns None."""
    matches = DriverDirectory(referee.state.drivers).matches(typed)
    if len(matches) == 1:
        return referee.state.drivers[matches[0]]
    reason = "ambiguous_driver" if matches else "unknown_driver"
    referee.refuse(index, act, rule, reason, name=typed, names=", ".join(matches))
    return None


def correct_parts(referee: Referee, index: int, act: master.PartsCorrection, team: Team) -> None:
    part = referee.part_named(act.part)
    quantity = abs(act.quantity)
    if act.quantity > 0:
        referee.record(
            PartsGranted(team.name, part, quantity, "correction", rule="T41", cause=index)
        )
        return
    copies = Counter({part: team.stock.get(part, 0)})
    if act.if_possible:
        # It names the part as it was listed, which the race may have worn since.
        worn = (e.worn for e in _so_far(referee, PartWorn) if (e.team, e.part) == (team.name, part))
        copies += Counter(filter(None, worn)) & Counter(team.stock)
    if (held := copies.total()) < quantity:
        referee.refuse(index, act, "T41", "too_few_parts", team=team.name, part=part, held=held)
    if held >= quantity or act.if_possible:
        for name, count in copies.items():
            if taken := min(count, quantity):
                quantity -= taken
                referee.record(
                    PartsTaken(team.name, name, taken, "correction", rule="T41", cause=index)
                )


def correct_development(
    referee: Referee, index: int, act: master.DevelopmentCorrection, team: Team
) -> None:
    """Sets a team's development. The rolls that it has paid for in this round still count."""
    now = Development(act.level, act.digits or str(referee.rules.first_digit) * D10)
    for step in _so_far(referee, DevelopmentAdvanced) if act.level else ():
        die = referee.in_play.events[step.cause or 0]
        if (step.team, step.kind) == (team.name, act.kind) and isinstance(die, DieRolled):
            now = advanced(now, die.face, referee.rules.digit_limit)
    facts = (team.name, act.kind, now.level, now.digits if now.level else "")
    referee.record(DevelopmentCorrected(*facts, rule="T41", cause=index))


def correct_rating(referee: Referee, index: int, act: master.RatingCorrection) -> None:
    """Sets a driver's rating. What this round has done to it still counts."""
    if driver := driver_named(referee, index, act, act.driver):
        gain_this_round = 0
        for rated in _so_far(referee, DriverRated):
            if rated.driver == driver.name and rated.reason != "correction":
                gain_this_round += rated.rating - rated.before
        # A rating of 0 makes him leave, whatever he has gained.
        rating = act.rating + gain_this_round if act.rating else 0
        change_rating(referee, driver, rating, "correction", index)


def correct_points(referee: Referee, index: int, act: master.PointsCorrection) -> None:
    state = referee.state
    name = referee.maker_named(act.name)
    team: str | None = name
    if act.championship != "eternal" and referee.year_ends:
        referee.refuse(index, act, "T41", "championships_closed", year=referee.round.year)
        return
    if act.championship == "F":
        if not (driver := driver_named(referee, index, act, act.name)):
            return
        name = driver.name
        team = driver.team_in(referee.round.year)
    elif name not in (state.eternal if act.championship == "eternal" else state.teams):
        referee.refuse(index, act, "T41", "unknown_team", name=act.name)
        return
    table = state.eternal if act.championship == "eternal" else state.points[act.championship]
    if (held := table.get(name, 0)) + act.points < 0:
        referee.refuse(index, act, "T41", "too_few_points", name=name, held=held)
    else:
        facts = (act.championship, name, team, act.points)
        referee.record(PointsCorrected(*facts, rule="T41", cause=index))


def dissolve_contract(referee: Referee, index: int, act: master.ContractDissolved) -> None:
    driver = driver_named(referee, index, act, act.driver)
    if driver and not _end_contract(referee, index, driver, act.contract_year):
        referee.refuse(index, act, "T41", "no_contract", driver=driver.name, year=act.contract_year)


def impose_contract(referee: Referee, index: int, act: master.ContractImposed) -> None:
    """Signs a driver, in place of any other contract or published bid for that year."""
    year = act.contract_year
    this_year = referee.round.year
    if not (team := referee.team_named(act.team)):
        referee.refuse(index, act, "T41", "unknown_team", name=act.team)
    elif year not in (this_year, this_year + 1):
        referee.refuse(index, act, "T41", "wrong_year", year=this_year, next_year=this_year + 1)
    elif driver := driver_named(referee, index, act, act.driver):
        _end_contract(referee, index, driver, year)
        if (bid := driver.published_bid) and bid.year == year:
            referee.record(
                BidLapsed(driver.name, bid.team, year, bid.salary, rule="T41", cause=index)
            )
        terms = (driver.name, team.name, year, act.salary)
        referee.record(ContractAwarded(*terms, rule="T41", cause=index))


def _end_contract(referee: Referee, index: int, driver: Driver, year: int) -> bool:
    if contract := driver.contracts.get(year):
        terms = (driver.name, contract.team, year, contract.salary)
        referee.record(ContractEnded(*terms, "dissolved", rule="T41", cause=index))
    return contract is not None
