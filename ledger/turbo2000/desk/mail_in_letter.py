"""A mail as the game master's letter tells of it."""

from ledger.core.deadlines import local_moment
from ledger.journal.inbox import KeptMail
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.inbox_choices import choice_codes, choices_for, worded_choice
from ledger.turbo2000.desk.inbox_report import reason_in_words


def needs_master(desk: Desk, mail: KeptMail, *, holds_round: bool) -> bool:
    """Tells whether a mail waits for the game master's decision or answer.

    The sender of a refused mail is told himself. So that mail needs the game master only if it
    holds the round, or if a round was played without it.
    """
    if mail.status == "refused":
        return holds_round or "amend" in choice_codes(desk, mail)
    return mail.status in ("held", "for you")


def plain_lines(desk: Desk, mail: KeptMail, *, holds_round: bool) -> list[str]:
    """Returns what became of a mail, and where to see to it if need be.

    It shows no orders, and quotes the sender's words.
    """
    say = desk.say
    sender = mail.sender_in_words(say)
    if mail.from_team:
        sender += f" ({mail.from_team})"
    reason = reason_in_words(mail, say)
    # An English refusal is worded to follow a file's name, and so has no capital.
    sentence = reason[:1].upper() + reason[1:]
    facts = {"subject": mail.subject, "status": mail.status, "reason": sentence}
    lines = [say("inbox.in_letter", sender=sender, time=local_moment(mail.arrived), **facts)]
    if mail.words and mail.teams:
        lines.append(say("inbox.beside_sheet"))
    if mail.words:
        lines.append(f"> {mail.words}")
    if holds_round:
        lines.append(say("inbox.holds_round", round=desk.state.open_round))
    if needs_master(desk, mail, holds_round=holds_round):
        lines.append(say("inbox.on_the_page"))
    return lines


def command_lines(desk: Desk, mail: KeptMail, *, holds_round: bool) -> list[str]:
    """Returns a line for each command that the game master may want for a mail."""
    choices = [worded_choice(desk, mail, "read", "read")] if mail.file else []
    is_routine = mail.status == "taken" and mail.reason in ("", "joins")
    if not is_routine:
        choices += choices_for(desk, mail, holds_round=holds_round)
    return [f"{choice.purpose}: {choice.command}" for choice in choices]
