"""The tables that the setup file and the game master's sheet have in common."""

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
from ledger.files.toml_file import Text, TomlTable, Words
from ledger.journal.players import NamedPlayer
from ledger.mail.addresses import mail_addresses
from ledger.turbo2000.rules.teams import TEAM_NAME
from ledger.turbo2000.sheets.orders import read_counted_parts

_MAX_NAME_LENGTH = 40


def _team_name(name: str) -> str:
    name = plain_punctuation(name)
    if not TEAM_NAME.fullmatch(name) or len(name) > _MAX_NAME_LENGTH:
        raise ValueError(f"a team's name is letters, digits and inner hyphens, not {name!r}")
    return name


def _driver_name(name: str) -> str:
    name = plain_punctuation(name)
    if re.search(r"[/#:*+=\ufffd]|-F ?[0-9]+\Z", name, re.I) or len(name) > _MAX_NAME_LENGTH:
        raise ValueError(
            f"a driver's name has up to {_MAX_NAME_LENGTH} characters, without / # : * + = "
            f"and without his rating, not {name!r}"
        )
    return name


def counted_part(text: str) -> tuple[int, Part]:
    try:
        [(quantity, part)] = read_counted_parts(plain_punctuation(text)[:100])
    except (UnreadableError, ValueError) as error:
        raise ValueError(
            f'expected a part like "Ford-W6" or "3 Pirelli-R10", not {text!r}'
        ) from error
    return quantity, part


def _readable_part(text: str) -> str:
    counted_part(text)
    return text


def _whole_prizes(prizes: list[int]) -> list[int]:
    # `[700,500, 550,250]` is valid TOML: four prizes, and not the two that were meant.
    if prizes and len(prizes) % 2 == 0 and max(prizes) < 1000 and min(prizes[1::2]) >= 100:
        raise ValueError("these look like amounts with commas in them. Write 700500, not 700,500")
    return prizes


def _contact(text: str) -> str:
    if "@" in text and not mail_addresses(text):
        raise ValueError('expected an address like "gm@example.org"')
    return text


def _site(text: str) -> str:
    if text and not re.fullmatch(r"https?://[^\s/<>\"]+[^\s<>\"]*", text):
        raise ValueError('expected a web address like "https://example.org/turbo/"')
    return text


Contact = Annotated[Text, AfterValidator(_contact), Field(max_length=200)]
SiteAddress = Annotated[Text, AfterValidator(_site), Field(max_length=200)]
Money = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Prizes = Annotated[list[Money], AfterValidator(_whole_prizes)]
SignedMoney = Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Count = Annotated[int, Field(ge=0, le=MAX_QUANTITY)]
Rating = Annotated[int, Field(ge=1, le=MAX_RATING)]
Section = Annotated[int, Field(ge=1, le=MAX_SECTIONS)]
TeamName = Annotated[Words, AfterValidator(_team_name)]
DriverName = Annotated[Words, AfterValidator(_driver_name)]
CountedPart = Annotated[Words, AfterValidator(_readable_part)]


RulesTable: Any = rules_table(HouseRules)


class HandoverTable(TomlTable):
    team: TeamName
    player: Words
    address: Words

    def new_player(self, team: str, label: str) -> NamedPlayer:
        return NamedPlayer(team, label, self.player, self.address, takes_over=True)


class BonusTable(TomlTable):
    kind: BonusKind
    money: Prizes
    section: Section | None = None

    @model_validator(mode="after")
    def _section_fits_kind(self) -> Self:
        if self.kind == "PZ" and self.section is None:
            raise ValueError("a PZ bonus needs the section after which it is paid")
        if self.kind == "PQ" and self.section is not None:
            raise ValueError("a PQ bonus is for the grid, and has no section")
        return self


class FeatureTable(TomlTable):
    note: Text = ""
    section: Section | None = None
    overtaking: list[Count] | None = None
    risk: Annotated[int, Field(ge=0, le=9)] = 0

    @model_validator(mode="after")
    def _change_has_section(self) -> Self:
        if self.section is None and (self.risk or self.overtaking is not None):
            raise ValueError("a feature with risk or overtaking needs its section")
        return self


class RaceTable(TomlTable):
    name: Text = ""
    sections: Section = 3
    grid: Annotated[int, Field(ge=1, le=MAX_QUANTITY)] = 12
    overtaking: list[Count] = [2, 4, 8]
    place_money: Prizes = []
    training_places: Count = 0
    bonus: list[BonusTable] = []
    feature: list[FeatureTable] = []

    @model_validator(mode="after")
    def _sections_exist(self) -> Self:
        for section in [bonus.section for bonus in self.bonus] + [f.section for f in self.feature]:
            if section and section > self.sections:
                raise ValueError(
                    f"a bonus or feature names section {section}, which this race lacks"
                )
        return self

    def race(self) -> Race:
        return Race(
            name=self.name,
            sections=self.sections,
            grid=self.grid,
            overtaking=tuple(self.overtaking),
            place_money=tuple(self.place_money),
            bonuses=tuple(Bonus(b.kind, tuple(b.money), b.section) for b in self.bonus),
            features=tuple(
                Feature(
                    f.note, f.section, None if f.overtaking is None else tuple(f.overtaking), f.risk
                )
                for f in self.feature
            ),
            training_places=self.training_places,
        )


def race_table(race: Race) -> dict[str, Any]:
    """As a file would give it."""
    table: dict[str, Any] = plain(race)
    return {"bonus": table.pop("bonuses", []), "feature": table.pop("features", [])} | table
