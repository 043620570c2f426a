"""Why a team had no car in a race."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from events.names import name_key
from events.turbo2000.orders import Order, SheetReceived, TrainingOrder, goes_with_entries
from events.turbo2000.race import EntryAccepted, EntryRepeated
from events.turbo2000.remarks import LineRejected, Remark
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.wording import remark_in_words


class Excuse(NamedTuple):
    """`seq` is the event that tells of it, if there is one."""

    words: str
    rule: str = ""
    seq: int | None = None


def absences(play: Play, teams: Iterable[str], say: Wording) -> Iterator[tuple[str, list[Excuse]]]:
    entered = {entry.team for entry in play.all(EntryAccepted)}
    senders = {name_key(sheet.team) for sheet in play.all(SheetReceived)}
    refused: dict[str, list[Excuse]] = {}
    for seq, event in play.numbered():
        if isinstance(event, Remark) and event.team and _stops_an_entry(event, play):
            words = say("paper.no_car.refused", why=remark_in_words(event, say))
            refused.setdefault(name_key(event.team), []).append(Excuse(words, event.rule, seq))
    for team in teams:
        if team not in entered:
            reason = "no_entry" if name_key(team) in senders else "no_sheet"
            yield team, refused.get(name_key(team)) or [Excuse(say(f"paper.no_car.{reason}"))]


def _stops_an_entry(remark: Remark, play: Play) -> bool:
    order = play.origin(remark)
    if not isinstance(remark, LineRejected) or isinstance(order, TrainingOrder):
        return False
    if isinstance(order, Order):
        return goes_with_entries(order) and getattr(order, "topic", "") != "training"
    return isinstance(order, EntryRepeated)
