"""The keys of the setup file. docs/keys.md says what each means."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from events.languages import CommonLanguage
from events.turbo2000.terms import Kind
from ledger.files.toml_file import TomlTable
from ledger.files.toml_values import BadValueError, Moment, Text, Words
from ledger.turbo2000.rules.referee import D10
from ledger.turbo2000.setup.tables import (
    Contact,
    CountedPart,
    DriverName,
    Money,
    RaceTable,
    Rating,
    RulesTable,
    SignedMoney,
    SiteAddress,
    TeamName,
)
from ledger.turbo2000.sheets.reading import read_round

Points = Annotated[int, Field(ge=0, le=1_000_000)]


def _round_label(text: str) -> str:
    """Returns a round as the log writes it, however it was typed."""
    typed_round = read_round(text)
    if typed_round is None:
        raise BadValueError("setup.round")
    return str(typed_round)


def _checked_digits(text: str) -> str:
    """Returns a development's digits, of which there must be one for each face of the die."""
    has_only_digits = text.isascii() and text.isdigit()
    if len(text) != D10 or not has_only_digits:
        raise BadValueError("setup.team.digits")
    return text


class DevelopmentTable(TomlTable):
    topic = "development"

    level: Rating
    digits: Annotated[str, AfterValidator(_checked_digits)] | None = None


class TeamTable(TomlTable):
    topic = "team"

    name: TeamName
    player: Text = ""
    address: Text = ""
    cash: SignedMoney = 0
    stock: list[CountedPart] = []
    development: dict[Kind, DevelopmentTable] = {}
    points: dict[Kind, Points] = {}
    eternal: Points = 0
    credit_limit: Money | None = None
    conditions: Text = ""
    deals: list[Words] = []
    withdrawn: bool = False

    @model_validator(mode="after")
    def _check_withdrawn_team(self) -> Self:
        """Refuses a team that has left the game, and is still given cash, parts or the like."""
        further_keys = self.model_fields_set - {"name", "eternal", "withdrawn"}
        if self.withdrawn and further_keys:
            raise BadValueError("setup.team.withdrawn")
        return self


class TermsTable(TomlTable):
    """The terms of a contract or a bid for next year."""

    topic = "terms"

    team: TeamName
    salary: Money


class DriverTable(TomlTable):
    topic = "driver"

    name: DriverName
    rating: Rating = 10
    points: Points = 0
    team: TeamName | None = None
    salary: Money | None = None
    next_year: TermsTable | None = None
    bid: TermsTable | None = None

    @model_validator(mode="after")
    def _check_contracts(self) -> Self:
        """Refuses a team without a salary or the reverse, and a bid for a driver who has signed."""
        has_team = self.team is not None
        has_salary = self.salary is not None
        if has_team != has_salary:
            raise BadValueError("setup.driver.half_contract")
        if self.next_year and self.bid:
            raise BadValueError("setup.driver.signed_and_bid_for")
        return self


def _name_as_table(value: object) -> object:
    """Turns "Lotus" into { name = "Lotus" }, so that a list of standings can have bare names."""
    return {"name": value} if isinstance(value, str) else value


class PastMaker(TomlTable):
    topic = "past_maker"

    name: TeamName
    points: Points | None = None


class PastDriver(TomlTable):
    topic = "past_driver"

    name: DriverName
    team: TeamName | None = None
    points: Points | None = None


_PastMakers = list[Annotated[PastMaker, BeforeValidator(_name_as_table)]]


class PastTable(TomlTable):
    topic = "past"

    year: Annotated[int, Field(ge=1, le=9999)]
    drivers: list[Annotated[PastDriver, BeforeValidator(_name_as_table)]] = []
    chassis: _PastMakers = []
    engines: _PastMakers = []
    tyres: _PastMakers = []


class Setup(TomlTable):
    topic = "setup"

    name: Words = "Formula 1"
    round: Annotated[Text, AfterValidator(_round_label)] = "1/1"
    lang: CommonLanguage = "en"
    deadline: Moment = ""
    beacon_source: Text = ""
    contact: Contact = ""
    site: SiteAddress = ""
    rules: RulesTable = RulesTable()
    race: list[RaceTable] = []
    team: list[TeamTable] = []
    driver: list[DriverTable] = []
    past: list[PastTable] = []
