"""Turbo 2000, put together from its layers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from events.codec import Codec
from events.errors import PitbookError
from events.turbo2000 import EVENTS, OPENING_EVENTS, TEAM_FIELDS
from events.turbo2000.master import MasterAct
from events.turbo2000.notices import ExtensionGranted
from events.turbo2000.orders import DESK_ACTS, SheetReceived
from events.turbo2000.remarks import LineRejected
from ledger.core.game import Discrepancy, Notice, Progress, RoundInputs, RulesVersion
from ledger.core.mail_game import Desk, MailGame
from projections.turbo2000 import SQL
from projections.turbo2000.state import FOLD, State
from projections.turbo2000.wording import TurboWording, remark_in_words

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from datetime import datetime

    from events.base import Event
    from events.common import Announcement, Derived
    from ledger.core.amendable import Correction, Difference
    from ledger.core.dice import MasterSeed
    from ledger.core.history import History
    from ledger.core.round_in_play import RoundInPlay
    from ledger.core.sheet_findings import Answers, SheetFinding
    from ledger.core.writer import Clock
    from ledger.files.given import GivenFile
    from ledger.files.toml_file import TomlTable
    from ledger.journal.journal import Journal
    from ledger.journal.state import JournalState
    from ledger.mail.submission import Submission, Submissions
    from ledger.store.folder import Folder
    from ledger.store.private import Private
    from projections.core.archive import Archive
    from projections.core.editions import SiteContents
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.story import Question
    from projections.core.wording import Wording
    from projections.render.document import Page, Site


class TurboVersion(RulesVersion[State]):
    def decide(self, in_play: RoundInPlay[State]) -> None:
        from ledger.turbo2000.rules.round import decide_round

        decide_round(in_play)

    def sums(self, before: State, events: Sequence[Event], after: State) -> Iterable[Discrepancy]:
        from ledger.turbo2000.sums import discrepancies

        return discrepancies(before, events, after)

    def gazette(self, before: State, play: Play, after: State, say: Wording) -> Report:
        from projections.turbo2000.reports.gazette import gazette

        return gazette(before, play, after, say)

    def paper(self, before: State, play: Play, after: State, say: Wording) -> Page:
        from projections.turbo2000.pages.gazette import paper

        return paper(before, play, after, say)


class Turbo2000(MailGame[State]):
    CAN_REFIT = True

    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.turbo2000.setup.opening import read_setup

        return read_setup(file)

    def toml_files(self) -> dict[str, type[TomlTable]]:
        from ledger.post.setup import Settings
        from ledger.turbo2000.setup.files import toml_files

        return {**toml_files(), "post": Settings}

    def desk(
        self,
        history: History[State],
        private: Private | None,
        now: datetime,
        lang: str | None = None,
    ) -> Desk:
        from ledger.turbo2000.desk.desk import OrderDesk

        return OrderDesk(history, private, now, lang)

    def journal(
        self, history: History[State], private: Private, now: datetime
    ) -> Journal[JournalState]:
        from ledger.turbo2000.desk.desk_journal import open_journal

        return open_journal(history, private, now)

    def require_master_accepted(
        self, events: Sequence[Event], sheet: GivenFile, say: Wording
    ) -> None:
        """The game master is there to mend his own sheet, so a fault in it stops the round."""
        faults = [
            f"{say('toml.place', file=sheet.name, line=event.line)}: "
            f"{remark_in_words(event, say)} ({event.rule})"
            for event in events
            if type(event) is LineRejected and event.team is None
        ]
        if faults:
            raise PitbookError("\n".join([*faults, say("post.round.not_played")]))

    def simulate(
        self,
        folder: Folder,
        clock: Clock,
        teams: int,
        seasons: int,
        master_seed: MasterSeed,
        lang: str,
        progress: Progress | None,
    ) -> None:
        from ledger.turbo2000.computer_teams.season import simulate

        simulate(self, folder, clock, teams, seasons, master_seed, lang, progress)

    def read_notice(self, state: State, file: GivenFile, reason: str, now: datetime) -> Notice:
        from ledger.turbo2000.setup.notice import read_notice

        return read_notice(state, file, reason, now)

    def can_announce(self, state: State, event: Announcement) -> bool:
        from ledger.turbo2000.audit.stated import is_possible

        if isinstance(event, ExtensionGranted) and state.beacon_source:
            # T49
            return False
        return is_possible(event)

    def opening_faults(self, play: Play) -> Iterable[Discrepancy]:
        from ledger.turbo2000.audit.stated import impossible_opening

        return impossible_opening(play)

    def input_faults(
        self, before: State, play: Play, replaced: Play | None
    ) -> Iterable[Discrepancy]:
        from ledger.turbo2000.audit.read_back import false_completions, misquoted_orders
        from ledger.turbo2000.audit.sheet_hashes import wrong_hashes
        from ledger.turbo2000.audit.stated import impossible_master_orders

        return [
            *wrong_hashes(play),
            *misquoted_orders(play),
            *false_completions(before, play, replaced),
            *impossible_master_orders(play),
        ]

    def corrected(
        self, history: History[State], play: Play, before: State, correction: Correction
    ) -> RoundInputs:
        from ledger.turbo2000.desk.past_sheets import corrected

        return corrected(history, play, before, correction)

    def also_corrected(self, history: History[State], correction: Correction) -> list[str]:
        from ledger.turbo2000.desk.past_sheets import later_rounds

        return later_rounds(history, correction)

    def derived_inputs(self, old: Play, inputs: Sequence[Event], *, refit: bool) -> list[Derived]:
        from ledger.turbo2000.audit.lines_stood import lines_stood

        return lines_stood(old, inputs, refit=refit)

    def sheet_hashes(self, play: Play) -> list[str]:
        return [sheet.hash for sheet in play.all(SheetReceived)]

    def holds_sheets(self, submission: Submission) -> bool:
        from ledger.turbo2000.desk.incoming import read_incoming

        return any(incoming.sheets for incoming in read_incoming([submission]))

    def compare_sheets(
        self, history: History[State], submissions: Submissions, answers: Answers, say: Wording
    ) -> list[SheetFinding]:
        from ledger.turbo2000.audit.kept_sheets import compare

        return compare(history, submissions, answers, say)

    def difference(self, say: Wording) -> Difference[State]:
        from projections.turbo2000.reports import difference

        return difference.Difference(say)

    def standings(self, state: State, say: Wording) -> Report:
        from projections.turbo2000.reports.standings import standings

        return standings(state, say)

    def snapshot(self, state: State) -> dict[str, Any]:
        from projections.turbo2000.reports.listing import snapshot

        return snapshot(state)

    def explain(
        self, before: State, play: Play, after: State, question: Question, say: Wording
    ) -> Report:
        from projections.turbo2000.reports.explanation import explain

        return explain(before, play, after, question, say)

    def site(self, contents: SiteContents[State], say: Wording) -> Site:
        from projections.turbo2000.pages.site import site

        return site(contents, say)

    def archive(self, now: State, say: Wording) -> Archive[State]:
        from projections.turbo2000.pages.archive import RoundArchive

        return RoundArchive(now, say)

    def statement(self, team: str, plays: Iterable[Play], say: Wording) -> Report:
        from projections.turbo2000.reports.finances import statement

        return statement(team, plays, say)

    def beancount(self, name: str, rounds: Iterable[tuple[Play, State]]) -> Iterator[str]:
        from projections.turbo2000.reports.beancount import journal

        return journal(name, rounds)


VERSION_1 = TurboVersion(wording=TurboWording)
GAME = Turbo2000(
    name="turbo2000",
    codec=Codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    sql=SQL,
    name_fields=TEAM_FIELDS,
    opening_events=OPENING_EVENTS,
    discretion=(MasterAct, *DESK_ACTS),
)
