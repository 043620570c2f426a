"""Finds the inputs that no setup file and no command could have written."""

from collections.abc import Iterator

from events.base import Event, Input
from events.common import CampaignStarted, DiceCommitted, RoundAnnounced, RoundOpened
from ledger.core.game import Game
from ledger.core.game_checks import Discrepancy
from projections.core.fold import S
from projections.core.plays import Play


def opening_faults(game: Game[S], play: Play) -> Iterator[Discrepancy]:
    """Checks the campaign's opening.

    After `RoundOpened` it has only what a setup can state, and none of that has a cause.
    It ends with the announcement of the first round, and the commitment for that round.
    """
    setup_events = _setup_events(game)
    last_index = len(play.events) - 1
    for index, event in enumerate(play.events[1:-1], 1):
        allowed_types = (RoundAnnounced,) if index == last_index - 1 else setup_events
        has_cause = getattr(event, "cause", None) is not None
        if type(event) not in allowed_types or has_cause:
            yield Discrepancy(index, "event", None, event)
    if announcements := play.all(RoundAnnounced):
        first_round = announcements[-1].round
        commitment = play.all(DiceCommitted)[-1].commitment
        if play.events[-1] != DiceCommitted(first_round, commitment):
            yield Discrepancy(last_index, "round", first_round, play.events[-1])
    yield from game.checks.opening_faults(play)


def input_faults(
    game: Game[S], before: S, play: Play, replaced: Play | None
) -> Iterator[Discrepancy]:
    """Checks the inputs of any later round. `replaced` is the round's previous edition."""
    misplaced_types = (RoundOpened, *_setup_events(game))
    for index, event in enumerate(play.all(Input)[1:], 1):
        if type(event) in misplaced_types:
            yield Discrepancy(index, "event", None, event)
    yield from game.checks.input_faults(before, play, replaced)


def _setup_events(game: Game[S]) -> tuple[type[Event], ...]:
    return (CampaignStarted, *game.checks.opening_events)
