"""Stokk Kar, put together from its layers."""

from events.stokk_kar import EVENTS, NAME_FIELDS
from ledger.game import AtTable, on_use
from ledger.games.tabletop import table_game
from ledger.intake.stokk_kar.verbs import GRAMMAR
from ledger.rules.stokk_kar.rulebook import RULEBOOK
from projections.reports.stokk_kar import scene
from projections.state.stokk_kar import FOLD

GAME = table_game(
    "stokk-kar",
    EVENTS,
    FOLD,
    AtTable(GRAMMAR, RULEBOOK, scene),
    on_use("ledger.intake.stokk_kar.setup", "read_setup"),
    NAME_FIELDS,
)
