"""Autoscooter, put together from its layers."""

from pathlib import Path

from events.autoscooter import EVENTS, NAME_FIELDS
from ledger.game import Paperwork
from ledger.intake.autoscooter.verbs import GRAMMAR
from ledger.rules.autoscooter.rulebook import RULEBOOK
from ledger.tabletop.game import TableGame, TableVersion, table_codec
from projections.reports.autoscooter import scene
from projections.state.autoscooter import FOLD, State
from projections.wording.autoscooter import AutoscooterWording


class Autoscooter(TableGame[State]):
    def read_setup(self, path: Path | None) -> Paperwork:
        from ledger.intake.autoscooter.setup import read_setup

        return read_setup(path)


VERSION_1 = TableVersion(
    wording=AutoscooterWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene
)
GAME = Autoscooter(
    name="autoscooter",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    shelves=("tabletop", "autoscooter"),
    name_fields=NAME_FIELDS,
)
