"""The shared controls of the screen "Table", in a real browser."""

from tests.cli.ui.tapping import (
    assert_same_events_as_typed,
    example,
    lines_of_example,
    play_by_taps,
)
from tests.needs import slow


@slow
def test_a_whole_race_is_refereed_by_tapping(browse, tmp_path):
    example(tmp_path / "club", "formula-de")
    tab, _ = browse(tmp_path / "club")
    play_by_taps(tab, tmp_path / "club", lines_of_example("formula-de"))
    assert_same_events_as_typed(tmp_path / "club", "formula-de", tmp_path)
