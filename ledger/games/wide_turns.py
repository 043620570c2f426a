"""Wide turns, put together from its layers."""

from pathlib import Path

from events.wide_turns import EVENTS, NAME_FIELDS
from ledger.game import Paperwork
from ledger.intake.wide_turns.verbs import GRAMMAR
from ledger.rules.wide_turns.rulebook import RULEBOOK
from ledger.tabletop.game import TableGame, TableVersion, table_codec
from projections.reports.wide_turns import scene
from projections.state.wide_turns import FOLD, State
from projections.wording.wide_turns import WideTurnsWording


class WideTurns(TableGame[State]):
    def read_setup(self, path: Path | None) -> Paperwork:
        from ledger.intake.wide_turns.setup import read_setup

        return read_setup(path)


VERSION_1 = TableVersion(wording=WideTurnsWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene)
GAME = WideTurns(
    name="wide-turns",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    shelves=("tabletop", "wide-turns"),
    name_fields=NAME_FIELDS,
)
