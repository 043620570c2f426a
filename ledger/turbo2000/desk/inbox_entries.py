"""A mail's entry in the inbox, from the mail and its verdict."""

from collections.abc import Iterator

from msgspec.structs import replace

from events.turbo2000.terms import split_round
from ledger.journal.inbox import KeptMail
from ledger.mail.envelope import Envelope
from ledger.turbo2000.desk import admission, mail_words
from ledger.turbo2000.desk.arrival import Arrival
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.remarks import remarks_in
from ledger.turbo2000.desk.verdicts import Verdict, bounced_teams

# A house rule refuses such mail, so there is nothing to ask the game master.
_BEYOND_DOUBT = ("too_late",)
_MOST_TEAMS_LISTED = 100


def entry_for(
    arrival: Arrival, envelope: Envelope, verdict: Verdict, intake: Intake, arrived_in: str
) -> KeptMail:
    """Returns a mail's entry for the inbox, as yet without its `file`.

    `arrived_in` is the round that was open when the mail came.
    """
    incoming = arrival.incoming
    roster = intake.roster
    sender = incoming.sender if incoming.sender else envelope.sender
    doubts = []
    if verdict.status in ("held", "refused") and verdict.reason not in _BEYOND_DOUBT:
        doubts = list(dict.fromkeys(_possible_moves(incoming, envelope, intake, arrived_in)))
    if verdict.status == "taken":
        rounds = [str(intake.round_of(sheet)) for sheet in incoming.sheets]
    else:
        rounds = [label for _, label in doubts]
    passwords = mail_words.passwords_in(incoming)
    return KeptMail(
        id=incoming.mail_id,
        arrived=arrival.came,
        sender=sender,
        subject=passwords.hidden_in(envelope.subject),
        thread=envelope.thread,
        round=intake.state.open_round,
        status=verdict.status,
        reason=verdict.reason,
        details=verdict.details,
        teams=tuple(roster.spelling(team) for team in incoming.teams[:_MOST_TEAMS_LISTED]),
        rounds=tuple(dict.fromkeys(rounds)),
        doubts=tuple(doubts),
        has_orders=any(sheet.orders for sheet in incoming.sheets),
        has_entries=any(sheet.entries for sheet in incoming.sheets),
        is_addendum=incoming.only_adds,
        from_team=roster.playing_team_at(sender),
        words=passwords.hidden_in_excerpt(_words_for_master(incoming, verdict)),
        bounced=tuple(bounced_teams(incoming, intake)) if verdict.reason == "bounce" else (),
    )


def _words_for_master(incoming: Incoming, verdict: Verdict) -> str:
    """Returns what the game master should read of the sender's own words, which may be nothing."""
    if incoming.sheets:
        return "" if verdict.status == "ignored" else remarks_in(incoming)
    is_to_be_read = verdict.status == "for you" or verdict.reason == "unread_sheet"
    if is_to_be_read and verdict.reason != "bounce":
        return mail_words.excerpt(incoming)
    return ""


def without_contents(mail: KeptMail) -> KeptMail:
    """Returns an inbox entry without the mail's file, subject and thread.

    It is for a mail that may be the game master's private one, and no part of the game.
    """
    return replace(mail, file="", subject="", thread=())


def _possible_moves(
    incoming: Incoming, envelope: Envelope, intake: Intake, arrived_in: str
) -> Iterator[tuple[str, str]]:
    """Yields each (team, round) whose move a mail that was not taken may have been meant as.

    Only teams that play or are joining count, and only unplayed rounds. `arrived_in` is the round
    that was open when the mail came.
    """
    state = intake.state
    roster = intake.roster
    senders_team = roster.team_at(incoming.sender if incoming.sender else envelope.sender)
    came_in_open_round = arrived_in == state.open_round
    if not incoming.sheets and came_in_open_round:
        if senders_team:
            yield senders_team, state.open_round
        else:
            for team in mail_words.teams_spoken_of(incoming, envelope, state):
                yield team, state.open_round
    for sheet in incoming.sheets:
        team = roster.spelling(sheet.team) if roster.has(sheet.team) else senders_team
        if not team:
            continue
        wanted = sheet.round if sheet.round else split_round(arrived_in)
        if not admission.objection_to_round(sheet, wanted, state):
            yield team, str(wanted)
        elif came_in_open_round:
            # The round that it names cannot be played, and may be a slip for the open one.
            yield team, state.open_round
