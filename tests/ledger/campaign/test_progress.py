"""Long operations name their stage, and can be cancelled."""

from typing import get_args

import pytest

from ledger import Campaign, CancelledError, Progress
from ledger.core.progress import Stage
from tests.club import entry, racer


def cancelling_at(done):
    return Progress(lambda progress: progress.done >= done and progress.cancel())


@pytest.mark.parametrize("stage", get_args(Stage))
def test_every_stage_has_a_title_in_both_languages(stage):
    progress = Progress()
    progress.report(stage)
    assert progress.title("de") != progress.title("en") == progress.title("no")


def test_a_plain_function_is_told_the_same_counts_as_a_progress(tmp_path):
    counts = []
    Campaign.simulate(tmp_path / "a", teams=2, years=1, progress=lambda *told: counts.append(told))
    assert counts == [(done, 6) for done in range(1, 7)]
    reports = []
    progress = Progress(lambda now: reports.append((now.stage, now.done, now.total)))
    Campaign.simulate(tmp_path / "b", teams=2, years=1, progress=progress)
    assert reports == [("playing", *told) for told in counts]


def test_a_cancelled_simulation_leaves_nothing_of_its_own(tmp_path):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    for folder in (tmp_path / "new", tmp_path):
        with pytest.raises(CancelledError):
            Campaign.simulate(folder, teams=2, years=1, progress=cancelling_at(2))
        assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_practice_stops_at_the_race_at_which_it_is_cancelled(pitbook):
    campaign = Campaign(pitbook.init(racer("Ford")).folder)
    progress = cancelling_at(3)
    with pytest.raises(CancelledError):
        campaign.practice(("ford.txt", entry("Ford", [1]).encode()), progress=progress)
    assert (progress.stage, progress.done, progress.total) == ("racing", 3, 1000)
