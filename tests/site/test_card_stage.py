"""Matches of Stokk Kar and races of a league, watched in a browser."""

import pytest

from tests.command_line import Pitbook
from tests.league import driver, take
from tests.needs import slow
from tests.replays import frames_of, replay_on
from tests.site.pages import MARKUP
from tests.table import play_example

pytestmark = slow
# Steps through the replay with the arrow key, and notes the points on each card's gauges.
WATCH = """count => Array.from({ length: count }, () => {
  const cards = [...document.querySelectorAll(".card")].map((card) => {
    const values = [...card.querySelectorAll(".gauge:not([hidden]) b")];
    const points = values.map((value) => Number(value.textContent.replace("\\u2212", "-")));
    return [card.querySelector("bdi").textContent, points];
  });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  return Object.fromEntries(cards);
})"""


@pytest.fixture(scope="module", params=[("stokk-kar", "de"), ("formula-de", "no")], ids=str)
def page(request, tmp_path_factory):
    """Gives the replay of a game's example, in one of the game's other languages."""
    game, lang = request.param
    pitbook = play_example(Pitbook(tmp_path_factory.mktemp(game) / "club"), game)
    site = pitbook.folder.with_name("site")
    pitbook("publish", site, "--lang", lang)
    [path] = site.glob("replay/*.html")
    return path


def is_in_sight(tab, card):
    """Tells whether all of a card is on the screen, above the controls."""
    box = card.bounding_box()
    controls = tab.locator(".controls").bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= controls["y"]


def test_the_gauges_show_what_the_steps_say(page, tab):
    replay = replay_on(page)
    frames = frames_of(replay)
    tab.goto(page.as_uri())
    for frame, shown in zip(frames, tab.evaluate(WATCH, len(frames)), strict=True):
        for index, actor in enumerate(replay.actors):
            gauges = [frame[str(index)][key] for key in replay.scenery["gauges"]]
            assert shown[actor.name] == [gauge[0] for gauge in gauges if gauge]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_loss_is_seen_on_a_phone(page, tab, axe, scheme):
    tab.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    tab.goto(page.as_uri())
    assert tab.locator(".card:not(.waiting)").count() == 0
    assert axe(tab) == []
    for _ in replay_on(page).steps:
        tab.keyboard.press("ArrowRight")
        if tab.locator(".gauge.lost").count():
            break
    assert tab.locator(".gauge.lost mark").first.inner_text().startswith("\u2212")
    assert is_in_sight(tab, tab.locator(".card:has(.lost)"))
    assert axe(tab) == []
    tab.goto(f"{page.as_uri()}#step=999")
    assert tab.locator(".card").first.locator(".badge.first").is_visible()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert axe(tab) == []


def test_each_place_of_a_large_field_comes_into_sight(new_table, tab, axe):
    names = [f"Bartholomäus-Maximilian{number}" for number in range(21)]
    table = new_table("formula-de", f"name = '{MARKUP}'\n" + "".join(map(driver, names)))
    take(table, cars=21, **{name: [place] for place, name in enumerate(names, 1)})
    [page] = table.book.publish(table.folder.with_name("site")).parent.glob("replay/*.html")
    tab.emulate_media(reduced_motion="reduce")
    tab.goto(page.as_uri())
    for name in reversed(names):
        tab.keyboard.press("ArrowRight")
        assert tab.locator(".card.acts bdi").text_content() == name
        assert is_in_sight(tab, tab.locator(".card.acts"))
    assert tab.locator(".card bdi").all_text_contents() == names
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert axe(tab) == []
