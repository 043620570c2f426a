"""The keys of the setup file; see docs/setup.md."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from events.languages import CommonLanguage
from events.turbo2000.terms import Kind
from ledger.files.toml_file import Moment, Text, TomlTable, Words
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


def _round(text: str) -> str:
    if (found := read_round(text)) is None:
        raise ValueError('expected a round like "2/3": race 3 of year 2')
    return str(found)


def _digits(text: str) -> str:
    if len(text) != 10 or not (text.isascii() and text.isdigit()):
        raise ValueError('expected ten digits, like "2222222222"')
    return text


class DevelopmentTable(TomlTable):
    level: Rating
    digits: Annotated[str, AfterValidator(_digits)] | None = None


class TeamTable(TomlTable):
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
    def _former_team_has_nothing(self) -> Self:
        if self.withdrawn and self.model_fields_set - {"name", "eternal", "withdrawn"}:
            raise ValueError("a team that has withdrawn has only a name and its eternal points")
        return self


class TermsTable(TomlTable):
    team: TeamName
    salary: Money


class DriverTable(TomlTable):
    name: DriverName
    rating: Rating = 10
    points: Points = 0
    team: TeamName | None = None
    salary: Money | None = None
    next_year: TermsTable | None = None
    bid: TermsTable | None = None

    @model_validator(mode="after")
    def _terms_are_whole(self) -> Self:
        if (self.team is None) != (self.salary is None):
            raise ValueError("a contract needs both team and salary")
        if self.next_year and self.bid:
            raise ValueError("a driver who is signed for next year cannot have a published bid")
        return self


def _name_alone(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


class PastMaker(TomlTable):
    name: TeamName
    points: Points | None = None


class PastDriver(TomlTable):
    name: DriverName
    team: TeamName | None = None
    points: Points | None = None


_PastMakers = list[Annotated[PastMaker, BeforeValidator(_name_alone)]]


class PastTable(TomlTable):
    year: Annotated[int, Field(ge=1, le=9999)]
    drivers: list[Annotated[PastDriver, BeforeValidator(_name_alone)]] = []
    chassis: _PastMakers = []
    engines: _PastMakers = []
    tyres: _PastMakers = []


class Setup(TomlTable):
    name: Words = "Formula 1"
    round: Annotated[Text, AfterValidator(_round)] = "1/1"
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
