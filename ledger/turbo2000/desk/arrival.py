"""When a mail came, and where one belongs that cannot say."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from events.common import START
from events.names import name_key
from events.turbo2000.terms import split_round
from ledger.core.deadlines import due_at
from ledger.core.history import History
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.records import just_after
from projections.turbo2000.state import State

CLOCKS_DIFFER_BY = timedelta(minutes=10)
_LONGEST_UNDERWAY = timedelta(days=3)
_OLDEST = timedelta(days=3650)


class Arrival(NamedTuple):
    """`place` orders a team's mails, and `came` is what the deadline goes by."""

    incoming: Incoming
    place: datetime
    came: datetime
    has_impossible_date: bool = False


def _is_possible(time: datetime, now: datetime) -> bool:
    return now - _OLDEST < time <= now + CLOCKS_DIFFER_BY


def arrival_at(incoming: Incoming, time: datetime) -> Arrival:
    """For a mail whose time of arrival can be believed."""
    sent = (incoming.mail and incoming.mail.sent) or time
    return Arrival(incoming, time, time, abs(sent - time) > _LONGEST_UNDERWAY)


def arrivals(
    given: Iterable[Incoming], latest_on_file: Callable[[str], datetime | None], now: datetime
) -> list[Arrival]:
    """Puts mails in order. `latest_on_file` gives the place of a team's last record.

    A mail with an impossible date comes right after those that were handed in before it.
    """
    mails = list(given)
    if not any(mail.time and _is_possible(mail.time, now) for mail in mails):
        mails.sort(key=lambda mail: mail.time or now)
    all_teams = {name_key(team) for mail in mails for team in mail.teams}
    latest = {team: time for team in all_teams if (time := latest_on_file(team))}
    found = []
    for mail in mails:
        teams = [name_key(team) for team in mail.teams]
        next_place = just_after(latest[team] for team in teams if team in latest)
        if mail.time is None:
            arrival = Arrival(mail, max(now, next_place), now)
        elif mail.arrived or _is_possible(mail.time, now):
            arrival = arrival_at(mail, mail.time)
        else:
            arrival = Arrival(mail, next_place, now, has_impossible_date=True)
        found.append(arrival)
        latest |= {team: max(arrival.place, latest.get(team, arrival.place)) for team in teams}
    return sorted(found, key=lambda a: (a.place, a.incoming.mail and a.incoming.mail.fingerprint))


def round_open_at(time: datetime, history: History[State], state: State) -> str:
    """The round that was open at that time. `state` is that of the round that is open now."""
    label = state.open_round
    # A round that began after its own deadline, as when a game is caught up on, has no clear start.
    if state.deadline and due_at(state.deadline) < history.opened_at():
        return label
    for played in reversed(history.in_force):
        if played == START or history.played_at(played) <= time:
            break
        label = played
    return label


def date_sheets(incoming: Incoming, arrived_in: str, open_round: str) -> None:
    """Gives a sheet that names no round the one in which it arrived, if that one is over."""
    for sheet in incoming.sheets if arrived_in != open_round else ():
        if sheet.round is None and not sheet.bad_round:
            sheet.round = split_round(arrived_in)


def source_of_mail(arrived: datetime) -> str:
    """How a receipt names a mail that has no file name of the player's."""
    return f"Mail {arrived.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
