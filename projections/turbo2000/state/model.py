"""What a gazette lists, and so what the next round starts from."""

from collections.abc import Collection

from msgspec import Struct, field

from events.turbo2000.deals import DealPosted
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.race import EntryAccepted
from events.turbo2000.teams import ChampionshipRanked
from events.turbo2000.terms import CHAMPIONSHIPS, Championship, Kind, Race, split_round
from projections.core.fold import CampaignState


class Development(Struct, frozen=True):
    """A team's progress with one kind of part: its level, and the digits towards the next."""

    level: int
    digits: str


class Contract(Struct, frozen=True):
    team: str
    year: int
    salary: int


class Team(Struct):
    name: str
    cash: int = 0
    stock: dict[str, int] = {}
    development: dict[Kind, Development] = {}
    own_credit_limit: int | None = None
    conditions: str = ""
    deals: list[DealPosted] = []
    standing_order: bool = False
    # The cars that the team last entered itself, and the round in which it did so.
    latest_entries: list[EntryAccepted] = []
    entered_in: str = ""
    # For how many rounds in a row its standing order has repeated those entries.
    repeats: int = 0


class Driver(Struct):
    name: str
    rating: int
    contracts: dict[int, Contract] = {}
    published_bid: Contract | None = None

    def team_in(self, year: int) -> str | None:
        """Returns the team that has signed this driver for that year, or None if he is free."""
        contract = self.contracts.get(year)
        return contract.team if contract else None


class State(CampaignState):
    rules: HouseRules = field(default_factory=HouseRules)
    calendar: tuple[Race, ...] = ()
    race: Race = Race("", 0, 0, (), ())
    teams: dict[str, Team] = {}
    drivers: dict[str, Driver] = {}
    points: dict[Championship, dict[str, int]] = field(
        default_factory=lambda: {championship: {} for championship in CHAMPIONSHIPS}
    )
    # The all-time points of every team that has ever played, in the order in which they joined.
    eternal: dict[str, int] = {}
    # Every team, maker and driver there has been, by `name_key`: names are never reused.
    makers: dict[str, str] = {}
    driver_names: dict[str, str] = {}
    # T49: by team, its own deadline for the open round.
    extensions: dict[str, str] = {}
    # The game master has announced that gazettes are to print no address for sheets.
    is_contact_withdrawn: bool = False
    # The round played last, who sent a sheet for it, and the final ranks if it ended a year.
    last_round: str = ""
    senders: list[str] = []
    final_ranks: list[ChampionshipRanked] = []

    @property
    def year(self) -> int:
        """Returns the year of the open round."""
        return split_round(self.open_round).year

    @property
    def year_ends(self) -> bool:
        """Says whether the open round is the last of its year."""
        return split_round(self.open_round).race >= self.rules.rounds_per_year

    def participants(self) -> Collection[str]:
        """Returns every team that has ever played, including those that have withdrawn.

        The eternal list has them all as its keys.
        """
        return self.eternal

    def credit_limit(self, team: Team) -> int:
        """Returns a team's own credit limit or, if it has none, that of the house rules."""
        return self.rules.credit_limit if team.own_credit_limit is None else team.own_credit_limit

    def scorers(self, championship: Championship) -> dict[str, int]:
        """Returns this year's points in a championship, for those who are still in the game.

        Championship "F" is that of the drivers. The other three are those of the teams.
        """
        in_the_game = self.drivers if championship == "F" else self.teams
        table = self.points[championship]
        return {name: points for name, points in table.items() if name in in_the_game}

    def drivers_by_team(self, year: int) -> dict[str, list[Driver]]:
        drivers_of_team: dict[str, list[Driver]] = {name: [] for name in self.teams}
        for driver in self.drivers.values():
            if team := driver.team_in(year):
                drivers_of_team[team].append(driver)
        return drivers_of_team

    def free_drivers(self, year: int) -> list[Driver]:
        return [driver for driver in self.drivers.values() if year not in driver.contracts]
