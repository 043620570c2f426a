"""Stokk Kar, put together from its layers."""

from pathlib import Path

from events.stokk_kar import EVENTS, NAME_FIELDS
from ledger.game import Paperwork
from ledger.intake.stokk_kar.verbs import GRAMMAR
from ledger.rules.stokk_kar.rulebook import RULEBOOK
from ledger.tabletop.game import TableGame, TableVersion, table_codec
from projections.reports.stokk_kar import scene
from projections.state.stokk_kar import FOLD
from projections.state.stokk_kar.model import State
from projections.wording.stokk_kar import StokkKarWording


class StokkKar(TableGame[State]):
    def read_setup(self, path: Path | None) -> Paperwork:
        from ledger.intake.stokk_kar.setup import read_setup

        return read_setup(path)


VERSION_1 = TableVersion(wording=StokkKarWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene)
GAME = StokkKar(
    name="stokk-kar",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    shelves=("tabletop", "stokk-kar"),
    name_fields=NAME_FIELDS,
)
