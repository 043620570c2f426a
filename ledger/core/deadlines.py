"""When sheets are due (T4). A deadline is an ISO date, or a moment with or without its zone."""

from datetime import date, datetime, time, timedelta, tzinfo

_END_OF_DAY = time(23, 59, 59)


def as_written(deadline: str) -> datetime:
    """One without a time lasts all day."""
    if "T" in deadline:
        return datetime.fromisoformat(deadline)
    return datetime.combine(date.fromisoformat(deadline), _END_OF_DAY)


def has_zone(deadline: str) -> bool:
    return bool(deadline) and as_written(deadline).tzinfo is not None


def due_at(deadline: str) -> datetime:
    """One without a zone is in this computer's."""
    due = as_written(deadline)
    return due if due.tzinfo else due.astimezone()


def is_late(deadline: str, moment: datetime) -> bool:
    if not deadline:
        return False
    due, moment = as_written(deadline), moment.replace(microsecond=0)
    return (moment if due.tzinfo else moment.astimezone().replace(tzinfo=None)) > due


def next_deadline(deadline: str, days: float, zone: tzinfo | None, now: datetime) -> str:
    """At the same hour in `zone`, by default this computer's, whatever summer time does.

    A round that is played very late skips a turn, so that players get at least half their time.
    """
    due, turn = due_at(deadline or now.astimezone(zone).date().isoformat()), timedelta(days)
    local = due.astimezone(zone)
    if zone is None and local.utcoffset() != due.utcoffset():
        # This computer stands elsewhere, so its summer time says nothing.
        local, zone = due, due.tzinfo
    turns = max(1, -((due - now - turn / 2) // turn))
    hour = local.replace(tzinfo=None) + turns * turn
    return (hour.replace(tzinfo=zone) if zone else hour.astimezone()).isoformat(timespec="seconds")


def later_of(deadline: str, other: str) -> str:
    """Having no deadline is later than any."""
    if not (deadline and other):
        return ""
    return max(deadline, other, key=due_at)


def local_moment(moment: datetime) -> str:
    """As this computer's clock shows it, in the form that a wording's `moment` takes."""
    return f"{moment.astimezone():%Y-%m-%dT%H:%M}"
