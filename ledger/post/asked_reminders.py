"""Queues the reminders that the game master asks for, whether or not the deadline is near."""

from collections.abc import Sequence

from ledger.journal.outbox import LetterDropped, LetterOwed, OutgoingMail
from ledger.journal.record import Record
from ledger.mail.addresses import first_address
from ledger.turbo2000.desk.attendance import missing_teams
from ledger.turbo2000.desk.desk import Desk
from projections.core.known_names import known_name
from projections.core.report import Report
from projections.core.wording import Wording
from projections.hosting.messages import Message, message
from projections.render import layout
from projections.render.commands import advice


def remind(desk: Desk, typed_teams: Sequence[str], say: Wording, *, has_mailbox: bool) -> Report:
    """Has the next pass remind these teams or, without any, all whose sheet is missing.

    Without a mailbox it stores nothing, since `outbox` drafts a reminder for every missing sheet.
    """
    named_teams = [known_name("team", team, desk.state.teams) for team in typed_teams]
    missing = missing_teams(desk)
    with_sheet = [team for team in dict.fromkeys(named_teams) if team not in missing]
    if named_teams:
        missing = [team for team in missing if team in named_teams]
    teams = [team for team in missing if first_address(desk.roster.player(team).address)]
    without_address = [team for team in missing if team not in teams]
    if has_mailbox:
        _queue_reminders(desk, teams)

    summary = _summary(teams, has_mailbox=has_mailbox)
    warnings = [message("post.remind.no_address", team=team) for team in without_address]
    if with_sheet:
        warnings.append(message("post.remind.has_sheet", teams=with_sheet))
    data = {
        "round": desk.state.open_round,
        "has_mailbox": has_mailbox,
        "teams": teams,
        "without_address": without_address,
        "with_sheet": with_sheet,
        "summary": summary.fact(say),
    }
    text = layout.page(advice([summary.with_command(say)], indent="", hanging=""))
    return Report(text, data, warnings=tuple(warning.as_warning(say) for warning in warnings))


def _queue_reminders(desk: Desk, teams: Sequence[str]) -> None:
    """Queues a reminder for each team. It replaces any that waits, so that a team gets only one."""
    outbox = desk.journal.state.outbox
    label = desk.state.open_round
    records: list[Record] = []
    for team in teams:
        for letter in outbox.waiting_reminders(team, label):
            records.append(LetterDropped(letter.key, "asked for again"))
        reminder = OutgoingMail(
            # The count keeps the key apart from that of a reminder sent in the same second.
            key=f"reminder {label} {team} asked {desk.now.isoformat()} {outbox.sent_count}",
            kind="reminder",
            round=label,
            owed_since=desk.now,
            team=team,
            is_asked_for=True,
        )
        records.append(LetterOwed(reminder))
    desk.write(*records)


def _summary(teams: Sequence[str], *, has_mailbox: bool) -> Message:
    if not teams:
        return message("post.remind.nobody")
    if has_mailbox:
        return message("post.remind.queued", teams=teams)
    return message("post.remind.by_drafts", teams=teams)
