"""A mail as the game master's letter tells of it."""

from ledger.core.deadlines import local_moment
from ledger.journal.inbox import KeptMail
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.inbox_choices import choices_for, worded_choice
from ledger.turbo2000.desk.inbox_report import reason_in_words


def in_a_letter(desk: Desk, mail: KeptMail, *, holds_round: bool) -> list[str]:
    """Returns the paragraph on a mail in the game master's letter.

    It shows no orders, and quotes the sender's words.
    """
    say = desk.say
    sender = mail.sender_in_words(say)
    if mail.from_team:
        sender += f" ({mail.from_team})"
    reason = reason_in_words(mail, say)
    facts = {"id": mail.short_id, "subject": mail.subject, "status": mail.status}
    lines = [
        say("inbox.in_letter", sender=sender, time=local_moment(mail.arrived), **facts),
        f"  {reason[:1].upper()}{reason[1:]}",
    ]
    if mail.words and mail.teams:
        lines.append(f"  {say('inbox.beside_sheet')}")
    if mail.words:
        lines.append(f"  > {mail.words}")
    if holds_round:
        lines.append(f"  {say('inbox.holds_round', round=desk.state.open_round)}")
    choices = [worded_choice(desk, mail, "read", "read")] if mail.file else []
    is_routine = mail.status == "taken" and not mail.reason
    if not is_routine:
        choices += choices_for(desk, mail, holds_round=holds_round)
    return lines + [f"  {choice.purpose}: {choice.command}" for choice in choices]
