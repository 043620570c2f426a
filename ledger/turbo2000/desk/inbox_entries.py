"""A mail's entry in the inbox, from the mail and its verdict."""

from collections.abc import Iterator

from msgspec.structs import replace

from events.turbo2000.terms import split_round
from ledger.journal.inbox import KeptMail
from ledger.mail.envelope import Envelope
from ledger.turbo2000.desk import admission, mail_words
from ledger.turbo2000.desk.arrival import Arrival
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.remarks import remarks_in
from ledger.turbo2000.desk.verdicts import Verdict, bounced_teams
from ledger.turbo2000.sheets.fields import without_passwords

# The house rule has decided, so there is nothing to ask the game master.
_BEYOND_DOUBT = ("too_late",)
_MOST_TEAMS_LISTED = 100


def entry_for(
    arrival: Arrival, envelope: Envelope, verdict: Verdict, intake: Intake, arrived_in: str
) -> KeptMail:
    """It has no `file` yet. `arrived_in` is the round that was open when the mail came."""
    incoming = arrival.incoming
    roster = intake.roster
    sender = incoming.sender or envelope.sender
    is_open = verdict.status in ("held", "refused") and verdict.reason not in _BEYOND_DOUBT
    doubts = dict.fromkeys(_doubts(arrival, envelope, intake, arrived_in) if is_open else ())
    if verdict.status == "taken":
        rounds = [str(intake.round_of(sheet)) for sheet in incoming.sheets]
    else:
        rounds = [label for _, label in doubts]
    if incoming.sheets:
        words = remarks_in(incoming) if verdict.status != "ignored" else ""
    elif verdict.status == "for you" or verdict.reason == "unread_sheet":
        words = mail_words.excerpt(incoming) if verdict.reason != "bounce" else ""
    else:
        words = ""
    return KeptMail(
        id=incoming.mail.fingerprint if incoming.mail else "",
        arrived=arrival.came,
        sender=sender,
        subject=without_passwords(envelope.subject),
        thread=envelope.thread,
        round=intake.state.open_round,
        status=verdict.status,
        reason=verdict.reason,
        details=verdict.details,
        teams=tuple(map(roster.spelling, incoming.teams[:_MOST_TEAMS_LISTED])),
        rounds=tuple(dict.fromkeys(rounds)),
        doubts=tuple(doubts),
        has_orders=any(sheet.orders for sheet in incoming.sheets),
        has_entries=any(sheet.entries for sheet in incoming.sheets),
        is_addendum=incoming.only_adds,
        from_team=roster.playing_team_at(sender),
        words=words,
        bounced=tuple(bounced_teams(incoming, intake)) if verdict.reason == "bounce" else (),
    )


def without_contents(mail: KeptMail) -> KeptMail:
    """For what may be the game master's private mail. Not even its subject is kept."""
    return replace(mail, file="", subject="", thread=())


def _doubts(
    arrival: Arrival, envelope: Envelope, intake: Intake, arrived_in: str
) -> Iterator[tuple[str, str]]:
    """Each playing team and coming round for which a mail that is not taken may be a move."""
    state = intake.state
    roster = intake.roster
    incoming = arrival.incoming
    senders_team = roster.playing_team_at(incoming.sender or envelope.sender)
    came_in_open_round = arrived_in == state.open_round
    if not incoming.sheets and came_in_open_round:
        if senders_team:
            yield senders_team, state.open_round
        else:
            for team in mail_words.teams_spoken_of(incoming, envelope, state):
                yield team, state.open_round
    for sheet in incoming.sheets:
        team = roster.spelling(sheet.team) if roster.plays(sheet.team) else senders_team
        wanted = sheet.round or split_round(arrived_in)
        if team and not admission.objection_to_round(sheet, wanted, state):
            yield team, str(wanted)
        elif team and came_in_open_round:
            yield team, state.open_round
