"""The Formula Dé league, put together from its layers."""

from collections.abc import Sequence
from pathlib import Path

from events.formula_de import EVENTS, NAME_FIELDS
from ledger.amendable import Correction
from ledger.game import Paperwork
from ledger.history import History
from ledger.intake.formula_de.verbs import GRAMMAR
from ledger.rules.formula_de.rulebook import RULEBOOK
from ledger.tabletop.game import TableVersion, table_codec
from ledger.tabletop.league import League
from projections.paper.document import Edition, Site
from projections.plays import Play
from projections.reports.formula_de.difference import Difference
from projections.reports.formula_de.explanation import explain
from projections.reports.formula_de.scene import scene
from projections.reports.formula_de.standings import standings
from projections.reports.report import Report
from projections.reports.story import Question
from projections.state.formula_de import FOLD
from projections.state.formula_de.model import State
from projections.wording import Wording
from projections.wording.formula_de import LeagueWording


class FormulaDe(League[State]):
    def read_setup(self, path: Path | None) -> Paperwork:
        from ledger.intake.formula_de.setup import read_setup

        return read_setup(path)

    def explain(
        self, before: State, play: Play, after: State, question: Question, say: Wording
    ) -> Report:
        return explain(play, after, question, say)

    def site(self, editions: Sequence[Edition[State]], seal: str, say: Wording) -> Site:
        from projections.paper.formula_de import LeagueSite

        return LeagueSite(editions, seal, say).whole()

    def import_results(self, history: History[State], path: Path, reason: str | None) -> Report:
        from ledger.formula_de.importing import import_results

        return import_results(self, history, path, reason)

    def grid(self, state: State, names: Sequence[str], say: Wording) -> Report:
        from ledger.formula_de.grid import grid

        return grid(state, names, say)

    def corrected(
        self, history: History[State], play: Play, before: State, correction: Correction
    ) -> Paperwork:
        from ledger.formula_de.record import corrected

        return corrected(history, play, before, correction)

    def difference(self, say: Wording) -> Difference:
        return Difference(say)


VERSION_1 = TableVersion(
    wording=LeagueWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene, standings=standings
)
GAME = FormulaDe(
    name="formula-de",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    shelves=("tabletop", "formula-de"),
    name_fields=NAME_FIELDS,
)
