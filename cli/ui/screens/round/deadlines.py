"""Deadlines that are allowed, but probably mistyped."""

from cli.ui import master_sheet
from cli.ui.current import say
from cli.ui.filters import as_moment, moment, now
from cli.ui.screens.round.open_round import OpenRound
from cli.ui.typed_values import day_and_time


def next_deadline(this_round: OpenRound) -> str:
    """Returns the next round's deadline from his sheet, or "" if it has none in ISO form."""
    if this_round.read_only or this_round.is_master_sheet_faulty:
        return ""
    deadline = str(master_sheet.stored_keys().get("deadline", ""))
    day, _ = day_and_time(deadline)
    return deadline if day else ""


def doubt_about_order(deadline: str | None, this_round: OpenRound) -> str:
    """Returns a warning if the next round's deadline is not after this one, and otherwise ""."""
    following = next_deadline(this_round)
    if deadline and following and as_moment(following) <= as_moment(deadline):
        return say("round.deadline.backwards", next=moment(following), deadline=moment(deadline))
    return ""


def doubt_about_new(deadline: str, this_round: OpenRound) -> str:
    """Returns why to ask before this deadline is announced, or "" if there is no reason."""
    if as_moment(deadline) < now():
        return say("round.deadline.past", deadline=moment(deadline))
    return doubt_about_order(deadline, this_round)
