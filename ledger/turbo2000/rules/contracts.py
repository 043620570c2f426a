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
from ledger.turbo2000.rules.office import Line, Office
from projections.turbo2000.state import Driver


class _Bid(NamedTuple):
    team: str
    salary: int
    event: int


@Step
def hold_auctions(office: Office) -> None:
    bids: dict[tuple[str, int], list[_Bid]] = {}
    for line in office.lines(BidOrder):
        if driver := _driver_bid_for(office, line):
            team, year, salary = line.team.name, line.order.year, line.order.salary
            placed = BidPlaced(driver.name, team, year, salary, rule="T36", cause=line.index)
            bid = _Bid(team, salary, office.record(placed))
            bids.setdefault((driver.name, year), []).append(bid)
    year = office.round.year
    for driver in office.state.drivers.values():
        if for_now := bids.get((driver.name, year)):
            winner = _highest(office, driver, year, for_now, "T37")
            terms = (driver.name, winner.team, year, winner.salary)
            office.record(ContractAwarded(*terms, rule="T37", cause=winner.event))
        for_next_year = bids.get((driver.name, year + 1), [])
        if for_next_year or driver.published_bid:
            _auction_next_year(office, driver, for_next_year)


def _driver_bid_for(office: Office, line: Line[BidOrder]) -> Driver | None:
    """T36."""
    order, year, least = line.order, office.round.year, office.rules.minimum_salary
    driver = office.driver_for(line, order.driver, "T36")
    if driver is None:
        return None
    if order.year not in (year, year + 1):
        office.reject(line, "T36", "wrong_year", year=year, next_year=year + 1)
    elif order.year == year and office.year_ends:
        office.reject(line, "T39", "year_is_over", year=year, next_year=year + 1)
    elif order.salary < least:
        office.reject(line, "T36", "salary_too_low", limit=least)
    elif team := driver.team_in(order.year):
        office.reject(line, "T36", "driver_signed", driver=driver.name, team=team, year=order.year)
    else:
        listed = office.listed_ratings[driver.name]
        notice_wrong_rating(office, line, driver.name, listed, order.stated_rating)
        return driver
    return None


def _highest(office: Office, driver: Driver, year: int, bids: list[_Bid], rule: str) -> _Bid:
    winner = next(
        office.by_lot(
            bids,
            f"lot/contract/{driver.name}/{year}",
            rule,
            merit=lambda bid: bid.salary,
            candidate=lambda bid: bid.team,
            cause=lambda bid: bid.event,
        )
    )
    losers = [bid for bid in bids if bid is not winner]
    _record_losses(office, driver, year, losers, winner.team, winner.salary, rule)
    return winner


def _record_losses(
    office: Office, driver: Driver, year: int, bids: list[_Bid], rival: str, salary: int, rule: str
) -> None:
    for bid in bids:
        terms = (driver.name, bid.team, year, bid.salary)
        office.record(BidLost(*terms, rival, salary, rule=rule, cause=bid.event))


def _auction_next_year(office: Office, driver: Driver, bids: list[_Bid]) -> None:
    """T38; at the end of the year, T39."""
    year, published = office.round.year + 1, driver.published_bid
    rule = "T39" if office.year_ends else "T38"
    if published and all(bid.salary <= published.salary for bid in bids):
        _record_losses(office, driver, year, bids, published.team, published.salary, rule)
        office.record(
            ContractAwarded(driver.name, published.team, year, published.salary, rule=rule)
        )
        return
    winner = _highest(office, driver, year, bids, rule)
    if published:
        outbid = _Bid(published.team, published.salary, winner.event)
        _record_losses(office, driver, year, [outbid], winner.team, winner.salary, rule)
    outcome = ContractAwarded if office.year_ends else BidPublished
    office.record(
        outcome(driver.name, winner.team, year, winner.salary, rule=rule, cause=winner.event)
    )


@Step
def roll_over(office: Office) -> None:
    """T39: the old year's contracts end. The new ones hold from the coming race."""
    for driver in office.state.drivers.values():
        if contract := driver.contracts.get(office.round.year):
            terms = (driver.name, contract.team, contract.year, contract.salary)
            office.record(ContractEnded(*terms, "expired", rule="T39"))
