"""When a mail came, and where one belongs that cannot say."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from events.names import name_key
from ledger.turbo2000.desk.letters import Letter
from ledger.turbo2000.desk.sheet_store import just_after

_CLOCKS_DIFFER_BY = timedelta(minutes=10)
_LONGEST_UNDERWAY = timedelta(days=3)
_OLDEST = timedelta(days=3650)


class Arrival(NamedTuple):
    """`place` orders a team's letters, and `came` is what the deadline goes by."""

    letter: Letter
    place: datetime
    came: datetime
    has_impossible_date: bool = False


def _is_possible(time: datetime, now: datetime) -> bool:
    return now - _OLDEST < time <= now + _CLOCKS_DIFFER_BY


def arrivals(
    mails: Iterable[Letter], latest: Mapping[str, datetime], now: datetime
) -> list[Arrival]:
    """In order. `latest` has, by team, the place of the last record that is on file.

    A mail with an impossible date comes right after those that were handed in before it.
    """
    letters, latest, found = list(mails), dict(latest), []
    if not any(letter.time and _is_possible(letter.time, now) for letter in letters):
        letters.sort(key=lambda letter: letter.time or now)
    for letter in letters:
        teams = [name_key(sheet.team) for sheet in letter.sheets]
        next_place = just_after(latest[team] for team in teams if team in latest)
        if letter.time is None:
            arrival = Arrival(letter, max(now, next_place), now)
        elif letter.arrived or _is_possible(letter.time, now):
            sent = (letter.mail and letter.mail.sent) or letter.time
            arrival = Arrival(
                letter, letter.time, letter.time, abs(sent - letter.time) > _LONGEST_UNDERWAY
            )
        else:
            arrival = Arrival(letter, next_place, now, has_impossible_date=True)
        found.append(arrival)
        latest |= {team: max(arrival.place, latest.get(team, arrival.place)) for team in teams}
    return sorted(
        found, key=lambda own: (own.place, own.letter.mail and own.letter.mail.fingerprint)
    )
