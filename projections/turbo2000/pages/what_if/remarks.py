"""What the rules have said about a team's entries, in a real round or in one that never was."""

from collections.abc import Iterator

from msgspec import Struct

from events.turbo2000.orders import Order, SheetReceived, goes_with_entries
from events.turbo2000.race import EntryAccepted, EntryRepeated
from events.turbo2000.remarks import LineRejected, Remark
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.state import State
from projections.turbo2000.wording import remark_in_words


class EntryRemark(Struct):
    """A remark on the line of an entry sheet with that number. `driver` may be empty."""

    line: int
    driver: str
    text: str
    is_rejection: bool


def remarks_on_entries(play: Play, team: str, say: Wording) -> list[EntryRemark]:
    """Returns the rejections and notices that concern a team's cars and bids for training."""
    remarks = []
    for remark in play.all(Remark):
        if remark.team != team:
            continue
        origin = play.origin(remark)
        is_entry = isinstance(origin, Order) and goes_with_entries(origin)
        if is_entry or isinstance(origin, EntryRepeated):
            text = f"{remark_in_words(remark, say)} ({remark.rule})"
            driver = getattr(origin, "driver", "")
            remarks.append(EntryRemark(remark.line, driver, text, isinstance(remark, LineRejected)))
    return remarks


def unspent_points(play: Play, team: str, say: Wording) -> list[str]:
    """Returns a sentence for each of the team's cars that does not use all its points."""
    sentences = []
    for entry in play.all(EntryAccepted):
        points = entry.performance - sum(entry.points)
        if entry.team == team and points:
            sentences.append(say("what_if.unspent", driver=entry.driver, points=points))
    return sentences


def notes_on_real_entry(before: State, play: Play, team: str, say: Wording) -> list[str]:
    """Returns the sentences that say where the filled-in form is not what the player wrote."""
    return list(_notes(before, play, team, say))


def _notes(before: State, play: Play, team: str, say: Wording) -> Iterator[str]:
    if not before.drivers_by_team(before.year)[team]:
        yield say("what_if.then.no_driver", team=team)
    elif any(repeated.team == team for repeated in play.all(EntryRepeated)):
        yield say("what_if.then.standing_order", team=team)
    elif not any(sheet.team == team for sheet in play.all(SheetReceived)):
        yield say("what_if.then.no_sheet", team=team)
    for remark in remarks_on_entries(play, team, say):
        key = "what_if.then.rejected" if remark.is_rejection else "what_if.then.noticed"
        yield say(key, driver=remark.driver, text=remark.text)
