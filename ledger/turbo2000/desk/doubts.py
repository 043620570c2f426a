"""Which mail keeps the open round from being played unattended."""

from datetime import datetime, timedelta

from ledger.core.deadlines import is_late
from ledger.journal.inbox import UNFETCHED, KeptMail
from ledger.turbo2000.desk.open_round import OpenRound

# More mails than this from strangers, in the names of teams and for one round, are a flood.
FLOOD = 10
# In a flood, a team without a sheet is waited for so long after the deadline.
WAIT_IN_FLOOD = timedelta(days=2)


def is_from_stranger(mail: KeptMail, team: str) -> bool:
    """Anybody can forge a player's address, so where a team has a password, only that counts."""
    return mail.from_team != team or mail.reason in ("wrong_password", "no_password")


def open_doubts(desk: OpenRound) -> list[KeptMail]:
    """The mail that may be a move for the open round, and that nothing has settled."""
    mails = desk.journal.state.inbox.mails.values()
    claims = [
        (mail, team)
        for mail in mails
        for team, label in mail.doubts
        if label == desk.state.open_round and team in desk.state.teams
    ]
    # Those that were dismissed count too, or a stranger could send one after another.
    is_flood = len({mail.id for mail, team in claims if is_from_stranger(mail, team)}) > FLOOD
    has_waited = is_late(desk.state.deadline, desk.now - WAIT_IN_FLOOD)
    latest_sheets = {team: _latest_sheet(desk, team) for team in {team for _, team in claims}}
    doubts = {mail.id: mail for mail in mails if mail.reason == UNFETCHED}
    for mail, team in claims:
        latest_sheet = latest_sheets[team]
        if is_flood and is_from_stranger(mail, team):
            is_settled = latest_sheet is not None or has_waited
        else:
            is_settled = latest_sheet is not None and latest_sheet > mail.arrived
        if mail.status in ("held", "refused") and not is_settled:
            doubts[mail.id] = mail
    return list(doubts.values())


def _latest_sheet(desk: OpenRound, team: str) -> datetime | None:
    """When the team's last sheet for the open round came, if it has one."""
    submissions = desk.journal.state.sheets_of(desk.state.open_round, team).submissions
    return max((submission.came or submission.time for submission in submissions), default=None)
