"""Which mail keeps the open round from being played unattended."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from ledger.core.deadlines import is_late
from ledger.journal.inbox import UNFETCHED, KeptMail
from ledger.journal.record import LONG_AGO
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.records import TakenSheets

# More mails than this from strangers, in the names of teams and for one round, are a flood.
FLOOD = 10
# In a flood, a team without a sheet is waited for so long after the deadline.
WAIT_IN_FLOOD = timedelta(days=2)


class _LatestSheets(NamedTuple):
    """When a team's last sheets for the open round came. `LONG_AGO` means that none has."""

    of_any_kind: datetime
    order_sheet: datetime
    addendum: datetime
    entry: datetime


def is_from_stranger(mail: KeptMail, team: str) -> bool:
    """Tells whether a mail in a team's name may come from somebody else than its player.

    That is so if it is not from the player's address. Anybody can forge an address, so it is also
    so if the team has a password and the mail does not give it. Anybody can join, too, so it is
    always so for a team that is only joining.
    """
    return mail.from_team != team or mail.reason in ("wrong_password", "no_password")


def open_doubts(desk: Desk) -> list[KeptMail]:
    """Returns the mail that may be a move for the open round, and that nothing has settled.

    That is any mail that could not be fetched, and any held or refused mail that no later sheet has
    replaced. If strangers send a flood of mail, theirs is settled by any sheet of the team, or by
    waiting long enough after the deadline.
    """
    claims = list(_claims(desk))
    # Dismissed mails count towards a flood too, or a stranger could send one after another.
    strangers_mails = {mail.id for mail, team in claims if is_from_stranger(mail, team)}
    is_flood = len(strangers_mails) > FLOOD
    has_waited_long_enough = is_late(desk.state.deadline, desk.now - WAIT_IN_FLOOD)
    claimed_teams = {team for _, team in claims}
    latest_sheets = {team: _latest_sheets(desk, team) for team in claimed_teams}
    mails = desk.journal.state.inbox.mails.values()
    doubts = {mail.id: mail for mail in mails if mail.reason == UNFETCHED}
    for mail, team in claims:
        if is_flood and is_from_stranger(mail, team):
            has_sent_sheet = latest_sheets[team].of_any_kind > LONG_AGO
            is_settled = has_sent_sheet or has_waited_long_enough
        else:
            is_settled = _is_replaced(mail, latest_sheets[team])
        if mail.status in ("held", "refused") and not is_settled:
            doubts[mail.id] = mail
    return list(doubts.values())


def teams_in_doubt(desk: Desk, mail: KeptMail) -> list[str]:
    """Returns the teams whose move for the open round an untaken mail may be."""
    return [team for team, label in mail.doubts if label == desk.state.open_round]


def _claims(desk: Desk) -> Iterator[tuple[KeptMail, str]]:
    """Yields (mail, team) wherever an untaken mail may be that team's move for the open round."""
    for mail in desk.journal.state.inbox.mails.values():
        for team in teams_in_doubt(desk, mail):
            if desk.roster.has(team):
                yield mail, team


def _is_replaced(mail: KeptMail, latest: _LatestSheets) -> bool:
    """Tells whether later sheets have replaced all that a doubtful mail may hold.

    An entry does not replace an order sheet, nor the other way round. An addendum replaces only
    another addendum.
    """
    orders_came = (
        max(latest.order_sheet, latest.addendum) if mail.is_addendum else latest.order_sheet
    )
    if mail.has_orders and orders_came <= mail.arrived:
        return False
    if mail.has_entries and latest.entry <= mail.arrived:
        return False
    return latest.of_any_kind > mail.arrived


def _latest_sheets(desk: Desk, team: str) -> _LatestSheets:
    """Returns when a team's last sheet of each kind came for the open round."""
    submissions = desk.journal.state.sheets_of(desk.state.open_round, team).submissions
    return _LatestSheets(
        of_any_kind=_last_arrival(submissions),
        order_sheet=_last_arrival(sheets for sheets in submissions if sheets.replaces_order_sheet),
        addendum=_last_arrival(sheets for sheets in submissions if sheets.is_addendum),
        entry=_last_arrival(sheets for sheets in submissions if sheets.entries),
    )


def _last_arrival(submissions: Iterable[TakenSheets]) -> datetime:
    return max((submission.arrived for submission in submissions), default=LONG_AGO)
