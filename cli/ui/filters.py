"""Writes times and amounts in the page's language. The templates have these as filters."""

import re
from datetime import UTC, date, datetime, time, timedelta

from babel.dates import format_date, format_timedelta

from cli.ui import current
from cli.ui.typed_values import is_a_day

# Babel's plain "en" is American, and would put the month first.
_LOCALES = {"en": "en_GB", "de": "de_DE", "no": "nb_NO"}


def now() -> datetime:
    return datetime.now(UTC)  # noqa: TID251


def as_moment(iso: str) -> datetime:
    """Returns an ISO day or moment by this computer's clock. A day counts as its last second."""
    if is_a_day(iso):
        written = datetime.combine(date.fromisoformat(iso), time(23, 59, 59))
    else:
        written = datetime.fromisoformat(iso)
    try:
        return written.astimezone()
    except (ValueError, OverflowError, OSError):
        # A mistyped year can lie beyond the system's clock. The page must open, to put it right.
        return written.replace(tzinfo=UTC)


def moment(iso: str) -> str:
    """Returns a day like "Friday, 15 January 2027", with the time of day if it has one."""
    local = as_moment(iso)
    day = format_date(local.date(), "full", locale=_LOCALES[current.wording().lang])
    return day if is_a_day(iso) else current.say("page.day_at", day=day, time=f"{local:%H:%M}")


def short_moment(iso: str) -> str:
    """Returns a moment like "15 Jan 2027, 20:00"."""
    local = as_moment(iso)
    day = format_date(local.date(), "medium", locale=_LOCALES[current.wording().lang])
    return day if is_a_day(iso) else f"{day}, {local:%H:%M}"


def from_now(iso: str) -> str:
    """Returns how far off a day or moment is, like "in 3 days" or "5 minutes ago"."""
    locale = _LOCALES[current.wording().lang]
    local = as_moment(iso)
    distance = local - now()
    if abs(distance) >= timedelta(days=2):
        # People count days on the calendar: from any time on Friday, Tuesday is in four days.
        distance = local.date() - now().astimezone().date()
    # Babel's own threshold would call six days a week, which is too rough for a deadline.
    return format_timedelta(distance, threshold=2, add_direction=True, locale=locale)


def number(value: int) -> str:
    return current.wording().number(value)


def money(amount: int) -> str:
    return current.say("page.money", amount=amount)


def with_quotes(sentence: str) -> str:
    """Returns a refusal with quotation marks where the terminal's form of it has backticks."""
    return re.sub(r"`([^`\n]+)`", lambda match: current.say("form.quoted", text=match[1]), sentence)


FILTERS = {
    function.__name__: function
    for function in (moment, short_moment, from_now, number, money, with_quotes)
}
