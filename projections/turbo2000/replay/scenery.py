"""What no step of a race's replay changes. None of it depends on how the race went."""

from typing import Any

from projections.core.wording import Wording
from projections.replay.model import Actor
from projections.tools.pages import script_words
from projections.turbo2000.replay.race_log import RaceLog


def actors_of(log: RaceLog, colours: dict[str, str]) -> list[Actor]:
    """Returns the drivers in the order of their entries, each with his team's colour."""
    return [Actor(entry.driver, colours[entry.team], entry.team) for entry in log.entries.values()]


def scenery_of(log: RaceLog, say: Wording) -> dict[str, Any]:
    """Returns what the stage needs beside the frames.

    `stride` is an even share of the strongest car's points. The stage leaves that much room ahead
    of the cars, since a scale that knew how far they will get would give the race away.
    """
    most_points = max(entry.performance for entry in log.entries.values())
    return {
        "sections": log.track.sections,
        "stride": max(1, most_points // (log.track.sections + 1)),
        "words": script_words(say, "race_replay.stage"),
    }
