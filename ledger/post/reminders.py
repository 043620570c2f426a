"""Reminds the teams that have sent no sheet, when their deadline comes near."""

from datetime import datetime, timedelta

from events.common import START
from ledger.core.deadlines import due_at, is_late
from ledger.journal.inbox import UNFETCHED
from ledger.journal.outbox import DAY, LetterOwed, OutgoingMail
from ledger.mail.addresses import first_address
from ledger.post.current_pass import Pass
from ledger.turbo2000.desk.attendance import awaited_teams, missing_teams
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from projections.hosting.messages import message


def remind_missing_teams(run: Pass) -> None:
    """Queues a reminder for each team whose sheet is missing and whose deadline is near.

    It queues none while a mail could not be fetched, since that mail may be the missing sheet.
    """
    with run.step() as desk:
        # This quick test spares most passes the slow search for the missing teams.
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
            if _is_reminded_by_request(run, desk, team):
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
    run.tell_master(desk, key, message("post.letter.no_address", team=team))


def _is_reminded_by_request(run: Pass, desk: Desk, team: str) -> bool:
    """Tells whether a reminder that the game master has asked for replaces the automatic one.

    It does while it waits, and if it went out at most a day before the automatic one was due.
    """
    outbox = desk.journal.state.outbox
    label = desk.state.open_round
    if any(letter.is_asked_for for letter in outbox.waiting_reminders(team, label)):
        return True
    reminder = outbox.last_reminder(team, label)
    if reminder is None or not reminder.is_asked_for:
        return False
    return reminder.sent >= _time_to_remind(desk.deadline_of(team), run) - DAY


def _is_any_deadline_near(run: Pass, desk: Desk) -> bool:
    """Tells whether the round's deadline is near, or that of a team that was given more time."""
    if _is_near(desk.state.deadline, run, desk):
        return True
    return any(is_time_to_remind(run, desk, team) for team in awaited_teams(desk, desk.now))


def _is_near(deadline: str, run: Pass, desk: Desk) -> bool:
    """Tells whether the deadline is still to come, and is near enough for a reminder."""
    if not deadline or is_late(deadline, desk.now):
        return False
    return desk.now >= _time_to_remind(deadline, run)


def _time_to_remind(deadline: str, run: Pass) -> datetime:
    """Returns when the automatic reminder is due, which is `remind_days` before the deadline.

    In every round but the first, half of the round must also be over. Otherwise, in a short round,
    the reminder would come right after the gazette.
    """
    lead_time = timedelta(days=run.settings.schedule.remind_days)
    if run.history.last.round != START:
        length_of_round = due_at(deadline) - run.history.opened_at()
        lead_time = min(lead_time, length_of_round / 2)
    return due_at(deadline) - lead_time


def _reminder_for(team: str, desk: Desk) -> OutgoingMail:
    label = desk.state.open_round
    key = f"reminder {label} {team}"
    # An extension has a reminder of its own, even if the team had one for everybody's deadline.
    if desk.deadline_of(team) != desk.state.deadline:
        key += f" {desk.deadline_of(team)}"
    return OutgoingMail(key=key, kind="reminder", round=label, owed_since=desk.now, team=team)
