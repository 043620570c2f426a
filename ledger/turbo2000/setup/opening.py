"""The setup file, stated as the events of commit 0."""

from collections import Counter
from collections.abc import Iterator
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
from ledger.files.given import GivenFile, read_file
from ledger.files.house_rules import settings_in
from ledger.files.text import plain_punctuation
from ledger.files.toml_file import Key, TomlFile
from ledger.journal.players import NamedPlayer
from ledger.turbo2000.rules.deals import as_posted
from ledger.turbo2000.rules.master import clashing_rules, scheduled_race
from ledger.turbo2000.rules.referee import BANK, D10
from ledger.turbo2000.rules.teams import RESERVED_NAMES
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.keys import DriverTable, Setup, TeamTable, TermsTable
from ledger.turbo2000.setup.past import past_ranks
from ledger.turbo2000.setup.tables import counted_part
from ledger.turbo2000.sheets.fields import MAX_LINE_LENGTH
from ledger.turbo2000.sheets.orders import read_orders

DEFAULTS = Path(__file__).with_name("defaults.toml")
SETUP = "setup"


def read_setup(given: GivenFile | None) -> RoundInputs:
    file = TomlFile(given or read_file(DEFAULTS))
    setup = file.load(Setup)
    if not (setup.race and setup.driver):
        defaults = TomlFile(read_file(DEFAULTS)).load(Setup)
        own = {"race": setup.race or defaults.race, "driver": setup.driver or defaults.driver}
        setup = setup.model_copy(update=own)
    opening = _Opening(setup, file)
    events = list(opening.events())
    file.raise_faults()
    players = [
        NamedPlayer(t.name, START, t.player, t.address) for t in setup.team if t.player or t.address
    ]
    return RoundInputs(events, players, list(opening.warnings()))


