"""Reminds the teams that have sent no sheet, when their deadline comes near."""

from datetime import timedelta

from events.common import START
from ledger.core.deadlines import due_at, is_late
from ledger.journal.inbox import UNFETCHED
from ledger.journal.outbox import LetterOwed, OutgoingMail
from ledger.mail.addresses import first_address
from ledger.post.current_pass import Pass
from ledger.turbo2000.desk.attendance import awaited_teams, missing_teams
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts


def remind_missing_teams(run: Pass) -> None:
    """Queues the reminders that are due, unless a sheet may still lie unread in the mailbox."""
    with run.step() as desk:
        # Most passes end here, without reading a sheet.
        if not _is_any_deadline_near(run, desk):
            return
        teams = [team for team in missing_teams(desk) if is_time_to_remind(run, desk, team)]
        if not teams or any(mail.reason == UNFETCHED for mail in open_doubts(desk)):
            return
        records = []
        for team in teams:
            reminder = _reminder_for(team, desk)
            if desk.journal.state.outbox.has_letter(reminder.key):
                continue
            heading = run.letter_writer(desk).heading(reminder)
            if heading and first_address(heading.address):
                records.append(LetterOwed(reminder))
            else:
                tell_of_missing_address(run, desk, team)
        desk.write(*records)


def is_time_to_remind(run: Pass, desk: Desk, team: str) -> bool:
    """Tells whether the team's deadline is near enough for a reminder, and has not passed."""
    return _is_near(desk.deadline_of(team), run, desk)


def tell_of_missing_address(run: Pass, desk: Desk, team: str) -> None:
    """Tells the game master, once in a round, that a team gets no letters."""
    key = f"no address {team} {run.history.last.round}"
    run.tell_master(desk, key, run.say("post.letter.no_address", team=team))


def _is_any_deadline_near(run: Pass, desk: Desk) -> bool:
    """Tells whether it is time to remind of everybody's deadline, or of an extension."""
    if _is_near(desk.state.deadline, run, desk):
        return True
    return any(is_time_to_remind(run, desk, team) for team in awaited_teams(desk, desk.now))


def _is_near(deadline: str, run: Pass, desk: Desk) -> bool:
    """Tells whether the days for reminding of this deadline have begun, and are not over.

    They never begin in the first half of a round, when the gazette has only just come.
    """
    if not deadline or is_late(deadline, desk.now):
        return False
    notice = timedelta(days=run.settings.schedule.remind_days)
    if run.history.last.round != START:
        length_of_round = due_at(deadline) - run.history.opened_at()
        notice = min(notice, length_of_round / 2)
    return desk.now >= due_at(deadline) - notice


def _reminder_for(team: str, desk: Desk) -> OutgoingMail:
    label = desk.state.open_round
    key = f"reminder {label} {team}"
    # An extension has a reminder of its own, even if the team had one for everybody's deadline.
    if desk.deadline_of(team) != desk.state.deadline:
        key += f" {desk.deadline_of(team)}"
    return OutgoingMail(key=key, kind="reminder", round=label, owed_since=desk.now, team=team)
