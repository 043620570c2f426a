"""The setup of Stokk Kar: its house rules, and teams."""

from collections.abc import Iterator
from typing import Annotated

from events.base import Event
from events.stokk_kar.outcomes import RulesSet
from events.stokk_kar.terms import Advantage, Build, Drawback, HouseRules, Role, Weapon, Weight
from events.tabletop import SETUP
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in, with_rules_table
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.stokk_kar.rules.teams import built
from ledger.tabletop.setup import (
    Name,
    TableSetup,
    check_distinct,
    illegal_as_fault,
    opening,
    or_its_term,
)
from projections.hosting.wording.files import file_wording
from projections.stokk_kar.wording import VOCABULARY, StokkKarWording

_Weight = Annotated[Weight, or_its_term(Weight, "weight", VOCABULARY)]
_Weapon = Annotated[Weapon, or_its_term(Weapon, "weapon", VOCABULARY)]
_Role = Annotated[Role, or_its_term(Role, "crew", VOCABULARY)]
_Advantage = Annotated[Advantage, or_its_term(Advantage, "advantages", VOCABULARY)]
_Drawback = Annotated[Drawback, or_its_term(Drawback, "drawbacks", VOCABULARY)]


class Team(TomlTable):
    topic = "team"

    name: Name
    weight: _Weight
    weapon: _Weapon
    crew: list[_Role]
    advantages: list[_Advantage] = []
    drawbacks: list[_Drawback] = []
    second: _Weapon | None = None

    def as_build(self) -> Build:
        return Build(
            weight=self.weight,
            weapon=self.weapon,
            crew=tuple(self.crew),
            advantages=tuple(self.advantages),
            drawbacks=tuple(self.drawbacks),
            second=self.second,
        )


class Setup(TableSetup):
    team: list[Team] = []


def read_setup(given: GivenFile | None) -> RoundInputs:
    """Returns the events that start a campaign, or raises the faults of its setup."""
    file = TomlFile(given, file_wording(StokkKarWording))
    setup = file.load(with_rules_table(Setup, HouseRules))
    return opening(setup, file, _game_events(setup, file))


def _game_events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    """Yields the house rules and the teams, and notes each team that the rules do not allow."""
    yield RulesSet(HouseRules(**settings_in(setup.rules)), rule=SETUP)
    check_distinct(file, "team", [team.name for team in setup.team])
    for index, team in enumerate(setup.team):
        with illegal_as_fault(file, ("team", index), StokkKarWording):
            yield built(team.name, team.as_build())
