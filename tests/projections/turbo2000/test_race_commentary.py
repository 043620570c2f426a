"""What a race's replay says about the track, and about the rare things that happen on it."""

import pytest

from projections.turbo2000.replay import race_replay
from projections.turbo2000.wording import TurboWording
from tests.club import Club, entry, race, racer, table


def told(club):
    """Returns each step's sentences, and each line beside its dice."""
    replay = race_replay(club.before, club.last, club.state, TurboWording("en"))
    beside_dice = [roll.needed for step in replay.steps for roll in step.rolls]
    return [step.words for step in replay.steps] + beside_dice


def chase(track, points_of_carl):
    """Plays one section, in which Carl starts behind two cars that stand still."""
    club = Club(track, racer("Anna"), racer("Bert"), racer("Carl"))
    club.play(entry("Anna", [9, 0]), entry("Bert", [7, 0]), entry("Carl", [5, points_of_carl]))
    return told(club)


def test_a_tracks_features_are_told_in_sentences():
    chicane = table("[[race.feature]]", note="Chicane.", section=1, risk=2, overtaking=[5, 7, 10])
    lines = chase(race(1) + chicane + table("[[race.feature]]", note="Sea view"), 20)
    assert lines[0].endswith(" The track: Sea view.")
    assert (
        "The race's only section begins! The track: Chicane. "
        "Every car's risk number is 2 higher here. "
        "A car can pass up to 3 others here. The passes cost 5, 7 and 10 points."
    ) in lines


@pytest.mark.parametrize(
    ("overtaking", "points", "line"),
    [
        ([], 20, "Nobody can pass in this section, so 20 points are lost"),
        ([4], 20, "The car has used up its passes for this section, so 16 points are lost"),
        ([4, 4], 5, "Passing costs 4, but the car has only 1 point in hand"),
        ([4, 4], 4, "Passing costs 4, but the car has no points in hand"),
        ([0], 20, "This pass costs nothing"),
    ],
)
def test_a_step_says_why_a_pass_fails_or_is_free(overtaking, points, line):
    assert line in chase(race(1, overtaking=overtaking), points)


def test_no_die_is_asked_to_show_more_than_it_can():
    club = Club(race(1), racer("Anna"))
    club.play(entry("Anna", [9, 9], e=9), calm=False)
    assert "Risk number 10: no die is high enough" in told(club)


def test_the_start_tells_what_it_does_to_a_car():
    club = Club(race(1), racer("Anna", stock=["Turbo-W9", "Turbo-M10", "Turbo-R10"]), start_wear=9)
    sheet = entry("Anna", [9, 9], parts=["Turbo-W9", "Turbo-M10", "Turbo-R10"])
    club.play(sheet, dice={"start/engine/Anna": [0, 0, 5]})
    assert (
        "Anna roars off from place 1. The start has finished off the chassis! "
        "The engine wears from 10 to 8."
    ) in told(club)
