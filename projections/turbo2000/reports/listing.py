"""What is listed after a round: teams, drivers, open deals."""

from typing import Any

from msgspec import Struct

from events.codec import plain
from events.names import name_key
from events.turbo2000.deals import DealPosted, Side
from events.turbo2000.terms import KINDS, Kind, split_part
from projections.turbo2000.reports.sheet_text import counted, posted_text
from projections.turbo2000.state import Development, Driver, State, Team


class ListedDriver(Struct):
    driver: str
    rating: int

    def __str__(self) -> str:
        return f"{self.driver}-F{self.rating}"


class ListedContract(ListedDriver):
    team: str
    year: int
    salary: int


class ListedTeam(Struct):
    """A team as the gazette lists it.

    `drivers` has the contracts for the open round's year, and `next_year` those for the next.
    """

    name: str
    cash: int
    credit_limit: int
    conditions: str
    stock: dict[str, int]
    development: dict[Kind, Development]
    drivers: list[ListedContract]
    next_year: list[ListedContract]


class ListedDeal(Struct):
    team: str
    to: str | None
    side: Side
    quantity: int
    goods: str
    price: int
    text: str


def sorted_stock(team: Team) -> dict[str, int]:
    """Returns a team's stock by kind of part, and within a kind the best first."""

    def order(name: str) -> tuple[int, int, str]:
        part = split_part(name)
        return KINDS.index(part.kind), -part.rating, name_key(part.maker)

    return {name: team.stock[name] for name in sorted(team.stock, key=order)}


def stock_items(stock: dict[str, int]) -> list[str]:
    """Writes each entry of a stock as a sheet would, like "3 Ford-W10"."""
    return [counted(quantity, part) for part, quantity in stock.items()]


def best_first(drivers: list[Driver]) -> list[Driver]:
    return sorted(drivers, key=lambda driver: (-driver.rating, name_key(driver.name)))


def teams_by_name(state: State) -> list[Team]:
    """Returns the playing teams in alphabetical order."""
    return sorted(state.teams.values(), key=lambda team: name_key(team.name))


def listed_teams(state: State) -> list[ListedTeam]:
    """Lists the playing teams in alphabetical order, with their belongings and drivers."""
    drivers_by_year = {year: state.drivers_by_team(year) for year in (state.year, state.year + 1)}

    def contracts(team: str, year: int) -> list[ListedContract]:
        return [
            ListedContract(driver.name, driver.rating, team, year, driver.contracts[year].salary)
            for driver in best_first(drivers_by_year[year][team])
        ]

    return [
        ListedTeam(
            name=team.name,
            cash=team.cash,
            credit_limit=state.credit_limit(team),
            conditions=team.conditions,
            stock=sorted_stock(team),
            development={
                kind: team.development[kind] for kind in KINDS if kind in team.development
            },
            drivers=contracts(team.name, state.year),
            next_year=contracts(team.name, state.year + 1),
        )
        for team in teams_by_name(state)
    ]


def free_drivers(state: State) -> dict[int, list[ListedDriver]]:
    """Lists the drivers without a contract, best first, for this year and for the next."""
    by_year = {}
    for year in (state.year, state.year + 1):
        drivers = best_first(state.free_drivers(year))
        by_year[year] = [ListedDriver(driver.name, driver.rating) for driver in drivers]
    return by_year


def published_bids(state: State) -> list[ListedContract]:
    """Lists the published bids for drivers. Each wins its contract unless it is outbid."""
    bids = []
    for driver in best_first(list(state.drivers.values())):
        if bid := driver.published_bid:
            bids.append(ListedContract(driver.name, driver.rating, bid.team, bid.year, bid.salary))
    return bids


def _listed_deal(deal: DealPosted) -> ListedDeal:
    return ListedDeal(
        deal.team, deal.to, deal.side, deal.quantity, deal.goods, deal.price, posted_text(deal)
    )


def open_deals(state: State) -> list[ListedDeal]:
    """Lists the offers and requests that can be answered in the open round, team by team."""
    deals = []
    for team in teams_by_name(state):
        deals += [_listed_deal(deal) for deal in team.deals]
    return deals


def snapshot(state: State) -> dict[str, Any]:
    """Returns the state as plain data for the API's `Campaign.state`.

    The keys are public, so later releases must keep them.
    """
    fields = {
        "name": state.name,
        "round": state.last_round,
        "open_round": state.open_round,
        "teams": listed_teams(state),
        "free_drivers": free_drivers(state),
        "published_bids": published_bids(state),
        "open_deals": open_deals(state),
        "eternal": state.eternal,
        "next_race": state.race,
        "rules": state.rules,
    }
    return dict(plain(fields))
