"""Autoscooter, put together from its layers."""

from events.autoscooter import EVENTS, NAME_FIELDS
from ledger.game import AtTable, on_use
from ledger.games.tabletop import table_game
from ledger.intake.autoscooter.verbs import GRAMMAR
from ledger.rules.autoscooter.rulebook import RULEBOOK
from projections.reports.autoscooter import scene
from projections.state.autoscooter import FOLD

GAME = table_game(
    "autoscooter",
    EVENTS,
    FOLD,
    AtTable(GRAMMAR, RULEBOOK, scene),
    on_use("ledger.intake.autoscooter.setup", "read_setup"),
    NAME_FIELDS,
)
