"""Taking a team's waiting sheets for the open round, though they name a later one."""

from collections.abc import Iterator

from msgspec.structs import replace

from events.turbo2000.orders import SheetRedated
from ledger.core.deadlines import is_late
from ledger.files.text import stated_reason
from ledger.journal.inbox import MailJudged
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.records import RoundRecord, TakenBack, TakenSheets
from ledger.turbo2000.desk.settling import first_waiting
from projections.core.wording.errors import error_for


def redate(desk: Desk, team: str, reason: str) -> None:
    """Moves a team's first waiting sheets to the open round, with their corrections.

    It raises if the team has sheets for the open round already.
    """
    reason = stated_reason(reason)
    label, waiting = first_waiting(desk, team)
    if label == desk.state.open_round:
        raise error_for("desk.has_open_sheets", team=waiting.team, round=label)
    sheets = desk.journal.state.sheets_of(label, waiting.team)
    moved = [_for_open_round(desk, record, reason) for record in sheets.records]
    keys = [submission.key for submission in sheets.submissions]
    # The old ones go last, so that a newcomer is never without a sheet to join with.
    taken_back = TakenBack(waiting.team, keys, forgets_files=True)
    desk.write(*moved, taken_back, *_verdicts(desk, sheets.submissions))


def _for_open_round(desk: Desk, record: RoundRecord, reason: str) -> RoundRecord:
    open_round = desk.state.open_round
    if not isinstance(record, TakenSheets):
        return replace(record, round=open_round)
    written_for = record.redated.written_for if record.redated else record.round
    redated = SheetRedated(record.team, written_for, reason)
    return replace(
        record,
        round=open_round,
        redated=None if written_for == open_round else redated,
        late=is_late(desk.deadline_of(record.team), record.arrived),
        joins=False,
        by_post=False,
    )


def _verdicts(desk: Desk, submissions: list[TakenSheets]) -> Iterator[MailJudged]:
    """Yields the inbox's entry for each mail of these submissions, with the rounds put right."""
    all_waiting = desk.journal.state.waiting_submissions()
    for submission in submissions:
        mail = desk.journal.state.inbox.mails.get(submission.mail)
        if not mail:
            continue
        staying = [
            other.round for other in all_waiting if other.mail == mail.id and other != submission
        ]
        rounds = tuple(dict.fromkeys([desk.state.open_round, *staying]))
        yield MailJudged(replace(mail, rounds=rounds))
