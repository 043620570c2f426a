"""The keys of the game master's sheet (T41). docs/keys.md says what each means."""

from typing import Annotated

from pydantic import Field

from events.turbo2000.house_rules import MAX_RATING
from events.turbo2000.terms import Kind
from ledger.files.toml_file import TomlTable
from ledger.files.toml_values import Moment, Paragraphs, Text, Words
from ledger.turbo2000.setup.keys import DevelopmentTable
from ledger.turbo2000.setup.tables import (
    CountedPart,
    DriverName,
    HandoverTable,
    Money,
    RaceTable,
    Rating,
    RulesTable,
    SignedMoney,
    TeamName,
)

# A rating or a level of 0 takes the driver or the development out of the game.
RatingOrZero = Annotated[int, Field(ge=0, le=MAX_RATING)]
SignedPoints = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
_Year = Annotated[int, Field(ge=1, le=10_000)]


class _Act(TomlTable):
    """Something that the game master does to a team or a driver.

    Its topic describes the keys that several acts have, such as `team` and `reason`.
    """

    topic = "act"


class _Credit(_Act):
    topic = "credit"

    team: TeamName
    limit: Money
    conditions: Text | None = None
    reason: Words


class _Conditions(_Act):
    topic = "conditions"

    team: TeamName
    text: Text
    reason: Words


class _Development(DevelopmentTable):
    topic = "corrected_development"

    level: RatingOrZero


class Correction(_Act):
    topic = "correction"

    team: TeamName
    money: SignedMoney = 0
    give: list[CountedPart] = []
    take: list[CountedPart] = []
    points: dict[Kind, SignedPoints] = {}
    eternal: SignedPoints = 0
    development: dict[Kind, _Development] = {}
    if_possible: bool = False
    reason: Words


class DriverCorrection(_Act):
    topic = "driver_correction"

    name: DriverName
    points: SignedPoints = 0
    rating: RatingOrZero | None = None
    if_possible: bool = False
    reason: Words


class _Dissolution(_Act):
    driver: DriverName
    year: _Year
    if_possible: bool = False
    reason: Words


class _Contract(_Act):
    topic = "contract"

    driver: DriverName
    year: _Year
    team: TeamName
    salary: Money
    if_possible: bool = False
    reason: Words


class _Handover(HandoverTable):
    reason: Words


class _Withdrawal(_Act):
    team: TeamName
    reason: Words


class _NewDriver(_Act):
    topic = "new_driver"

    name: DriverName
    rating: Rating
    if_possible: bool = False
    reason: Text = ""


class _RemovedDriver(_Act):
    topic = "remove_driver"

    name: DriverName
    reason: Text = ""


# The tables that put something right.
Correcting = Correction | DriverCorrection | _Dissolution | _Contract


class MasterSheet(TomlTable):
    topic = "master"
    tables_of_changes = ("rules",)

    editorial: Paragraphs = ""
    deadline: Moment = ""
    beacon_source: Text = ""
    rules_reason: Text = ""
    rules: RulesTable = RulesTable()
    race: RaceTable | None = None
    credit: list[_Credit] = []
    conditions: list[_Conditions] = []
    correction: list[Correction] = []
    driver_correction: list[DriverCorrection] = []
    contract: list[_Contract] = []
    dissolve: list[_Dissolution] = []
    handover: list[_Handover] = []
    withdrawal: list[_Withdrawal] = []
    new_driver: list[_NewDriver] = []
    remove_driver: list[_RemovedDriver] = []
