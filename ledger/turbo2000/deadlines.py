"""T4: when sheets are due."""

from datetime import date, datetime


def is_late(deadline: str, moment: datetime) -> bool:
    """A deadline without a time lasts all day; one without a zone is in this computer's."""
    if not deadline:
        return False
    if "T" not in deadline:
        return moment.astimezone().date() > date.fromisoformat(deadline)
    due = datetime.fromisoformat(deadline)
    return (moment if due.tzinfo else moment.astimezone().replace(tzinfo=None)) > due
