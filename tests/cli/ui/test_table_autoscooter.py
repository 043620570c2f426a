"""Autoscooter on one screen that the players pass round."""

import json

import pytest

from ledger import Campaign
from tests.cli.ui.browsing import flaws_of, press, wait_for_outcome
from tests.cli.ui.order_pad import tap, tap_order
from tests.cli.ui.tapping import assert_same_events_as_typed, example, play_by_taps
from tests.needs import slow
from tests.paths import EXAMPLES

EXAMPLE = EXAMPLES / "autoscooter"
LAPTOP = {"width": 1280, "height": 720}
ALL_THAT_THE_BROWSER_HOLDS = """() => JSON.stringify([
    document.documentElement.outerHTML, location.href, history.state,
    {...localStorage}, {...sessionStorage},
    [...document.querySelectorAll("input")].map((field) => field.value),
])"""


@pytest.fixture
def folder(tmp_path):
    example(tmp_path / "fair", "autoscooter")
    return tmp_path / "fair"


@pytest.fixture
def campaign(folder):
    campaign = Campaign(folder)
    campaign.act("start Ann Ben Cem")
    return campaign


def waiting(campaign, player):
    return {car["car"]: car["order"] for car in campaign.order_pad(player)["cars"] if car["order"]}


def send(screen, player, *lines, **more_fields):
    """Sends what the pad's script would send from this screen."""
    form = screen.tree.css_first("form:has([name=_round])")
    fields = {field.attributes["name"]: field.attributes["value"] for field in form.css("input")}
    fields |= {"_player": player, "secret": list(lines), **more_fields}
    return screen.visitor.post(form.attributes["action"], fields)


def test_no_waiting_order_is_in_a_later_page_or_job(visit, folder, campaign):
    visitor = visit(folder)
    visitor.secrets += ["49 1rr", "61 1ll"]
    first = visitor.open("/table")
    assert "Pass the screen to Ann." in first.text
    screen = send(first, "Ann", "order 1 49 1rr", "order 4 61 1ll")
    assert "Pass the screen to Ben." in screen.text
    assert len(waiting(campaign, "Ann")) == 2
    job = visitor.page.jobs.get(screen.address.rpartition("=")[2])
    assert "secret" not in job.origin.typed
    pad = json.loads(visitor.open("/table/pad?player=Ann").data)
    assert [car["order"] for car in pad["cars"]] == [None, None]
    assert "Pass the screen to Ann." in screen.press("Undo").text
    campaign.act("abandon")
    assert send(first, "Ann", "order 1 49 1rr").is_refusal


def test_another_players_order_does_not_make_the_screen_stale(visit, folder, campaign):
    screen = visit(folder).open("/table")
    campaign.give_orders("Ben", "order 2 2 1", round="2")
    assert not send(screen, "Ann", "order 1 49 1rr").is_refusal
    campaign.act("go")
    assert send(screen, "Ann", "order 4 61 1").is_refusal
    assert waiting(campaign, "Ann") == {}


def test_a_pad_cannot_send_anothers_order_or_another_action(visit, folder, campaign):
    screen = visit(folder).open("/table")
    assert "does not belong to Ann" in send(screen, "Ann", "order 2 2 1").notice
    assert send(screen, "Ann", "go").is_refusal
    assert campaign.open_round == "2"


def test_the_referee_reveals_early_and_an_undone_round_is_not_played(visit, folder, campaign):
    screen = visit(folder).open("/table").press("Reveal now")
    assert screen.has("[data-unwatched]")
    assert "Round 2 of 11" in screen.text
    campaign.act("undo")
    assert not screen.reload().has("#reveal-data")


def open_pad(tab, player):
    tab.locator(f'[data-player="{player}"]').click()
    tab.wait_for_selector("#pad .order-pad")


def send_pad(tab):
    with tab.expect_navigation():
        tap(tab, "send")
    wait_for_outcome(tab)


def rounds_of_the_example():
    """Returns each round's lines, without their comments."""
    _, *rounds = (EXAMPLE / "play.txt").read_text(encoding="utf-8").split("# Round")
    return [
        [line.partition("#")[0].strip() for line in text.strip().splitlines()[1:]]
        for text in rounds
    ]


