"""Why a team had no car in a race."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from events.names import name_key
from events.turbo2000.orders import Order, SheetReceived, TrainingOrder, goes_with_entries
from events.turbo2000.race import EntryAccepted, EntryRepeated
from events.turbo2000.remarks import LineRejected
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.wording import remark_in_words


class Excuse(NamedTuple):
    """A reason for having no car. `seq` is the event that tells of it, if there is one."""

    words: str
    rule: str = ""
    seq: int | None = None


def absences(play: Play, teams: Iterable[str], say: Wording) -> Iterator[tuple[str, list[Excuse]]]:
    """Yields each of these teams that had no car in the race, with the reasons."""
    teams_with_car = {entry.team for entry in play.all(EntryAccepted)}
    senders = {name_key(sheet.team) for sheet in play.all(SheetReceived)}
    rejections: dict[str, list[Excuse]] = {}
    for seq, event in play.numbered():
        if isinstance(event, LineRejected) and event.team and _is_about_entry(event, play):
            words = say("paper.no_car.refused", why=remark_in_words(event, say))
            rejections.setdefault(name_key(event.team), []).append(Excuse(words, event.rule, seq))
    for team in teams:
        if team in teams_with_car:
            continue
        if name_key(team) in rejections:
            yield team, rejections[name_key(team)]
        elif name_key(team) in senders:
            yield team, [Excuse(say("paper.no_car.no_entry"))]
        else:
            yield team, [Excuse(say("paper.no_car.no_sheet"))]


def _is_about_entry(rejection: LineRejected, play: Play) -> bool:
    """Says whether what was rejected is a car's entry, from a sheet or from a standing order."""
    order = play.origin(rejection)
    if not isinstance(order, Order):
        return isinstance(order, EntryRepeated)
    # `goes_with_entries` also accepts bids for training. An unreadable one is known by its topic.
    is_training = isinstance(order, TrainingOrder) or getattr(order, "topic", "") == "training"
    return goes_with_entries(order) and not is_training
