"""The order desk: the open round's state, its players, and the sheets that wait for it."""

from datetime import datetime
from typing import Any

from msgspec.structs import replace

from events.turbo2000.terms import split_round
from ledger.core.deadlines import is_late
from ledger.core.history import History
from ledger.core.journaling import begin_post_if_set_up
from ledger.core.writer import Writer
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


class Desk:
    """Holds the open round's state, its players and its waiting sheets.

    Every operation on sheets and mail starts from it. Whoever writes through it must hold the
    writers' lock.
    """

    def __init__(
        self,
        history: History[Any],
        private: Private | None,
        now: datetime,
        lang: str | None = None,
    ) -> None:
        """Opens the desk. Without `private`, no sheets are waiting and no player is known."""
        self.history: History[State] = history
        self.now = now
        self.journal = open_journal(history, private, now)
        self.state = self.history.open_state()
        self.roster = Roster(self.state, self.journal.state.players)
        self.say = history.wording(lang or self.state.lang)
        self.preview = Preview(history.game, history.open_version(), self.state)

    def write(self, *records: Record) -> None:
        """Appends one step to the journal."""
        self.journal.append(self.now, records)

    def intake(self, way: Way, redating: Redating | None = None) -> Intake:
        """Starts an intake on a copy of the journal's state, so that it changes nothing here."""
        return Intake(self.state, self.journal.copy_of_state(), self.now, way, redating)

    def form_of(self, team: str | None) -> str:
        """Returns a team's form for the open round. Without a team, it is the form to join."""
        needs_password = bool(team and self.roster.player(team).password)
        return forms.team_form(self.state, team, self.say, needs_password=needs_password)

    def has_sheets(self) -> bool:
        """Tells whether any sheet has come for a round still to be played, even a retracted one."""
        return bool(self.journal.state.coming_sheets())

    def deadline_of(self, team: str) -> str:
        """Returns everybody's deadline, or the team's later one if it has an extension."""
        return deadline_of(team, self.state)

    def coming_rounds(self) -> list[str]:
        """Returns the open round, and then each later round for which sheets have come."""
        open_round = split_round(self.state.open_round)
        with_sheets = sorted(map(split_round, self.journal.state.coming_sheets()))
        return [str(open_round), *(str(later) for later in with_sheets if later > open_round)]

    def records(self, label: str, team: str) -> list[RoundRecord]:
        """Returns a team's records for a round.

        A sheet that came late is not late any more if the deadline has been moved beyond it.
        """
        records = list(self.journal.state.sheets_of(label, team).records)
        if label != self.state.open_round:
            return records
        deadline = deadline_of(team, self.state)
        for index, record in enumerate(records):
            if isinstance(record, TakenSheets) and record.late:
                records[index] = replace(record, late=is_late(deadline, record.arrived))
        return records

    def waiting(self, label: str | None = None) -> dict[str, WaitingSheets]:
        """Returns the sheets that would be played in a round, by the name key of each team.

        Without `label`, it is the open round.
        """
        if not label:
            label = self.state.open_round
        records = []
        for team in self.journal.state.sheets.get(label, {}):
            records += self.records(label, team)
        return waiting_sheets(records, self.preview.spellings)

    def waiting_of(self, label: str, team: str) -> WaitingSheets | None:
        """Returns the sheets that a team would play in round `label`, or None if it has none."""
        waiting = waiting_sheets(self.records(label, team), self.preview.spellings)
        return next(iter(waiting.values()), None)


def writing_desk(writer: Writer[Any]) -> Desk:
    """Opens the desk for somebody who holds the writers' lock.

    If `post` is set up and the journal does not say so yet, it records that too.
    """
    desk = Desk(writer.history, writer.private, writer.now)
    begin_post_if_set_up(desk.journal, writer)
    return desk
