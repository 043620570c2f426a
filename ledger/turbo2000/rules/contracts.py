"""T36 to T39: the auctions for drivers."""

from typing import NamedTuple

from events.turbo2000.drivers import (
    BidLost,
    BidPlaced,
    BidPublished,
    ContractAwarded,
    ContractEnded,
)
from events.turbo2000.orders import BidOrder
from ledger.core.steps import Step
from ledger.turbo2000.rules.entries import notice_wrong_rating
from ledger.turbo2000.rules.referee import Claim, Line, Referee
from projections.turbo2000.state import Contract, Driver


class _Bid(NamedTuple):
    driver: str
    team: str
    year: int
    salary: int
    event: int


@Step
def hold_auctions(referee: Referee) -> None:
    bids: dict[tuple[str, int], list[_Bid]] = {}
    for line in referee.lines(BidOrder):
        if driver := _driver_bid_for(referee, line):
            team = line.team.name
            year = line.order.year
            salary = line.order.salary
            placed = BidPlaced(driver.name, team, year, salary, rule="T36", cause=line.index)
            bid = _Bid(driver.name, team, year, salary, referee.record(placed))
            bids.setdefault((driver.name, year), []).append(bid)
    year = referee.round.year
    for driver in referee.state.drivers.values():
        if for_now := bids.get((driver.name, year)):
            winner = _highest(referee, driver, year, for_now, "T37")
            terms = (driver.name, winner.team, year, winner.salary)
            referee.record(ContractAwarded(*terms, rule="T37", cause=winner.event))
        for_next_year = bids.get((driver.name, year + 1), [])
        if for_next_year or driver.published_bid:
            _auction_next_year(referee, driver, for_next_year)


def _driver_bid_for(referee: Referee, line: Line[BidOrder]) -> Driver | None:
    """T36: returns the driver whom a valid bid is for, or rejects the bid and returns None."""
    order = line.order
    year = referee.round.year
    least = referee.rules.minimum_salary
    driver = referee.driver_for(line, order.driver, "T36")
    if driver is None:
        return None
    if order.year not in (year, year + 1):
        referee.reject(line, "T36", "wrong_year", year=year, next_year=year + 1)
    elif order.year == year and referee.year_ends:
        referee.reject(line, "T39", "year_is_over", year=year, next_year=year + 1)
    elif order.salary < least:
        referee.reject(line, "T36", "salary_too_low", limit=least)
    elif team := driver.team_in(order.year):
        referee.reject(line, "T36", "driver_signed", driver=driver.name, team=team, year=order.year)
    else:
        listed = referee.listed_ratings[driver.name]
        notice_wrong_rating(referee, line, driver.name, listed)
        return driver
    return None


def _highest(referee: Referee, driver: Driver, year: int, bids: list[_Bid], rule: str) -> _Bid:
    """Returns the winning bid, and records that the others have lost."""
    lot = f"lot/contract/{driver.name}/{year}"
    winner = next(
        referee.by_lot(bids, lot, rule, lambda bid: Claim(bid.salary, bid.team, bid.event))
    )
    losers = [bid for bid in bids if bid is not winner]
    _record_losses(referee, losers, winner, rule)
    return winner


def _record_losses(referee: Referee, bids: list[_Bid], winner: _Bid | Contract, rule: str) -> None:
    for bid in bids:
        terms = (bid.driver, bid.team, bid.year, bid.salary)
        referee.record(BidLost(*terms, winner.team, winner.salary, rule=rule, cause=bid.event))


def _auction_next_year(referee: Referee, driver: Driver, bids: list[_Bid]) -> None:
    """T38: signs the driver if nobody outbids the published bid, or publishes the best new one.

    T39: at the end of the year, the best bid signs him at once.
    """
    year = referee.round.year + 1
    published = driver.published_bid
    rule = "T39" if referee.year_ends else "T38"
    if published and all(bid.salary <= published.salary for bid in bids):
        _record_losses(referee, bids, published, rule)
        referee.record(
            ContractAwarded(driver.name, published.team, year, published.salary, rule=rule)
        )
        return
    winner = _highest(referee, driver, year, bids, rule)
    if published:
        outbid = _Bid(driver.name, published.team, year, published.salary, winner.event)
        _record_losses(referee, [outbid], winner, rule)
    outcome = ContractAwarded if referee.year_ends else BidPublished
    referee.record(
        outcome(driver.name, winner.team, year, winner.salary, rule=rule, cause=winner.event)
    )


@Step
def roll_over(referee: Referee) -> None:
    """T39: the old year's contracts end. The new ones hold from the coming race."""
    for driver in referee.state.drivers.values():
        if contract := driver.contracts.get(referee.round.year):
            terms = (driver.name, contract.team, contract.year, contract.salary)
            referee.record(ContractEnded(*terms, "expired", rule="T39"))
