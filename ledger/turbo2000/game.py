"""Turbo 2000, put together from its layers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from events.codec import Codec
from events.turbo2000 import EVENTS, TEAM_FIELDS
from events.turbo2000.notices import ExtensionGranted
from ledger.core.game import Notice, RoundInputs, RulesVersion
from ledger.core.game_checks import Discrepancy
from ledger.core.mail_game import MailGame
from ledger.turbo2000.checks import TurboChecks
from ledger.turbo2000.reports import TurboReports
from projections.turbo2000 import SQL
from projections.turbo2000.state import FOLD, State
from projections.turbo2000.wording import TurboWording

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from datetime import datetime

    from events.base import Event
    from events.common import Announcement, Derived
    from ledger.core.amendable import Correction, Difference
    from ledger.core.history import History
    from ledger.core.round_in_play import RoundInPlay
    from ledger.core.writer import Writer
    from ledger.files.given import GivenFile
    from ledger.files.toml_file import TomlTable
    from ledger.journal.journal import Journal
    from ledger.journal.state import JournalState
    from ledger.store.private import Private
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.wording import Wording
    from projections.render.document import Page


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

    @property
    def reports(self) -> TurboReports:
        return TurboReports()

    @property
    def checks(self) -> TurboChecks:
        return TurboChecks()

    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.turbo2000.setup.opening import read_setup

        return read_setup(file)

    def warnings_at_start(self, state: State, now: datetime) -> list[str]:
        from ledger.turbo2000.setup.opening import warnings_at_start

        return warnings_at_start(state, now)

    def toml_files(self) -> dict[str, type[TomlTable]]:
        from ledger.turbo2000.setup.files import toml_files

        return toml_files()

    def journal(
        self, history: History[State], private: Private, now: datetime
    ) -> Journal[JournalState]:
        from ledger.turbo2000.desk.desk_journal import open_journal

        return open_journal(history, private, now)

    def has_sheets(self, writer: Writer[State]) -> bool:
        from ledger.turbo2000.desk.desk import Desk

        return Desk(writer.history, writer.private, writer.now).has_sheets()

    def warnings_on(self, writer: Writer[State], announced: Sequence[Announcement]) -> list[str]:
        """Returns a warning for each announced extension whose team has sent a sheet already."""
        from ledger.turbo2000.desk.desk import Desk
        from projections.hosting.messages import message

        desk = Desk(writer.history, writer.private, writer.now)
        return [
            message("master.sheet_is_in", team=event.team).as_warning(desk.say)
            for event in announced
            if isinstance(event, ExtensionGranted) and desk.waiting_of(event.round, event.team)
        ]

    def require_master_accepted(
        self, events: Sequence[Event], sheet: GivenFile, say: Wording
    ) -> None:
        from ledger.turbo2000.desk.master_faults import require_accepted

        require_accepted(events, sheet, say)

    def read_notice(self, state: State, file: GivenFile, reason: str, now: datetime) -> Notice:
        from ledger.turbo2000.setup.notice import read_notice

        return read_notice(state, file, reason, now)

    def can_announce(self, state: State, event: Announcement) -> bool:
        """Tells whether the rules allow the game master to announce this in the open round."""
        from ledger.turbo2000.audit.stated import is_possible

        if isinstance(event, ExtensionGranted) and state.beacon_source:
            # T49: during the extra time, the team could know the beacon, and so the dice.
            return False
        return is_possible(event)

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

    def difference(self, say: Wording) -> Difference[State]:
        from projections.turbo2000.reports import difference

        return difference.Difference(say)


VERSION_1 = TurboVersion(wording=TurboWording)
GAME = Turbo2000(
    name="turbo2000",
    codec=Codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1},
    sql=SQL,
    name_fields=TEAM_FIELDS,
)
