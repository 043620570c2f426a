"""The Formula Dé league, put together from its layers."""

from collections.abc import Iterator, Sequence

from events.formula_de import EVENTS, NAME_FIELDS, OPENING_EVENTS
from events.formula_de.actions import RaceReported
from events.formula_de.terms import MAX_CARS
from ledger.core.amendable import Correction
from ledger.core.game import Discrepancy, RoundInputs
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.formula_de.rules.rulebook import RULEBOOK
from ledger.formula_de.verbs import GRAMMAR
from ledger.tabletop.game import TableVersion, table_codec
from ledger.tabletop.league import League
from projections.core.editions import Edition
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.story import Question
from projections.core.wording import Wording
from projections.formula_de import SQL
from projections.formula_de.difference import Difference
from projections.formula_de.explanation import explain
from projections.formula_de.scene import scene
from projections.formula_de.standings import standings
from projections.formula_de.state import FOLD
from projections.formula_de.state.model import State
from projections.formula_de.wording import LeagueWording
from projections.render.document import Site


class FormulaDe(League[State]):
    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.formula_de.setup import read_setup

        return read_setup(file)

    def input_faults(
        self, before: State, play: Play, replaced: Play | None
    ) -> Iterator[Discrepancy]:
        yield from super().input_faults(before, play, replaced)
        for report in play.all(RaceReported):
            if not 0 <= report.npcs <= MAX_CARS:
                yield Discrepancy(play.events.index(report), "impossible", None, report)

    def explain(
        self, before: State, play: Play, after: State, question: Question, say: Wording
    ) -> Report:
        return explain(before, play, after, question, say)

    def site(self, editions: Sequence[Edition[State]], now: State, seal: str, say: Wording) -> Site:
        from projections.formula_de.site import LeagueSite

        return LeagueSite(editions, seal, say).whole()

    def import_results(self, writer: Writer[State], file: GivenFile, reason: str | None) -> Report:
        from ledger.formula_de.importing import import_results

        return import_results(self, writer, file, reason)

    def grid(self, state: State, names: Sequence[str], say: Wording) -> Report:
        from ledger.formula_de.grid import grid

        return grid(state, names, say)

    def corrected(
        self, history: History[State], play: Play, before: State, correction: Correction
    ) -> RoundInputs:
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
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
