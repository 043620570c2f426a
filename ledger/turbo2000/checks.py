"""Where each of the audit's checks of Turbo 2000 comes from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from events.turbo2000 import OPENING_EVENTS
from events.turbo2000.master import MasterAct
from events.turbo2000.orders import DESK_ACTS, SheetReceived
from ledger.core.game_checks import Discrepancy
from ledger.core.mail_game import MailChecks
from projections.turbo2000.state import State

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ledger.core.history import History
    from ledger.core.sheet_findings import Answers, SheetFinding
    from ledger.mail.submission import Submission, Submissions
    from projections.core.plays import Play
    from projections.core.wording import Wording


class TurboChecks(MailChecks[State]):
    opening_events = OPENING_EVENTS
    discretion = (MasterAct, *DESK_ACTS)

    def opening_faults(self, play: Play) -> Iterable[Discrepancy]:
        from ledger.turbo2000.audit.stated import impossible_opening

        return impossible_opening(play)

    def input_faults(
        self, before: State, play: Play, replaced: Play | None
    ) -> Iterable[Discrepancy]:
        """Returns what is wrong with a round's inputs: sheet hashes, quoted lines and orders.

        `replaced` is the earlier play of the same round, if the round was amended.
        """
        from ledger.turbo2000.audit.read_back import false_completions, misquoted_orders
        from ledger.turbo2000.audit.sheet_hashes import wrong_hashes
        from ledger.turbo2000.audit.stated import impossible_master_orders

        return [
            *wrong_hashes(play),
            *misquoted_orders(play),
            *false_completions(before, play, replaced),
            *impossible_master_orders(play),
        ]

    def sheet_hashes(self, play: Play) -> list[str]:
        return [sheet.hash for sheet in play.all(SheetReceived)]

    def holds_sheets(self, submission: Submission) -> bool:
        from ledger.turbo2000.desk.incoming import read_incoming

        return any(incoming.sheets for incoming in read_incoming([submission]))

    def compare_sheets(
        self, history: History[State], submissions: Submissions, answers: Answers, say: Wording
    ) -> list[SheetFinding]:
        from ledger.turbo2000.audit.kept_sheets import compare_sheets

        return compare_sheets(history, submissions, answers, say)
