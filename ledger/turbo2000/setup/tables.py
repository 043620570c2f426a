"""The tables that the setup, the game master's sheet and the notice have in common."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from events.codec import plain
from events.turbo2000.house_rules import (
    MAX_AMOUNT,
    MAX_QUANTITY,
    MAX_RATING,
    MAX_SECTIONS,
    HouseRules,
)
from events.turbo2000.terms import Bonus, BonusKind, Feature, Part, Race
from ledger.files.faults import UnreadableError
from ledger.files.house_rules import rules_table
from ledger.files.text import plain_punctuation
from ledger.files.toml_file import TomlTable
from ledger.files.toml_values import BadValueError, Text, Words, described_as_name
from ledger.journal.players import NamedPlayer
from ledger.mail.addresses import mail_addresses
from ledger.turbo2000.rules.teams import TEAM_NAME
from ledger.turbo2000.sheets.orders import read_counted_parts

_MAX_NAME_LENGTH = 40
_MAX_PART_LENGTH = 100
# A sign that has a meaning on a sheet, a letter that could not be decoded, or a rating like -F9.
_UNFIT_FOR_A_DRIVER = re.compile(r"[/#:*+=\ufffd]|-F ?[0-9]+\Z", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://[^\s/<>\"]+[^\s<>\"]*")


def _checked_team_name(name: str) -> str:
    name = plain_punctuation(name)
    if not TEAM_NAME.fullmatch(name) or len(name) > _MAX_NAME_LENGTH:
        raise BadValueError("setup.team.name", name=repr(name))
    return name


def _checked_driver_name(name: str) -> str:
    name = plain_punctuation(name)
    if _UNFIT_FOR_A_DRIVER.search(name) or len(name) > _MAX_NAME_LENGTH:
        raise BadValueError("setup.driver.name", limit=_MAX_NAME_LENGTH, name=repr(name))
    return name


def counted_part(text: str) -> tuple[int, Part]:
    """Returns the quantity and the part that a text like "3 Pirelli-R10" names."""
    try:
        [(quantity, part)] = read_counted_parts(plain_punctuation(text)[:_MAX_PART_LENGTH])
    except (UnreadableError, ValueError) as error:
        raise BadValueError("setup.part", text=repr(text)) from error
    return quantity, part


def _checked_part(text: str) -> str:
    """Returns the text as it is, if `counted_part` can read it."""
    counted_part(text)
    return text


def _checked_prizes(prizes: list[int]) -> list[int]:
    """Returns the prizes, unless they seem to be amounts that were typed with commas in them.

    `[700,500, 550,250]` is valid TOML, but for four prizes, and not for the two that were meant.
    """
    if not prizes or len(prizes) % 2 == 1:
        return prizes
    all_are_short = max(prizes) < 1000
    every_second_has_three_digits = min(prizes[1::2]) >= 100
    if all_are_short and every_second_has_three_digits:
        raise BadValueError("setup.race.commas_in_amounts")
    return prizes


def _checked_contact(text: str) -> str:
    """Returns the text, unless it has an @ but no valid mail address.

    Text without an @ is fine, since sheets may also be sent to a postal address.
    """
    if "@" in text and not mail_addresses(text):
        raise BadValueError("setup.contact")
    return text


def _checked_site(text: str) -> str:
    if text and not _WEB_ADDRESS.fullmatch(text):
        raise BadValueError("setup.site")
    return text


Contact = Annotated[Text, AfterValidator(_checked_contact), Field(max_length=200)]
SiteAddress = Annotated[Text, AfterValidator(_checked_site), Field(max_length=200)]
Money = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Prizes = Annotated[list[Money], AfterValidator(_checked_prizes)]
SignedMoney = Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Count = Annotated[int, Field(ge=0, le=MAX_QUANTITY)]
Rating = Annotated[int, Field(ge=1, le=MAX_RATING)]
Section = Annotated[int, Field(ge=1, le=MAX_SECTIONS)]
TeamName = Annotated[Words, AfterValidator(_checked_team_name), described_as_name(_MAX_NAME_LENGTH)]
DriverName = Annotated[
    Words, AfterValidator(_checked_driver_name), described_as_name(_MAX_NAME_LENGTH)
]
CountedPart = Annotated[Words, AfterValidator(_checked_part)]


RulesTable: Any = rules_table(HouseRules)


class HandoverTable(TomlTable):
    topic = "handover"

    team: TeamName
    player: Words
    address: Words

    def new_player(self, team: str, label: str) -> NamedPlayer:
        """Returns the player who takes the team over in the round `label`."""
        return NamedPlayer(team, label, self.player, self.address, takes_over=True)


class BonusTable(TomlTable):
    topic = "bonus"

    kind: BonusKind
    money: Prizes
    section: Section | None = None

    @model_validator(mode="after")
    def _check_section(self) -> Self:
        if self.kind == "PZ" and self.section is None:
            raise BadValueError("setup.race.pz_without_section")
        if self.kind == "PQ" and self.section is not None:
            raise BadValueError("setup.race.pq_with_section")
        return self

    def as_bonus(self) -> Bonus:
        return Bonus(self.kind, tuple(self.money), self.section)


class FeatureTable(TomlTable):
    topic = "feature"

    note: Text = ""
    section: Section | None = None
    overtaking: list[Count] | None = None
    risk: Annotated[int, Field(ge=0, le=9)] = 0

    @model_validator(mode="after")
    def _check_section(self) -> Self:
        changes_the_race = self.risk > 0 or self.overtaking is not None
        if changes_the_race and self.section is None:
            raise BadValueError("setup.race.feature_without_section")
        return self

    def as_feature(self) -> Feature:
        overtaking = None if self.overtaking is None else tuple(self.overtaking)
        return Feature(self.note, self.section, overtaking, self.risk)


class RaceTable(TomlTable):
    topic = "race"

    name: Text = ""
    sections: Section = 3
    grid: Annotated[int, Field(ge=1, le=MAX_QUANTITY)] = 12
    overtaking: list[Count] = [2, 4, 8]
    place_money: Prizes = []
    training_places: Count = 0
    bonus: list[BonusTable] = []
    feature: list[FeatureTable] = []

    @model_validator(mode="after")
    def _check_sections(self) -> Self:
        """Refuses a bonus or a feature in a section that the race does not have."""
        tables: list[BonusTable | FeatureTable] = [*self.bonus, *self.feature]
        for table in tables:
            if table.section and table.section > self.sections:
                raise BadValueError("setup.race.no_such_section", section=table.section)
        return self

    def as_race(self) -> Race:
        return Race(
            name=self.name,
            sections=self.sections,
            grid=self.grid,
            overtaking=tuple(self.overtaking),
            place_money=tuple(self.place_money),
            bonuses=tuple(table.as_bonus() for table in self.bonus),
            features=tuple(table.as_feature() for table in self.feature),
            training_places=self.training_places,
        )


def race_table(race: Race) -> dict[str, Any]:
    """Returns the keys and values with which a file would give this race."""
    table: dict[str, Any] = plain(race)
    table["bonus"] = table.pop("bonuses", [])
    table["feature"] = table.pop("features", [])
    return table
