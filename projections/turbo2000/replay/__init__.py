"""A race as a replay: its steps, which are made from its events alone, and its stage."""

from pathlib import Path

from events.turbo2000.race import EntryAccepted
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.replay.model import Replay
from projections.replay.page import Stage
from projections.turbo2000.colours import team_colours
from projections.turbo2000.replay.finish import tell_finish
from projections.turbo2000.replay.qualifying import tell_entries, tell_grid, tell_qualifying
from projections.turbo2000.replay.race_log import RaceLog
from projections.turbo2000.replay.racing import tell_race
from projections.turbo2000.replay.scenery import actors_of, scenery_of
from projections.turbo2000.replay.storyboard import Storyboard
from projections.turbo2000.state import State

TRACK = Stage(Path(__file__).with_name("track.js"), Path(__file__).with_name("track.css"))


def race_replay(
    before: State, play: Play, after: State, say: Wording, *, with_reasons: bool = True
) -> Replay | None:
    """Returns the replay of a round's race, or None if no car was entered.

    Without `with_reasons`, no step links to the round's explanation. That is for a play of which
    the site has none.
    """
    if play.first(EntryAccepted) is None:
        return None
    log = RaceLog(play, before.race)
    board = Storyboard(log, say, with_reasons=with_reasons)
    tell_entries(board)
    tell_qualifying(board)
    tell_grid(board)
    tell_race(board)
    tell_finish(board)
    actors = actors_of(log, team_colours(after))
    return Replay(board.sections, actors, board.steps, scenery_of(log, say))
