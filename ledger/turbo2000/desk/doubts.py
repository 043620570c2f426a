"""Which mail keeps the open round from being played unattended."""

from datetime import timedelta

from ledger.core.deadlines import is_late
from ledger.journal.inbox import UNFETCHED, KeptMail
from ledger.turbo2000.desk.open_round import OpenRound

# More mails than this from strangers, in the names of teams and for one round, are a flood.
FLOOD = 10
# In a flood, a team without a sheet is waited for so long after the deadline.
WAIT_IN_FLOOD = timedelta(days=2)


def open_doubts(desk: OpenRound) -> list[KeptMail]:
    """The mail that may be a move for the open round, and that nothing has settled."""
    label = desk.state.open_round
    mails = list(desk.journal.state.inbox.mails.values())
    about_round = [mail for mail in mails if any(label == doubt for _, doubt in mail.doubts)]
    # Those that were dismissed count too, or a stranger could send one after another.
    is_flood = sum(not mail.from_team for mail in about_round) > FLOOD
    has_waited = is_late(desk.state.deadline, desk.now - WAIT_IN_FLOOD)
    latest_sheet = {
        team: max(submission.came or submission.time for submission in submissions)
        for team in desk.state.teams
        if (submissions := desk.journal.state.sheets_of(label, team).submissions)
    }

    def is_open_for(team: str, mail: KeptMail) -> bool:
        if is_flood and not mail.from_team:
            return team not in latest_sheet and not has_waited
        return team not in latest_sheet or latest_sheet[team] <= mail.arrived

    doubts = [mail for mail in mails if mail.reason == UNFETCHED]
    for mail in about_round:
        teams = (team for team, doubt in mail.doubts if doubt == label and team in desk.state.teams)
        if mail.status in ("held", "refused") and any(is_open_for(team, mail) for team in teams):
            doubts.append(mail)
    return doubts
