"""What a played round was given, and which mail was kept for it: all that can be amended."""

from collections.abc import Iterator
from typing import Any

from events.names import name_key
from events.turbo2000.master import MasterOrder
from ledger.core.play_ref import PlayRef
from ledger.journal.inbox import KeptMail
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.edited_sheets import is_whole, sheet_text
from ledger.turbo2000.desk.inbox_report import reason_in_words
from ledger.turbo2000.desk.past_sheets import sheets_played
from ledger.turbo2000.desk.waiting import WaitingSheets
from ledger.turbo2000.setup.played_master_sheet import master_keys


def past_inputs(desk: Desk, ref: PlayRef) -> dict[str, Any]:
    """Returns a round's sheets, the game master's sheet and the kept mail, as plain data."""
    play = desk.history.play(ref)
    played = sheets_played(play)
    silent = {name_key(team): WaitingSheets(team) for team in desk.history.state_before(ref).teams}
    sheets = [
        {
            "team": sheets.team,
            "has_sheet": key in played,
            "text": sheet_text(sheets, ref.round),
            "is_whole": is_whole(sheets),
        }
        for key, sheets in sorted((silent | played).items())
    ]
    mails = sorted(_mail_for(desk, ref.round), key=lambda mail: mail.arrived)
    return {
        "round": ref.round,
        "sheets": sheets,
        "master": master_keys(play.all(MasterOrder)),
        "mail": [_mail_data(mail, desk) for mail in mails],
    }


def _mail_for(desk: Desk, label: str) -> Iterator[KeptMail]:
    """Yields each kept mail with sheets that came in that round, or that names it.

    A mail whose sheets were taken for other rounds is left out.
    """
    for mail in desk.journal.all_mail():
        if not (mail.file and mail.teams):
            continue
        if mail.status == "taken":
            # The journal does not say into which round an amendment has taken a mail.
            is_for_round = label in mail.rounds and mail.reason != "amended"
        else:
            is_for_round = label in (mail.round, *mail.rounds, mail.details.get("round"))
        if is_for_round:
            yield mail


def _mail_data(mail: KeptMail, desk: Desk) -> dict[str, Any]:
    return {
        "id": mail.short_id,
        "status": mail.status,
        "reason": reason_in_words(mail, desk.say),
        "code": mail.reason if mail.reason else None,
        "sender": mail.sender,
        "subject": mail.subject,
        "arrived": mail.arrived.isoformat(timespec="seconds"),
        "teams": list(mail.teams),
        "rounds": list(mail.rounds),
    }