class _Opening:
    def __init__(self, setup: Setup, file: TomlFile) -> None:
        self.setup, self.file, self.fault = setup, file, file.fault
        self.round = split_round(setup.round)
        self.rules = replace(HouseRules(), **settings_in(setup.rules))
        self.active = {name_key(team.name): team.name for team in setup.team if not team.withdrawn}
        self.makers = {"turbo": "Turbo"} | {name_key(team.name): team.name for team in setup.team}

    def events(self) -> Iterator[Event]:
        setup, calendar = self.setup, tuple(table.race() for table in self.setup.race)
        self._check_as_a_whole()
        yield CampaignStarted(setup.name, setup.lang, contact=setup.contact, site=setup.site)
        yield teams.RulesSet(self.rules, tuple(settings_in(setup.rules)), rule=SETUP)
        yield CalendarSet(calendar, rule=SETUP)
        for index, team in enumerate(setup.team):
            yield from self._team(team, ("team", index))
        for index, team in enumerate(setup.team):
            yield from self._deals(team, ("team", index, "deals"))
        for index, driver in enumerate(setup.driver):
            yield from self._driver(driver, ("driver", index))
        yield from past_ranks(setup, self.file, SETUP)
        yield RaceAnnounced(setup.round, scheduled_race(calendar, self.round), rule="T7")
        deadline = drand.fixed_deadline(setup.deadline, setup.beacon_source)
        yield RoundAnnounced(setup.round, deadline, setup.beacon_source, rule="T1")

    def warnings(self) -> Iterator[str]:
        yield from doubts.about_beacon(self.file, self.setup.beacon_source, self.setup.deadline)
        for index, table in enumerate(self.setup.race):
            yield from doubts.about_race(self.file, ("race", index), table.race())
        signed = [name_key(driver.team) for driver in self.setup.driver if driver.team]
        free, without = len(self.setup.driver) - len(signed), len(self.active.keys() - set(signed))
        if without or not self.active:
            wanted = without or self.rules.free_drivers
            yield from doubts.about_free_drivers(self.file, ("driver",), free, wanted, without)
        yield from doubts.about_free_drivers(
            self.file, ("rules", "free_drivers"), self.rules.free_drivers, 1, 0
        )

    def _check_as_a_whole(self) -> None:
        setup, rules = self.setup, self.rules
        if self.round.race > rules.rounds_per_year:
            self.fault(("round",), f"a year has only {rules.rounds_per_year} rounds (T1).")
        for index, race in enumerate(setup.race):
            doubts.check_sections(self.file, ("race", index), race.race(), rules)
        doubts.check_prices(self.file, rules, settings_in(setup.rules))
        if clash := clashing_rules(rules, ()):
            self.fault(("rules", clash[0]), f"this is too high for {clash[1]}.")
        for table, names, taken in (
            ("team", [team.name for team in setup.team], set(RESERVED_NAMES)),
            ("driver", [driver.name for driver in setup.driver], set()),
        ):
            for index, name in enumerate(names):
                if name_key(name) in taken:
                    self.fault((table, index, "name"), f"the name {name} is taken.")
                taken.add(name_key(name))

    def _maker(self, typed: str) -> str:
        return self.makers.setdefault(name_key(typed), typed)

    def _known_team(self, typed: str, key: Key) -> str:
        if name_key(typed) not in self.active:
            meant = near_miss(typed, self.active.values())
            hint = f" Did you mean {meant}?" if meant else ""
            self.fault(key, f"there is no [[team]] named {typed}.{hint}")
        return self.active.get(name_key(typed), typed)

    def _team(self, team: TeamTable, key: Key) -> Iterator[Event]:
        name = team.name
        yield teams.TeamJoined(name, team.eternal, rule=SETUP)
        if team.cash:
            payer, payee = (BANK, team_account(name))[:: 1 if team.cash > 0 else -1]
            yield MoneyPaid(payer, payee, abs(team.cash), "opening_cash", rule=SETUP)
        stock: Counter[str] = Counter()
        for quantity, part in map(counted_part, team.stock):
            stock[str(part._replace(maker=self._maker(part.maker)))] += quantity
        for part_name, quantity in stock.items():
            yield workshop.PartsGranted(name, part_name, quantity, "setup", rule=SETUP)
        for kind, development in team.development.items():
            digits = development.digits or str(self.rules.first_digit) * D10
            if int(max(digits)) >= self.rules.digit_limit:
                limit = f"each digit must be below {self.rules.digit_limit} (T28)."
                self.fault((*key, "development"), limit)
            yield workshop.DevelopmentStarted(name, kind, development.level, digits, rule=SETUP)
        for kind, points in team.points.items():
            if points:
                yield teams.PointsCarriedOver(kind, name, points, rule=SETUP)
        if team.credit_limit is not None:
            yield teams.CreditLimitSet(name, team.credit_limit, rule=SETUP)
        if team.conditions:
            yield teams.ConditionsSet(name, team.conditions, rule=SETUP)
        if team.withdrawn:
            yield teams.TeamWithdrew(name, rule=SETUP)

    def _deals(self, team: TeamTable, key: Key) -> Iterator[Event]:
        for number, text in enumerate(team.deals, 1):
            [order] = read_orders("deal", plain_punctuation(text)[:MAX_LINE_LENGTH])
            if not isinstance(order, OfferOrder | RequestOrder):
                example = f"{team.name} an alle: Biete 2 {team.name}-W10 ab 800.000"
                self.fault(key, f'expected an offer or a request like "{example}", not {text!r}.')
            elif name_key(order.sender) != name_key(team.name):
                self.fault(key, f"a line of {team.name} must start with its name, not {text!r}.")
            elif order.to and self._known_team(order.to, key) == team.name:
                self.fault(key, "a team cannot deal with itself (T30).")
            else:
                yield as_posted(order, team.name, number, lambda n: self.makers.get(name_key(n), n))

    def _driver(self, driver: DriverTable, key: Key) -> Iterator[Event]:
        yield drivers.DriverArrived(driver.name, driver.rating, rule=SETUP)
        if driver.points:
            yield teams.PointsCarriedOver("F", driver.name, driver.points, rule=SETUP)
        signed = driver.team and TermsTable(team=driver.team, salary=driver.salary or 0)
        year = self.round.year
        for sort, terms, contract_year, name in (
            (drivers.ContractAwarded, signed, year, "team"),
            (drivers.ContractAwarded, driver.next_year, year + 1, "next_year"),
            (drivers.BidPublished, driver.bid, year + 1, "bid"),
        ):
            if terms:
                team = self._known_team(terms.team, (*key, name))
                yield sort(driver.name, team, contract_year, terms.salary, rule=SETUP)
