"""The Formula Dé league, put together from its layers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

from events.common import Announcement
from events.formula_de import EVENTS, NAME_FIELDS, OPENING_EVENTS
from events.formula_de.actions import (
    Cancel,
    CorrectXp,
    LateReport,
    MakeDeal,
    RaceReported,
    Rename,
    RollOffer,
)
from events.formula_de.league import SponsorsAnnounced
from events.formula_de.terms import MAX_CARS, SPONSORS
from events.tabletop import Abandon, Afterthought
from ledger.core.amendable import Correction
from ledger.core.game import Notice, RoundInputs
from ledger.core.game_checks import Discrepancy
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.formula_de.rules.rulebook import RULEBOOK
from ledger.formula_de.rules.version_2 import REPLACEMENTS
from ledger.formula_de.verbs import GRAMMAR
from ledger.tabletop.game import TableChecks, TableReports, TableVersion, table_codec
from ledger.tabletop.league import ImportOptions, League, NightSoFar
from ledger.tabletop.outlook import Outlook
from projections.core.editions import SiteContents
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.story import Question
from projections.core.wording import Wording
from projections.formula_de import SQL
from projections.formula_de.archive import RaceArchive
from projections.formula_de.difference import Difference
from projections.formula_de.explanation import explain
from projections.formula_de.race_summary import race_summary, summary_page
from projections.formula_de.scene import scene, scene_up_to_version_2
from projections.formula_de.standings import standings
from projections.formula_de.state import FOLD
from projections.formula_de.state.model import State
from projections.formula_de.wording import LeagueWording, LeagueWording2, LeagueWording3
from projections.render.document import Page, Site
from projections.tabletop.commentary import RoundStory

if TYPE_CHECKING:
    from ledger.files.toml_file import TomlTable
    from projections.tabletop.staging import Staging


class LeagueReports(TableReports[State]):
    def explain(
        self, before: State, play: Play, after: State, question: Question, say: Wording
    ) -> Report:
        return explain(before, play, after, question, say)

    def site(self, contents: SiteContents[State], say: Wording) -> Site:
        from projections.formula_de.site import LeagueSite

        return LeagueSite(contents, say, self._game.staging()).whole()

    def archive(self, now: State, say: Wording) -> RaceArchive:
        return RaceArchive(now, say)


class LeagueChecks(TableChecks[State]):
    discretion = (Abandon, Rename, CorrectXp, Cancel, RollOffer, MakeDeal)

    def input_faults(
        self, before: State, play: Play, replaced: Play | None
    ) -> Iterator[Discrepancy]:
        """Makes the checks of any table game, and finds imports with an impossible NPC count."""
        yield from super().input_faults(before, play, replaced)
        for report in play.all(RaceReported):
            if not 0 <= report.npcs <= MAX_CARS:
                yield Discrepancy(play.events.index(report), "impossible", None, report)


class FormulaDe(League[State]):
    @property
    def reports(self) -> LeagueReports:
        return LeagueReports(self)

    @property
    def checks(self) -> LeagueChecks:
        return LeagueChecks(self)

    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.formula_de.setup import read_setup

        return read_setup(file)

    def setup_keys(self) -> "type[TomlTable]":
        from ledger.formula_de.setup import Setup

        return Setup

    def outlook(self, state: State, say: Wording) -> Outlook:
        from ledger.formula_de.outlook import outlook

        return outlook(state, say)

    def staging(self) -> "type[Staging[State]]":
        from projections.formula_de.replay import RaceStaging

        return RaceStaging

    def notice_keys(self) -> "type[TomlTable]":
        from ledger.formula_de.setup import LeagueNotice

        return LeagueNotice

    def objection_to_house_rules(self, state: State) -> str | None:
        if state.playing or state.is_in_season:
            return "announce.rules_within_season"
        return None

    def read_notice(self, state: State, file: GivenFile, reason: str, now: datetime) -> Notice:
        from ledger.formula_de.setup import read_league_notice

        return read_league_notice(state, file, reason, self.objection_to_house_rules(state))

    def can_announce(self, state: State, event: Announcement) -> bool:
        """Tells whether an announcement is allowed in this state.

        A table of sponsors must be full or empty. Each sponsor needs a price, and a name of its
        own. The sponsors can change at any time between two races.
        """
        if isinstance(event, SponsorsAnnounced):
            priced_names = {offer.sponsor for offer in event.sponsors if offer.prices}
            is_all_or_none = len(event.sponsors) in (0, SPONSORS)
            is_sound = is_all_or_none and len(priced_names) == len(event.sponsors)
            names_only_listed = priced_names >= {*event.renamed.values(), *event.mended}
            return is_sound and names_only_listed and not state.playing
        return super().can_announce(state, event)

    def add_afterthought(self, writer: Writer[State], late: Afterthought) -> RoundStory:
        from ledger.formula_de.late import add_report

        return add_report(self, GRAMMAR, writer, cast(LateReport, late))

    def import_results(
        self, writer: Writer[State], file: GivenFile, options: ImportOptions
    ) -> Report:
        from ledger.formula_de.spreadsheets.importing import import_results

        return import_results(self, writer, file, options)

    def grid(self, history: History[State], names: Sequence[str], say: Wording) -> Report:
        from ledger.formula_de.grid import grid

        return grid(self.version(history.open_version()), history.open_state(), names, say)

    def sponsors(self, state: State, say: Wording) -> Report:
        from projections.formula_de.sponsors import sponsors

        return sponsors(state, say).report()

    def race_night(
        self, history: History[State], night: NightSoFar, say: Wording
    ) -> dict[str, Any]:
        from ledger.formula_de.race_night import race_night

        return race_night(history, night, say)

    def newcomer(self, state: State, name: str, say: Wording) -> dict[str, str]:
        from ledger.formula_de.race_night import newcomer

        return newcomer(state, name, say)

    def past_results(self, history: History[State]) -> list[dict[str, Any]]:
        from ledger.formula_de.past_results import past_results

        return past_results(history)

    def race_summary(self, state: State, say: Wording) -> Report:
        return race_summary(state, say)

    def summary_page(self, state: State, say: Wording) -> Page:
        return summary_page(state, say)

    def corrected(
        self, history: History[State], play: Play, before: State, correction: Correction
    ) -> RoundInputs:
        from ledger.formula_de.spreadsheets.record import corrected

        return corrected(history, play, before, correction)

    def difference(self, say: Wording) -> Difference:
        return Difference(say)


VERSION_1 = TableVersion(
    wording=LeagueWording,
    grammar=GRAMMAR,
    rulebook=RULEBOOK,
    scene=scene,
    released_scene=scene_up_to_version_2,
    standings=standings,
)
VERSION_2 = replace(VERSION_1, wording=LeagueWording2, replacements=REPLACEMENTS)
VERSION_3 = replace(VERSION_2, wording=LeagueWording3, released_scene=None)
GAME = FormulaDe(
    name="formula-de",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1, 2: VERSION_2, 3: VERSION_3},
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
