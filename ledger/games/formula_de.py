"""The Formula Dé league, put together from its layers."""

from dataclasses import replace

from events.formula_de import EVENTS, NAME_FIELDS
from ledger.game import Amending, AtTable, League, on_use
from ledger.games.tabletop import table_game
from ledger.intake.formula_de.verbs import GRAMMAR
from ledger.rules.formula_de.rulebook import RULEBOOK
from projections.reports.formula_de.difference import Difference
from projections.reports.formula_de.explanation import explain
from projections.reports.formula_de.scene import scene
from projections.reports.formula_de.standings import standings
from projections.state.formula_de import FOLD

GAME = replace(
    table_game(
        "formula-de",
        EVENTS,
        FOLD,
        AtTable(GRAMMAR, RULEBOOK, scene),
        on_use("ledger.intake.formula_de.setup", "read_setup"),
        NAME_FIELDS,
        standings,
    ),
    explain=explain,
    site=on_use("projections.paper.formula_de", "site"),
    league=League(
        on_use("ledger.formula_de.importing", "import_results"),
        on_use("ledger.formula_de.grid", "grid"),
    ),
    amending=Amending(on_use("ledger.formula_de.record", "corrected"), Difference),
)
