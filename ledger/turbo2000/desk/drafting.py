"""Which drafts `outbox` writes. `asked_for` has the kinds that the game master named, if any."""

from collections.abc import Sequence
from datetime import timedelta

from events.common import START
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.mailing import WRITERS


def drafts_of_kind(desk: Desk, kind: str, asked_for: Sequence[str]) -> list[Draft]:
    """Returns the drafts of one kind, such as "receipt" or "reminder".

    `asked_for` has the kinds that the game master has named. If he has named none, a round that has
    just begun gets no reminders.
    """
    if kind == "reminder" and not asked_for and _has_just_begun(desk):
        return []
    return list(WRITERS[kind](desk))


def _has_just_begun(desk: Desk) -> bool:
    """Tells whether the last round was played less than a day ago, and no sheet has come since."""
    if desk.history.last.round == START or desk.has_sheets():
        return False
    return desk.now - desk.history.opened_at() < timedelta(days=1)


def newly_drafted_letters(desk: Desk, asked_for: Sequence[str]) -> tuple[str, ...]:
    """Returns the keys of the game master's own letters that have not been drafted before.

    It returns none if `asked_for` names kinds of draft, and "letter" is not among them.
    """
    if asked_for and "letter" not in asked_for:
        return ()
    outbox = desk.journal.state.outbox
    return tuple(key for key in outbox.written if key not in outbox.handed_out)
