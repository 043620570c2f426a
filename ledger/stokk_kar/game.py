"""Stokk Kar, put together from its layers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from events.errors import IllegalActionError
from events.stokk_kar import EVENTS, NAME_FIELDS, OPENING_EVENTS
from events.stokk_kar.actions import CorrectStructure
from events.stokk_kar.outcomes import TeamBuilt
from ledger.core.game import RoundInputs
from ledger.core.game_checks import Discrepancy
from ledger.files.given import GivenFile
from ledger.stokk_kar.rules import version_3
from ledger.stokk_kar.rules.rulebook import RULEBOOK
from ledger.stokk_kar.rules.teams import built
from ledger.stokk_kar.verbs import GRAMMAR
from ledger.tabletop.game import TableChecks, TableGame, TableVersion, table_codec
from ledger.tabletop.outlook import Outlook
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.stokk_kar import SQL
from projections.stokk_kar.scene import scene
from projections.stokk_kar.state import FOLD
from projections.stokk_kar.state.model import State
from projections.stokk_kar.wording import StokkKarWording, StokkKarWording2, StokkKarWording3
from projections.stokk_kar.workshop import glossary

if TYPE_CHECKING:
    from ledger.files.toml_file import TomlTable
    from projections.tabletop.staging import Staging


class StokkKarChecks(TableChecks[State]):
    discretion = (*TableChecks.discretion, CorrectStructure)

    def opening_faults(self, play: Play) -> Iterator[Discrepancy]:
        """Finds each team of the setup whose build is illegal, or gives another armour or move."""
        for event in play.all(TeamBuilt):
            try:
                is_possible = event == built(name=event.team, build=event.build)
            except IllegalActionError:
                is_possible = False
            if not is_possible:
                yield Discrepancy(play.events.index(event), "impossible", None, event)


class StokkKar(TableGame[State]):
    @property
    def checks(self) -> StokkKarChecks:
        return StokkKarChecks(self)

    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.stokk_kar.setup import read_setup

        return read_setup(file)

    def setup_keys(self) -> "type[TomlTable]":
        from ledger.stokk_kar.setup import Setup

        return Setup

    def outlook(self, state: State, say: Wording) -> Outlook:
        from ledger.stokk_kar.outlook import outlook

        return outlook(self, state, say)

    def staging(self) -> "type[Staging[State]]":
        from projections.stokk_kar.replay import DerbyStaging

        return DerbyStaging


VERSION_1 = TableVersion(
    wording=StokkKarWording,
    grammar=GRAMMAR,
    rulebook=RULEBOOK,
    scene=scene,
    glossary=glossary,
    later_house_rules=("unwelcome_round",),
)
VERSION_2 = replace(VERSION_1, wording=StokkKarWording2)
VERSION_3 = replace(
    VERSION_2, wording=StokkKarWording3, replacements=version_3.REPLACEMENTS, later_house_rules=()
)
GAME = StokkKar(
    name="stokk-kar",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1, 2: VERSION_2, 3: VERSION_3},
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
