"""Wide turns, put together from its layers."""

from events.wide_turns import EVENTS, NAME_FIELDS, OPENING_EVENTS
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.tabletop.game import TableGame, TableVersion, table_codec
from ledger.wide_turns.rules.rulebook import RULEBOOK
from ledger.wide_turns.verbs import GRAMMAR
from projections.wide_turns import SQL
from projections.wide_turns.scene import scene
from projections.wide_turns.state import FOLD, State
from projections.wide_turns.wording import WideTurnsWording


class WideTurns(TableGame[State]):
    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.wide_turns.setup import read_setup

        return read_setup(file)


VERSION_1 = TableVersion(wording=WideTurnsWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene)
GAME = WideTurns(
    name="wide-turns",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
