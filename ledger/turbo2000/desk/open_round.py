"""The open round as the desk sees it: the state, the players, and the sheets that wait."""

from datetime import datetime

from msgspec.structs import replace

from events.turbo2000.terms import split_round
from ledger.core.deadlines import is_late
from ledger.core.history import History
from ledger.journal.record import Record
from ledger.store.private import Private
from ledger.turbo2000.desk import forms
from ledger.turbo2000.desk.desk_journal import open_journal
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.intake import Intake, Redating, Way
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.records import RoundRecord, TakenSheets
from ledger.turbo2000.desk.roster import Roster
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from projections.turbo2000.state.model import State


class OpenRound:
    def __init__(
        self,
        history: History[State],
        private: Private | None,
        now: datetime,
        lang: str | None = None,
    ) -> None:
        """Without `private`, no sheets are waiting and no player is known."""
        self.history = history
        self.now = now
        self.journal = open_journal(history, private, now)
        self.state = history.open_state()
        self.roster = Roster(self.state, self.journal.state.players)
        self.say = history.wording(lang or self.state.lang)
        self.preview = Preview(history.game, history.open_version(), self.state)

    def write(self, *records: Record) -> None:
        """Appends one step to the journal."""
        self.journal.append(self.now, records)

    def intake(self, way: Way, redating: Redating | None = None) -> Intake:
        """It works on a copy of the desk, so nothing changes until its records are written."""
        return Intake(self.state, self.journal.copy_of_state(), self.now, way, redating)

    def form_of(self, team: str | None) -> str:
        needs_password = bool(team and self.roster.player(team).password)
        return forms.team_form(self.state, team, self.say, needs_password=needs_password)

    def coming_rounds(self) -> list[str]:
        """The open round, and the later ones for which something is held."""
        first = split_round(self.state.open_round)
        held = sorted(map(split_round, self.journal.state.coming()))
        return [str(first), *(str(later) for later in held if later > first)]

    def records(self, label: str, team: str) -> list[RoundRecord]:
        """A team's records for a round. A sheet is late only by the deadline as it now stands."""
        records = self.journal.state.sheets_of(label, team).records
        if label != self.state.open_round:
            return list(records)
        deadline = deadline_of(team, self.state)
        return [
            replace(record, late=is_late(deadline, record.came or record.time))
            if isinstance(record, TakenSheets) and record.late
            else record
            for record in records
        ]

    def waiting(self, label: str | None = None) -> dict[str, WaitingSheets]:
        """What stands for a round, by default the open one, by the teams' keys."""
        label = label or self.state.open_round
        teams = self.journal.state.sheets.get(label, {})
        records = [record for team in teams for record in self.records(label, team)]
        return waiting_sheets(records, self.preview.spellings)

    def waiting_of(self, label: str, team: str) -> WaitingSheets | None:
        waiting = waiting_sheets(self.records(label, team), self.preview.spellings)
        return next(iter(waiting.values()), None)
