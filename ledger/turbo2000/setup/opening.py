"""Reads the setup file into the events of commit 0."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from events.base import Event
from events.common import START, CampaignStarted, RoundAnnounced
from events.names import name_key, near_miss
from events.turbo2000 import drivers, teams, workshop
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.orders import OfferOrder, RequestOrder
from events.turbo2000.race import CalendarSet, RaceAnnounced
from events.turbo2000.terms import split_round
from ledger.core import drand
from ledger.core.game import RoundInputs
from ledger.files.faults import Key
from ledger.files.given import GivenFile, GivenKeys, read_file
from ledger.files.house_rules import settings_in
from ledger.files.text import plain_punctuation
from ledger.files.toml_file import TomlFile
from ledger.journal.players import NamedPlayer
from ledger.turbo2000.rules.deals import as_posted
from ledger.turbo2000.rules.master import clashing_rules, scheduled_race
from ledger.turbo2000.rules.referee import BANK, D10
from ledger.turbo2000.rules.teams import RESERVED_NAMES
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.keys import DriverTable, Setup, TeamTable
from ledger.turbo2000.setup.past import past_ranks
from ledger.turbo2000.setup.tables import counted_part
from ledger.turbo2000.sheets.fields import MAX_LINE_LENGTH
from ledger.turbo2000.sheets.orders import read_orders
from projections.hosting.wording.files import file_wording
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording

DEFAULTS = Path(__file__).with_name("defaults.toml")
# These events cite this in place of a rule's number.
SETUP = "setup"
# The fault of a house rule that is too high, by the rule that limits it.
_TOO_HIGH_FOR = {
    "digit_limit": "setup.too_high_for.digit_limit",
    "new_driver_max_rating": "setup.too_high_for.new_driver_max_rating",
}


def read_setup(given: GivenFile | None) -> RoundInputs:
    """Returns the events that start a campaign, or raises the faults of its setup."""
    file = TomlFile(given or read_file(DEFAULTS), file_wording(TurboWording))
    setup = _with_default_races_and_drivers(file.load(Setup))
    file.warning_say = file_wording(TurboWording, setup.lang)
    file.warnings_have_place = not isinstance(given, GivenKeys)
    opening = _Opening(setup, file)
    opening.check_rules_and_names()
    events = list(opening.events())
    file.raise_faults()
    players = [
        NamedPlayer(team.name, START, team.player, team.address)
        for team in setup.team
        if team.player or team.address
    ]
    return RoundInputs(events, players, list(opening.warnings()))


def warnings_at_start(state: State, now: datetime) -> list[str]:
    """Returns a warning if the first deadline is past."""
    return list(doubts.about_deadline(state.deadline, now, file_wording(TurboWording, state.lang)))


def _with_default_races_and_drivers(setup: Setup) -> Setup:
    """Returns the setup with the default races if it lists none, and likewise for drivers."""
    if setup.race and setup.driver:
        return setup
    defaults = TomlFile(read_file(DEFAULTS)).load(Setup)
    if not setup.race:
        setup = setup.model_copy(update={"race": defaults.race})
    if not setup.driver:
        setup = setup.model_copy(update={"driver": defaults.driver})
    return setup


class _Opening:
    """Turns a setup into events, and notes the faults that it meets on the way."""

    def __init__(self, setup: Setup, file: TomlFile) -> None:
        self.setup = setup
        self.file = file
        self.first_round = split_round(setup.round)
        self.changed_rules = settings_in(setup.rules)
        self.rules = replace(HouseRules(), **self.changed_rules)
        # Both of these hold each name's spelling by its `name_key`.
        self.playing_teams = {
            name_key(team.name): team.name for team in setup.team if not team.withdrawn
        }
        self.makers = {"turbo": "Turbo"} | {name_key(team.name): team.name for team in setup.team}

    def check_rules_and_names(self) -> None:
        """Notes a fault for all that does not fit the house rules, and for each name used twice."""
        file = self.file
        rules = self.rules
        if self.first_round.race > rules.rounds_per_year:
            file.refuse(("round",), "setup.round_beyond_year", rounds=rules.rounds_per_year)
        for index, table in enumerate(self.setup.race):
            doubts.check_sections(file, ("race", index), table.as_race(), rules)
        doubts.check_prices(file, rules, self.changed_rules)
        if clash := clashing_rules(rules, ()):
            too_high, limiting_rule = clash
            file.refuse(("rules", too_high), _TOO_HIGH_FOR[limiting_rule])
        self._check_names("team", [team.name for team in self.setup.team], RESERVED_NAMES)
        self._check_names("driver", [driver.name for driver in self.setup.driver], ())

    def events(self) -> Iterator[Event]:
        """Yields all events of commit 0. They are sound only if no fault was noted."""
        setup = self.setup
        calendar = tuple(table.as_race() for table in setup.race)
        yield CampaignStarted(setup.name, setup.lang, contact=setup.contact, site=setup.site)
        yield teams.RulesSet(self.rules, tuple(self.changed_rules), rule=SETUP)
        yield CalendarSet(calendar, rule=SETUP)
        for index, team in enumerate(setup.team):
            yield from self._team_events(team, ("team", index))
        # A deal can name a maker that only a later team's stock brings in.
        for index, team in enumerate(setup.team):
            yield from self._deal_events(team, ("team", index))
        for index, driver in enumerate(setup.driver):
            yield from self._driver_events(driver, ("driver", index))
        yield from past_ranks(setup, self.file, SETUP)
        yield RaceAnnounced(setup.round, scheduled_race(calendar, self.first_round), rule="T7")
        deadline = drand.fixed_deadline(setup.deadline, setup.beacon_source)
        yield RoundAnnounced(setup.round, deadline, setup.beacon_source, rule="T1")

    def warnings(self) -> Iterator[str]:
        """Yields a warning for each setting that is allowed, but probably not meant."""
        yield from doubts.about_beacon(self.file, self.setup.beacon_source, self.setup.deadline)
        for index, table in enumerate(self.setup.race):
            yield from doubts.about_race(self.file, ("race", index), table.as_race())
        yield from self._about_listed_drivers()
        yield from doubts.about_free_drivers(
            self.file,
            ("rules", "free_drivers"),
            free=self.rules.free_drivers,
            wanted=1,
            teams_without_driver=0,
        )

    def _about_listed_drivers(self) -> Iterator[str]:
        """Yields a warning if too few of the setup's drivers are free for the teams without one."""
        # This has one entry for each driver who is under contract.
        employers = [name_key(driver.team) for driver in self.setup.driver if driver.team]
        teams_without_driver = self.playing_teams.keys() - set(employers)
        if teams_without_driver:
            wanted = len(teams_without_driver)
        elif not self.playing_teams:
            # It is a new campaign, whose teams are still to join.
            wanted = self.rules.free_drivers
        else:
            return
        yield from doubts.about_free_drivers(
            self.file,
            ("driver",),
            free=len(self.setup.driver) - len(employers),
            wanted=wanted,
            teams_without_driver=len(teams_without_driver),
        )

    def _check_names(self, table: str, names: Sequence[str], reserved: Iterable[str]) -> None:
        """Notes a fault at each `[[table]]` whose name is reserved, or was used before."""
        taken_names = set(reserved)
        for index, name in enumerate(names):
            if name_key(name) in taken_names:
                self.file.refuse((table, index, "name"), "setup.name_taken", name=name)
            taken_names.add(name_key(name))

    def _playing_team(self, typed_name: str, key: Key) -> str:
        """Returns the name of a playing team, spelt as in its [[team]].

        If no such team is playing, it notes a fault at `key`, and returns the name as typed.
        """
        if name_key(typed_name) in self.playing_teams:
            return self.playing_teams[name_key(typed_name)]
        meant = near_miss(typed_name, self.playing_teams.values())
        self.file.refuse(
            key, "setup.team.not_listed", table="[[team]]", name=typed_name, meant=meant
        )
        return typed_name

    def _spelling_of_maker(self, typed_name: str) -> str:
        """Returns a maker's name as it is known so far, or else as it was typed."""
        return self.makers.get(name_key(typed_name), typed_name)

    def _team_events(self, team: TeamTable, key: Key) -> Iterator[Event]:
        """Yields the events that bring a team into the game, with its cash, parts and points.

        Its open deals are left to `_deal_events`.
        """
        name = team.name
        yield teams.TeamJoined(name, team.eternal, rule=SETUP)
        if team.cash > 0:
            yield MoneyPaid(BANK, team_account(name), team.cash, "opening_cash", rule=SETUP)
        elif team.cash < 0:
            yield MoneyPaid(team_account(name), BANK, -team.cash, "opening_cash", rule=SETUP)
        yield from self._stock_events(team)
        yield from self._development_events(team, key)
        for kind, points in team.points.items():
            if points:
                yield teams.PointsCarriedOver(kind, name, points, rule=SETUP)
        if team.credit_limit is not None:
            yield teams.CreditLimitSet(name, team.credit_limit, rule=SETUP)
        if team.conditions:
            yield teams.ConditionsSet(name, team.conditions, rule=SETUP)
        if team.withdrawn:
            yield teams.TeamWithdrew(name, rule=SETUP)

    def _stock_events(self, team: TeamTable) -> Iterator[Event]:
        """Yields one grant for each different part in a team's stock.

        A maker that is not yet known is added to `self.makers`, spelt as it is here.
        """
        stock: Counter[str] = Counter()
        for text in team.stock:
            quantity, part = counted_part(text)
            maker = self.makers.setdefault(name_key(part.maker), part.maker)
            stock[str(part._replace(maker=maker))] += quantity
        for part_name, quantity in stock.items():
            yield workshop.PartsGranted(team.name, part_name, quantity, "setup", rule=SETUP)

    def _development_events(self, team: TeamTable, key: Key) -> Iterator[Event]:
        """Yields an event for each of a team's developments. Notes a fault for too high a digit.

        A development has one digit for each face of the ten-sided die.
        """
        limit = self.rules.digit_limit
        for kind, development in team.development.items():
            digits = development.digits
            if digits is None:
                digits = str(self.rules.first_digit) * D10
            if int(max(digits)) >= limit:
                self.file.refuse((*key, "development"), "setup.team.digit_too_high", limit=limit)
            yield workshop.DevelopmentStarted(
                team.name, kind, development.level, digits, rule=SETUP
            )

    def _deal_events(self, team: TeamTable, key: Key) -> Iterator[Event]:
        """Yields a team's open offers and requests, and notes a fault for any other line."""
        for index, text in enumerate(team.deals):
            deal_key = (*key, "deals", index)
            [order] = read_orders("deal", plain_punctuation(text)[:MAX_LINE_LENGTH])
            if not isinstance(order, OfferOrder | RequestOrder):
                self.file.refuse(deal_key, "setup.deal.unreadable", team=team.name, text=repr(text))
            elif name_key(order.sender) != name_key(team.name):
                self.file.refuse(
                    deal_key, "setup.deal.other_sender", team=team.name, text=repr(text)
                )
            elif order.to and self._playing_team(order.to, deal_key) == team.name:
                self.file.refuse(deal_key, "setup.deal.with_itself")
            else:
                yield as_posted(order, team.name, index + 1, self._spelling_of_maker)

    def _driver_events(self, driver: DriverTable, key: Key) -> Iterator[Event]:
        """Yields the events that bring a driver in, with his points, contracts and bid."""
        name = driver.name
        year = self.first_round.year
        yield drivers.DriverArrived(name, driver.rating, rule=SETUP)
        if driver.points:
            yield teams.PointsCarriedOver("F", name, driver.points, rule=SETUP)
        if driver.team is not None and driver.salary is not None:
            team = self._playing_team(driver.team, (*key, "team"))
            yield drivers.ContractAwarded(name, team, year, driver.salary, rule=SETUP)
        if driver.next_year:
            team = self._playing_team(driver.next_year.team, (*key, "next_year"))
            yield drivers.ContractAwarded(name, team, year + 1, driver.next_year.salary, rule=SETUP)
        if driver.bid:
            team = self._playing_team(driver.bid.team, (*key, "bid"))
            yield drivers.BidPublished(name, team, year + 1, driver.bid.salary, rule=SETUP)
