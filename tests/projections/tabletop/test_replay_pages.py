"""Which matches have a replay, and what it keeps back, while a campaign goes on."""

import pytest

from tests.paths import EXAMPLES
from tests.replays import data_on, replay_on
from tests.site.corrected import LONG_NAME, corrected_league  # noqa: F401
from tests.site.pages import Html

# For each game: what prepares a match, what opens it, and an action in it.
BEGINNINGS = {
    "autoscooter": ("", "start Ann Ben", "order 1 49 1r; go"),
    "wide-turns": (
        "vehicle Cart 1 2 at 0 0 north hp 30 hardness 5 cmb 1 skill 12 speed 60 acceleration 30",
        "start",
        "speed Cart 30",
    ),
    "stokk-kar": (
        "team Red medium bolter crew mechanic apprentice chief spy spare-driver;"
        "team Blue light plasma crew mechanic spy gunner-storm gunner-bolter spare-codriver",
        "start free-for-all",
        "next",
    ),
    "formula-de": ("join Kari; join Ola", "race Kari Ola", "weather rain 1-4 sun 9-20"),
}


def replays_of(table):
    """Publishes the site again, and returns the pages of its replays."""
    site = table.book.publish(table.folder.with_name("site")).parent
    return sorted(site.glob("replay/*.html"))


@pytest.mark.parametrize("game", BEGINNINGS)
def test_a_replay_grows_and_shrinks_with_its_match(new_table, game):
    preparation, opening, action = BEGINNINGS[game]
    table = new_table(game)
    table(preparation)
    assert replays_of(table) == []
    table(opening)
    [page] = replays_of(table)
    just_opened = replay_on(page)
    assert "it shows how things stand" in Html.at(page).text
    table(action)
    replays_of(table)
    assert len(replay_on(page).steps) > len(just_opened.steps)
    table("undo")
    replays_of(table)
    *steps, undoing = replay_on(page).steps
    assert steps == just_opened.steps
    assert "taken back" in undoing.words
    assert undoing.change == {}
    table("abandon")
    [abandoned] = replays_of(table)
    assert "is abandoned" in data_on(abandoned)


def test_secret_orders_change_nothing_in_a_replay(new_table):
    table = new_table("autoscooter")
    table("start Ann Ben")
    [page] = replays_of(table)
    table("order 1 49 1r")
    table.book.publish(table.folder.with_name("fresh"))
    assert (table.folder.with_name("fresh") / "replay/m1.html").read_bytes() == page.read_bytes()
    table("go")
    replays_of(table)
    assert "No. 49" in data_on(page)


def test_a_corrected_race_is_shown_as_corrected(corrected_league):  # noqa: F811
    site = corrected_league.site
    sentences = [step.words for step in replay_on(site / "replay/2026-1.html").steps]
    assert f"Place 1: {LONG_NAME}." in sentences
    assert "Place 3: Kari." in sentences
    changes = sorted(site.glob("changes/*.html"))
    assert len(changes) == 4
    for page in changes:
        assert f"../replay/{page.name}" in Html.at(page).values("href")


def front_page_of(table):
    """Publishes the site again. Returns what its front page shows, and what it folds away."""
    front_page = table.book.publish(table.folder.with_name("site")).read_text(encoding="utf-8")
    before, _, rest = front_page.partition("<details")
    folded, _, after = rest.rpartition("</details>")
    return before + after, folded


@pytest.mark.parametrize("game", BEGINNINGS)
def test_the_front_page_folds_a_result_away_but_not_a_match_that_goes_on(new_table, game):
    example = EXAMPLES / game
    table = new_table(game, (example / "setup.toml").read_text(encoding="utf-8"))
    assert "Show the result" not in "".join(front_page_of(table))
    table.book.act_script(example / "play.txt")
    shown, folded = front_page_of(table)
    assert ">Watch the " in shown
    assert "<table" not in shown
    assert "Show the result and the standings" in folded
    assert "<table" in folded
    table("undo; undo")
    shown, folded = front_page_of(table)
    assert "<table" in shown
    assert "Show the result" not in folded
