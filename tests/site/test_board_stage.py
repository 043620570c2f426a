"""Whole matches of Autoscooter and wide turns, watched in a browser."""

import pytest

from tests.command_line import Pitbook
from tests.needs import slow
from tests.replays import frames_of, replay_on
from tests.table import play_example

pytestmark = slow
# Steps through the replay with the arrow key, and notes where each piece is meant to be.
WATCH = """count => Array.from({ length: count }, () => {
  const pieces = [...document.querySelectorAll(".piece:not([data-key^=ground])")].map((node) => {
    const numbersIn = ({ style }) => style.transform.match(/-?[\\d.]+/g).map(Number);
    const [x, y] = numbersIn(node);
    return [node.dataset.key, { at: [x, y], angle: numbersIn(node.querySelector(".glides"))[0] }];
  });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  return Object.fromEntries(pieces);
})"""


@pytest.fixture(scope="module")
def example_sites(tmp_path_factory):
    folders = {}
    for game in ("autoscooter", "wide-turns"):
        pitbook = play_example(Pitbook(tmp_path_factory.mktemp(game) / "club"), game)
        folders[game] = pitbook.folder.with_name("site")
        pitbook("publish", folders[game])
    return folders


@pytest.mark.parametrize("game", ["autoscooter", "wide-turns"])
def test_the_pieces_go_where_the_steps_say_and_turn_the_short_way(example_sites, tab, game):
    page = example_sites[game] / "replay/m1.html"
    frames = frames_of(replay_on(page))
    tab.goto(page.as_uri())
    before = {}
    for frame, shown in zip(frames, tab.evaluate(WATCH, len(frames)), strict=True):
        assert shown.keys() == {key for key, thing in frame.items() if "at" in thing}
        for key, piece in shown.items():
            assert (piece["at"], piece["angle"] % 360) == (frame[key]["at"], frame[key]["angle"])
            assert abs(piece["angle"] - before.get(key, {"angle": 0})["angle"]) <= 180
        before = shown


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    ("game", "sentence", "followed", "notes"),
    [
        ("autoscooter", "Ben owes Cem 2", "Ann", ["+2", "\u22122"]),
        ("wide-turns", "Goblin takes 14", "Wagon", ["\u221214"]),
    ],
)
def test_a_loss_is_seen_on_a_phone(
    example_sites, tab, axe, scheme, game, sentence, followed, notes
):
    page = example_sites[game] / "replay/m1.html"
    steps = replay_on(page).steps
    number = next(index for index, step in enumerate(steps) if step.words.startswith(sentence))
    tab.emulate_media(color_scheme=scheme)
    tab.goto(f"{page.as_uri()}#step={number}&follow={followed}")
    assert sorted(tab.locator(".bubble").all_text_contents()) == notes
    assert tab.locator(".board-cards .followed b").inner_text() == followed
    cards = tab.locator(".board-cards").bounding_box()
    assert tab.locator(".on-stage > svg").bounding_box()["y"] >= -1
    assert cards["y"] + cards["height"] <= tab.locator(".controls").bounding_box()["y"]
    assert tab.locator(".piece.followed .halo").first.is_visible()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert axe(tab) == []
    tab.goto((example_sites[game] / "gazettes/m1.html").as_uri())
    assert tab.locator(".board .picture svg").bounding_box()["width"] > 300
    assert axe(tab) == []
