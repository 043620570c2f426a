"""The address and subject that a waiting letter has at this moment, and its last failure there."""

from typing import TYPE_CHECKING

from ledger.journal.outbox import Failure, OutgoingMail
from ledger.mail.addresses import first_address
from ledger.post import master_letter, reminders
from ledger.post.current_pass import Pass
from ledger.turbo2000.desk.desk import Desk

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft


def heading_of(letter: OutgoingMail, desk: Desk, run: Pass) -> "Draft | None":
    """Returns the letter's draft with address and subject, but no body yet.

    Returns None if the letter need not be sent any more.
    """
    if letter.kind == "master":
        return master_letter.heading(desk, run.settings)
    is_automatic_reminder = letter.kind == "reminder" and not letter.is_asked_for
    if is_automatic_reminder and not reminders.is_time_to_remind(run, desk, letter.team):
        return None
    if letter.kind == "copy":
        return _heading_of_copy(letter, desk, run)
    return run.letter_writer(desk).heading(letter)


def _heading_of_copy(letter: OutgoingMail, desk: Desk, run: Pass) -> "Draft | None":
    """Returns the heading of the game master's own copy of a gazette.

    Returns None if the letter is out of date, or if he plays a team and so gets the gazette anyway.
    """
    from ledger.turbo2000.desk.address_book import list_players

    master_address = run.settings.master_address
    for player in list_players(desk).data:
        if first_address(player["address"]) == master_address:
            return None
    heading = run.letter_writer(desk).heading(letter)
    return heading._replace(address=master_address) if heading else None


def failure_at(address: str, letter: OutgoingMail) -> Failure | None:
    """Returns the letter's last failure, if that was at this address.

    A failure at another address does not count, so a corrected address is tried at once.
    """
    if letter.failure and letter.failure.to == address:
        return letter.failure
    return None
