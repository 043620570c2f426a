"""The setup of Stokk Kar: its one house rule, and teams."""

from collections.abc import Iterator
from functools import partial

from events.base import Event
from events.stokk_kar.outcomes import RulesSet
from events.stokk_kar.terms import Advantage, Build, Drawback, HouseRules, Role, Weapon, Weight
from events.tabletop import SETUP
from ledger.files.house_rules import settings_in
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.stokk_kar.rules.teams import built
from ledger.tabletop.setup import Name, TableSetup, check_distinct, judged, opening
from projections.stokk_kar.wording import StokkKarWording


class Team(TomlTable):
    name: Name
    weight: Weight
    weapon: Weapon
    crew: list[Role]
    advantages: list[Advantage] = []
    drawbacks: list[Drawback] = []
    second: Weapon | None = None


class Setup(TableSetup):
    team: list[Team] = []


def _events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    yield RulesSet(HouseRules(**settings_in(setup.rules)), rule=SETUP)
    check_distinct(file, "team", [team.name for team in setup.team])
    for index, team in enumerate(setup.team):
        parts = settings_in(team)
        with judged(file, ("team", index), StokkKarWording):
            yield built(parts.pop("name"), Build(**parts))


read_setup = partial(opening, model=Setup, house_rules=HouseRules, own_events=_events)
