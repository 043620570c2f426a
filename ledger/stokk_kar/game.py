"""Stokk Kar, put together from its layers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from events.stokk_kar import EVENTS, NAME_FIELDS, OPENING_EVENTS
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.stokk_kar.rules.rulebook import RULEBOOK
from ledger.stokk_kar.verbs import GRAMMAR
from ledger.tabletop.game import TableGame, TableVersion, table_codec
from projections.stokk_kar import SQL
from projections.stokk_kar.scene import scene
from projections.stokk_kar.state import FOLD
from projections.stokk_kar.state.model import State
from projections.stokk_kar.wording import StokkKarWording, StokkKarWording2

if TYPE_CHECKING:
    from ledger.files.toml_file import TomlTable


class StokkKar(TableGame[State]):
    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.stokk_kar.setup import read_setup

        return read_setup(file)

    def setup_keys(self) -> "type[TomlTable]":
        from ledger.stokk_kar.setup import Setup

        return Setup


VERSION_1 = TableVersion(wording=StokkKarWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene)
VERSION_2 = replace(VERSION_1, wording=StokkKarWording2)
GAME = StokkKar(
    name="stokk-kar",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1, 2: VERSION_2},
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
