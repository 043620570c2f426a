"""When a mail came, which round was open then, and in which order mails are applied."""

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
    """A file or a mail, with the times that count for it."""

    incoming: Incoming
    # A team's mails are applied in the order of this time.
    sort_time: datetime
    # The deadline goes by this time.
    came: datetime
    has_impossible_date: bool = False


def _is_possible(time: datetime, now: datetime) -> bool:
    """Tells whether a mail's date can be right: it is neither in the future nor ten years old."""
    return now - _OLDEST < time <= now + CLOCKS_DIFFER_BY


def arrival_at(incoming: Incoming, time: datetime) -> Arrival:
    """Returns the arrival of a mail that is known to have come at `time`.

    The mail's own date is marked as impossible if it is more than three days from that time.
    """
    sent = incoming.mail.sent if incoming.mail else None
    has_impossible_date = sent is not None and abs(sent - time) > _LONGEST_UNDERWAY
    return Arrival(incoming, time, time, has_impossible_date)


def arrivals_in_order(
    mails: Iterable[Incoming], latest_on_file: Callable[[str], datetime | None], now: datetime
) -> list[Arrival]:
    """Dates mails, and sorts them. `latest_on_file` gives the time of a team's last record.

    A mail with an impossible date comes right after those that were handed in before it.
    """
    mails = list(mails)
    if not any(mail.time and _is_possible(mail.time, now) for mail in mails):
        # No mail has a usable date. But even a wrong clock tells which of two mails is the later.
        mails.sort(key=lambda mail: mail.time or now)
    latest_by_team: dict[str, datetime | None] = {}
    arrivals = []
    for mail in mails:
        teams = [name_key(team) for team in mail.teams]
        for team in teams:
            if team not in latest_by_team:
                latest_by_team[team] = latest_on_file(team)
        arrival = _arrival_after(mail, [latest_by_team[team] for team in teams], now)
        arrivals.append(arrival)
        for team in teams:
            latest = latest_by_team[team]
            if latest is None or arrival.sort_time > latest:
                latest_by_team[team] = arrival.sort_time
    return sorted(arrivals, key=lambda arrival: (arrival.sort_time, arrival.incoming.mail_id))


def _arrival_after(mail: Incoming, latest_times: list[datetime | None], now: datetime) -> Arrival:
    """Returns one mail's arrival, at the mail's own time if it has a usable one.

    Otherwise it counts as having come `now`, and is sorted after `latest_times`. Those are the
    times of the last record of each team that it names.
    """
    next_time = just_after(time for time in latest_times if time)
    if mail.time is None:
        return Arrival(mail, max(now, next_time), now)
    if mail.arrived or _is_possible(mail.time, now):
        return arrival_at(mail, mail.time)
    return Arrival(mail, next_time, now, has_impossible_date=True)


def round_open_at(time: datetime, history: History[State], state: State) -> str:
    """Returns the round that was open at that time. `state` is that of the open round."""
    label = state.open_round
    # If the open round was opened after its own deadline, the rounds were entered late. Then the
    # log's times say nothing about when each was open.
    if state.deadline and due_at(state.deadline) < history.opened_at():
        return label
    for played in reversed(history.in_force):
        if played == START or history.played_at(played) <= time:
            break
        label = played
    return label


def assume_round_of_arrival(incoming: Incoming, arrived_in: str, open_round: str) -> None:
    """Sets the round of each sheet that names none to `arrived_in`, if that round is over.

    `arrived_in` is the round that was open when the mail came.
    """
    if arrived_in == open_round:
        return
    for sheet in incoming.sheets:
        if sheet.round is None and not sheet.bad_round:
            sheet.round = split_round(arrived_in)


def source_of_mail(arrived: datetime) -> str:
    """Returns the name that a receipt gives to a mail that did not come as a named file."""
    return f"Mail {arrived.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
