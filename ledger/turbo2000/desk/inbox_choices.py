"""What the game master can do about a mail, and the commands that do it."""

from collections.abc import Iterator
from typing import NamedTuple

from events.turbo2000.terms import split_round
from ledger.journal.inbox import UNFETCHED, WANTS_TO_JOIN, KeptMail
from ledger.turbo2000.desk.arrival import round_open_at
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.settling import ABOUT_THE_ROUND
from ledger.turbo2000.desk.verdicts import MOVED_ELSEWHERE

# A mail that was refused for one of these reasons would be refused again if it were taken.
_CANNOT_BE_TAKEN = (
    "unknown_team",
    "former_team",
    "name_taken",
    "bad_team_name",
    "rival_sheets",
    "unsigned_first_sheet",
)
_NEVER_A_MOVE = ("bounce", "ours", "answer", "amended", WANTS_TO_JOIN)


class _WayToTake(NamedTuple):
    # Whether the game master must say that the sheets are for the open round.
    needs_round: bool
    # The round that was open when the mail came, if that was played without it.
    missed_round: str


class Choice(NamedTuple):
    """One thing to do, such as "To take it", and the command line for it."""

    purpose: str
    command: str


def worded_choice(
    desk: Desk, mail: KeptMail, purpose_key: str, command_key: str, **facts: object
) -> Choice:
    """Returns one thing that the game master can do about a mail, and the command that does it.

    The two keys name their wording. It is filled in with the mail's ID and the open round, unless
    `facts` give others.
    """
    facts = {"id": mail.short_id, "round": desk.state.open_round} | facts
    return Choice(
        purpose=desk.say(f"inbox.step.{purpose_key}", **facts),
        command=desk.say(f"inbox.command.{command_key}", **facts),
    )


def choices_for(desk: Desk, mail: KeptMail, *, holds_round: bool) -> list[Choice]:
    """Returns what the game master can do about a mail.

    `holds_round` says that this mail keeps the open round from being played unattended.
    """
    team = mail.details.get("team", "")
    if mail.status == "taken":
        is_waiting = any(label not in desk.journal.state.played for label in mail.rounds)
        return [worded_choice(desk, mail, "undo", "dismiss")] if is_waiting else []
    if mail.reason == UNFETCHED:
        return [worded_choice(desk, mail, "go_on", "dismiss")]
    if mail.reason == MOVED_ELSEWHERE:
        return [worded_choice(desk, mail, "right_address", "change_address", team=team)]
    if mail.reason == "unclear_answer" and mail.round == desk.state.open_round:
        return [worded_choice(desk, mail, "asked", "take_for", id=mail.details["id"])]
    choices = list(_ways_to_take(desk, mail))
    if mail.reason == "unknown_sender":
        choices.append(worded_choice(desk, mail, "new_address", "change_address", team=team))
    if holds_round and not choices:
        choices.append(worded_choice(desk, mail, "copy", "take_copy"))
    if mail.status in ("held", "refused"):
        purpose_key = "go_on" if holds_round else "put_aside"
        choices.append(worded_choice(desk, mail, purpose_key, "dismiss"))
    return choices


def _ways_to_take(desk: Desk, mail: KeptMail) -> Iterator[Choice]:
    """Yields the ways in which a kept mail's sheets can still be played, if there are any."""
    way = _way_to_take(desk, mail)
    if way is None:
        return
    if way.needs_round:
        yield worded_choice(desk, mail, "take_for", "take_for")
    else:
        yield worded_choice(desk, mail, "take", "take")
    if way.missed_round:
        yield worded_choice(desk, mail, "amend", "amend", round=way.missed_round)


def _way_to_take(desk: Desk, mail: KeptMail) -> _WayToTake | None:
    """Returns how a kept mail's sheets can be taken, or None if they cannot."""
    if not mail.file or not mail.teams or mail.reason in _CANNOT_BE_TAKEN:
        return None
    open_round = desk.state.open_round
    arrived_in = round_open_at(mail.arrived, desk.history, desk.state)
    is_for_coming_round = any(
        split_round(label) >= split_round(open_round) for label in mail.rounds
    )
    if arrived_in != open_round and not is_for_coming_round:
        return _WayToTake(needs_round=True, missed_round=arrived_in)
    return _WayToTake(needs_round=mail.reason in ABOUT_THE_ROUND, missed_round="")


def choice_codes(desk: Desk, mail: KeptMail) -> dict[str, str]:
    """Returns all that can be done about a mail, as data: what each choice is about, by its code.

    That is a round, a team, or the ID of the mail to take or to dismiss.
    """
    open_round = desk.state.open_round
    team = str(mail.details.get("team", ""))
    if mail.status == "taken":
        return _codes_for_taken(desk, mail)
    if mail.reason == UNFETCHED:
        return {"dismiss": mail.short_id}
    if mail.reason == MOVED_ELSEWHERE:
        return {"change_address": team, "dismiss": mail.short_id}
    codes = {}
    if mail.reason == "unclear_answer" and _is_still_refused(desk, str(mail.details["id"])):
        codes["take_for"] = str(mail.details["id"])
    if way := _way_to_take(desk, mail):
        code = "take_for" if way.needs_round else _code_for_taking(desk, mail)
        codes[code] = mail.short_id
        if label := _round_to_amend(desk, mail, way):
            codes["amend"] = label
        if mail.reason == "typo_or_new":
            codes["take_copy"] = open_round
    elif mail.file and mail.reason not in _NEVER_A_MOVE:
        codes["take_copy"] = open_round
    if _is_address_in_doubt(desk, mail):
        codes["change_address"] = team
    if mail.status != "ignored":
        codes["dismiss"] = mail.short_id
    return codes


def _round_to_amend(desk: Desk, mail: KeptMail, way: _WayToTake) -> str:
    """Returns the played round that a mail names, or else the one that it has missed, or ""."""
    if mail.reason == "past_round" and mail.details["round"] in desk.history.in_force:
        return str(mail.details["round"])
    if way.missed_round and mail.rounds:
        return max(mail.rounds, key=split_round)
    return way.missed_round


def _is_address_in_doubt(desk: Desk, mail: KeptMail) -> bool:
    """Tells whether a mail suggests that a team's address is wrong, as that address is today."""
    if mail.reason == "bounce":
        return bool(desk.roster.team_at(str(mail.details["address"])))
    if mail.reason == "unknown_sender":
        return desk.roster.team_at(mail.sender) != mail.details["team"]
    return False


def _codes_for_taken(desk: Desk, mail: KeptMail) -> dict[str, str]:
    codes = {"mark_read": mail.short_id} if mail.words else {}
    played = [label for label in mail.rounds if label in desk.journal.state.played]
    if played:
        codes["amend"] = played[-1]
    if len(played) < len(mail.rounds):
        codes["undo"] = mail.short_id
    return codes


def _code_for_taking(desk: Desk, mail: KeptMail) -> str:
    """Returns "admit" if a new team joins when the mail is taken, and otherwise "take"."""
    return "take" if all(map(desk.roster.has, mail.teams)) else "admit"


def _is_still_refused(desk: Desk, short_id: str) -> bool:
    mails = desk.journal.state.inbox.mails.values()
    return any(mail.short_id == short_id and mail.status == "refused" for mail in mails)
