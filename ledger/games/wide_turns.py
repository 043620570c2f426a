"""Wide turns, put together from its layers."""

from events.wide_turns import EVENTS, NAME_FIELDS
from ledger.game import AtTable, on_use
from ledger.games.tabletop import table_game
from ledger.intake.wide_turns.verbs import GRAMMAR
from ledger.rules.wide_turns.rulebook import RULEBOOK
from projections.reports.wide_turns import scene
from projections.state.wide_turns import FOLD

GAME = table_game(
    "wide-turns",
    EVENTS,
    FOLD,
    AtTable(GRAMMAR, RULEBOOK, scene),
    on_use("ledger.intake.wide_turns.setup", "read_setup"),
    NAME_FIELDS,
)
