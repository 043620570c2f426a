"""When sheets are due (T4). A deadline is an ISO date, or a moment with or without its zone."""

import math
from datetime import UTC, date, datetime, time, timedelta, tzinfo

_END_OF_DAY = time(23, 59, 59)


def as_written(deadline: str) -> datetime:
    """Returns a deadline as a moment, with a zone only if it has one. A date lasts all day."""
    if "T" in deadline:
        return datetime.fromisoformat(deadline)
    return datetime.combine(date.fromisoformat(deadline), _END_OF_DAY)


def has_zone(deadline: str) -> bool:
    return bool(deadline) and as_written(deadline).tzinfo is not None


def due_at(deadline: str) -> datetime:
    """Returns a deadline as a moment with a zone. If it names none, this computer's is taken."""
    due = as_written(deadline)
    if due.tzinfo:
        return due
    try:
        return due.astimezone()
    except (ValueError, OverflowError, OSError):
        # A mistyped year can lie beyond the system's clock, where no zone makes a difference.
        return due.replace(tzinfo=UTC)


def is_late(deadline: str, moment: datetime) -> bool:
    """Tells whether a moment is after the deadline. Without a deadline, nothing is late."""
    if not deadline:
        return False
    due = as_written(deadline)
    moment = moment.replace(microsecond=0)
    if due.tzinfo is None:
        moment = moment.astimezone().replace(tzinfo=None)
    return moment > due


def next_deadline(deadline: str, days: float, zone: tzinfo | None, now: datetime) -> str:
    """Returns the deadline `days` after this one, at the same hour whatever summer time does.

    The hour is that in `zone`, by default this computer's. If a round is played very late, the
    deadline moves on by `days` more than once, so that players get at least half their time.
    """
    today = now.astimezone(zone).date().isoformat()
    due = due_at(deadline or today)
    local_due = due.astimezone(zone)
    if zone is None and local_due.utcoffset() != due.utcoffset():
        # The deadline was set in another zone than this computer's, so it keeps its own offset.
        zone = due.tzinfo
        local_due = due
    round_length = timedelta(days)
    earliest = now + round_length / 2
    periods_to_add = max(1, math.ceil((earliest - due) / round_length))
    wall_clock = local_due.replace(tzinfo=None) + periods_to_add * round_length
    next_due = wall_clock.replace(tzinfo=zone) if zone else wall_clock.astimezone()
    return next_due.isoformat(timespec="seconds")


def later_of(deadline: str, other: str) -> str:
    """Returns the later of two deadlines. "" means no deadline, which is later than any."""
    if not (deadline and other):
        return ""
    return max(deadline, other, key=due_at)


def local_moment(moment: datetime) -> str:
    """Returns the moment by this computer's clock, in the form that a wording's `moment` takes."""
    return f"{moment.astimezone():%Y-%m-%dT%H:%M}"