@slow
def test_the_example_is_played_by_tapping(browse, folder, tmp_path):
    campaign = Campaign(folder)
    tab, _ = browse(folder)
    play_by_taps(tab, folder, ["start Ann Ben Cem"])
    for lines in rounds_of_the_example():
        for player in campaign.seats()["players"]:
            pad = campaign.order_pad(player["name"])
            open_pad(tab, player["name"])
            for line in lines:
                if line != "go" and int(line.split()[1]) in player["cars"]:
                    tap_order(tab, pad, line)
            send_pad(tab)
        if "go" in lines:
            tab.get_by_text("wait for the missing orders").click()
            press(tab, "Reveal now")
        tab.get_by_role("button", name="Skip to the result").click()
    assert "1. Cem: 22 chips" in tab.inner_text("#result")
    assert_same_events_as_typed(folder, "autoscooter", tmp_path)
    assert campaign.verify().ok


@slow
def test_the_screen_covers_itself_and_back_shows_nothing(browse, folder, campaign, axe):
    tab, _ = browse(folder)
    mentions_in_the_help = tab.evaluate(ALL_THAT_THE_BROWSER_HOLDS).count("1rr")
    open_pad(tab, "Ann")
    tap_order(tab, campaign.order_pad("Ann"), "order 1 49 1rr")
    assert flaws_of(tab, axe) == []
    tab.keyboard.press("Escape")
    open_pad(tab, "Ann")
    assert tab.locator('[data-choice^="number"][aria-pressed=true]').count() == 0
    tap_order(tab, campaign.order_pad("Ann"), "order 1 49 1rr")
    send_pad(tab)
    assert waiting(campaign, "Ann") == {1: {"number": 49, "manoeuvre": "1rr"}}
    for move in (tab.reload, tab.go_back, tab.go_forward):
        move()
        tab.wait_for_selector("#seats")
        assert tab.evaluate(ALL_THAT_THE_BROWSER_HOLDS).count("1rr") == mentions_in_the_help
    assert flaws_of(tab, axe) == []
    open_pad(tab, "Ann")
    tap(tab, "car:1")
    assert tab.locator("#pad .way").count() == 0
    with tab.expect_navigation():
        tap(tab, "withdraw")
    wait_for_outcome(tab)
    assert waiting(campaign, "Ann") == {}


@slow
def test_orders_are_given_by_keyboard_alone(browse, folder, campaign):
    for car in range(1, 7):
        campaign.act(f"order {car} {car} 1")
    tab, _ = browse(folder)
    tab.set_viewport_size(LAPTOP)
    tab.wait_for_selector(".reveal .leave")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("[data-player=Ann]:focus")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#pad .order-pad")
    # For each car, these take the first hex, the second heading, the first number, and go on.
    for key in ["Tab", "Enter", "Tab", "Enter", "Enter", "Enter"] * 2:
        assert tab.evaluate("document.activeElement.getBoundingClientRect().bottom < innerHeight")
        tab.keyboard.press(key)
    tab.wait_for_selector("[data-player=Ben]:focus")
    assert waiting(campaign, "Ann") == {
        1: {"number": 16, "manoeuvre": "1l"},
        4: {"number": 13, "manoeuvre": "1l"},
    }


@slow
def test_the_screen_follows_phones_and_plays_the_reveal(browse, folder, campaign, axe):
    tab, _ = browse(folder)
    open_pad(tab, "Ann")
    pad = campaign.order_pad("Ann")
    tap_order(tab, pad, "order 1 49 1r")
    campaign.give_orders("Ben", "order 2 2 1", "order 5 5 1", round="2")
    tab.wait_for_selector("[data-player=Ben].second", state="attached")
    assert "secret order" in tab.text_content("#undo")
    tap_order(tab, pad, "order 4 61 1r")
    send_pad(tab)
    assert len(waiting(campaign, "Ann")) == 2
    campaign.give_orders("Cem", "order 3 3 1", "order 6 6 1", round="2")
    tab.wait_for_selector(".reveal .leave")
    assert not tab.locator(".state").is_visible()
    tab.locator(".reveal").get_by_text("No. 2: car 2 (Ben) drives 1.").wait_for()
    for button in tab.locator(".reveal .transport button").all():
        assert button.bounding_box()["width"] >= 44
    tab.locator(".reveal .section_on").click()
    assert axe(tab) == []
    tab.get_by_role("button", name="Continue").click()
    tab.locator(".state").wait_for()
    tab.reload()
    tab.get_by_role("button", name="Watch the last round again").click()
    tab.wait_for_selector(".reveal .leave")


@slow
def test_a_car_is_placed_by_tapping(browse, folder, axe):
    tab, _ = browse(folder)
    tab.get_by_text("Change where the cars start").click()
    tap(tab, "car:3")
    tap(tab, "hex:C3")
    assert flaws_of(tab, axe) == []
    press(tab, "north-west")
    assert Campaign(folder).state()["cars"][2] == {"car": 3, "hex": "C3", "heading": "nw"}
    assert tab.locator('[data-choice="car:4"]').is_visible()
