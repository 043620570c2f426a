"""Phones in Chromium: a whole match, and a phone that sleeps and comes back."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from cli.ui.wording import PageWording
from tests.cli.ui.browsing import PHONE, address_of, flaws_of, press, serving
from tests.cli.ui.phones import example
from tests.needs import slow
from tests.table import lines_of_example

pytestmark = slow
START = "start Ann Ben Cem"
expect.set_options(timeout=60_000)


@pytest.fixture
def scan(browser):
    """Gives a function that opens a link on a new phone. A script's error fails the test."""
    trouble = []
    with ExitStack() as phones:

        def open_link(link):
            context = phones.enter_context(browser.new_context(viewport=PHONE, has_touch=True))
            context.set_default_timeout(60_000)
            context.on("weberror", lambda error: trouble.append(error.error))
            context.on("console", lambda note: trouble.extend(complaints_in(note)))
            context.on("request", lambda request: trouble.extend(leaks_in(request, link)))
            phone = context.new_page()
            phone.goto(link)
            return phone

        yield open_link
    assert trouble == []


def complaints_in(note):
    is_about_the_network = note.text.startswith("Failed to load resource")
    return [note.text] if note.type == "error" and not is_about_the_network else []


def leaks_in(request, link):
    origin, _, key = link.partition("#")
    sent = request.url.partition("#")[0] + request.headers.get("referer", "")
    return [sent] if not sent.startswith(origin) or (key and key in sent) else []


@pytest.fixture
def fair(tmp_path):
    return example(tmp_path / "fair", "autoscooter", START)


def link_for(tab, server, player=""):
    """Asks the shared screen for a code, as the game master would."""
    tab.goto(address_of(server, "/table/phones"))
    if not server.page.room.listener:
        with tab.expect_navigation():
            tab.locator("main form[action$='/on'] button").first.click()
    with tab.expect_navigation():
        tab.locator(f"li[data-player='{player}'] button").click()
    return tab.locator("#code .code").text_content()


def tap(place, choice):
    place.locator(f"[data-choice='{choice}']").click()


def choose(place, pad, line):
    """Taps an order into a pad: a hex, a way to face and a number, or else as it is written."""
    _, car, number, manoeuvre = line.split()
    (own,) = [one for one in pad["cars"] if one["car"] == int(car)]
    (way,) = [one for one in own["manoeuvres"] if one["name"] == manoeuvre]
    if len(pad["cars"]) > 1:
        tap(place, f"car:{car}")
    if way["is_legal"]:
        tap(place, f"hex:{way['hex']}")
        tap(place, f"way:{manoeuvre}")
    else:
        place.locator(".order-pad summary").click()
        tap(place, f"written:{manoeuvre}")
    tap(place, f"number:{number}")


def skip_reveal(place):
    place.locator(".reveal .leave").click()


def without_bookkeeping(campaign):
    return [
        {name: value for name, value in event.items() if name != "at"}
        for event in campaign.events()
    ]


def test_a_whole_match_from_phones_logs_the_typed_examples_events(fair, browse, scan, tmp_path):
    tab, server = browse(tmp_path / "fair")
    phones = {name: scan(link_for(tab, server, name)) for name in ("Ann", "Ben", "Cem")}
    owners = {car: one["name"] for one in fair.seats()["players"] for car in one["cars"]}
    for line in lines_of_example("autoscooter")[1:]:
        open_round = fair.open_round
        if line == "go":
            fair.act(line)
        else:
            player = owners[int(line.split()[1])]
            choose(phones[player], fair.order_pad(player), line)
            with phones[player].expect_response("**/orders"):
                tap(phones[player], "send")
            expect(phones[player].locator("[aria-busy=true]")).to_have_count(0)
        if fair.open_round != open_round:
            for phone in phones.values():
                expect(phone.locator("#table")).to_be_hidden()
                skip_reveal(phone)
    typed = example(tmp_path / "typed", "autoscooter", *lines_of_example("autoscooter"))
    assert without_bookkeeping(fair) == without_bookkeeping(typed)
    result = fair.follow().data["last_action"]["outcomes"][-1]["words"]
    for phone in phones.values():
        expect(phone.locator("#standing")).to_contain_text(result)
        expect(phone.locator(".order-pad")).to_have_count(0)
    fair.act(START)
    expect(phones["Ann"].locator("#connection")).to_contain_text("Scan a new one")
    expect(phones["Ann"].locator("#standing")).to_be_visible()


def test_phones_and_the_shared_screen_play_one_round_together(fair, browse, scan, tmp_path):
    tab, server = browse(tmp_path / "fair")
    phones = {name: scan(link_for(tab, server, name)) for name in ("Ann", "Cem")}
    for phone in phones.values():
        expect(phone.locator(".order-pad")).to_be_visible()
    press(tab, "Back to the table")
    expect(tab.locator("#seats .big")).to_contain_text("Ben")
    expect(tab.locator("#seats [data-player=Ann]")).to_contain_text("by phone")
    expect(tab.locator("#seats [data-player=Ben]")).to_be_focused()
    tab.keyboard.press("Enter")
    choose(tab, fair.order_pad("Ben"), "order 2 34 1")
    for line in ("order 1 49 1r", "order 4 61 1r"):
        choose(phones["Ann"], fair.order_pad("Ann"), line)
    tap(phones["Ann"], "send")
    # The screen learns of Ann's orders behind Ben's pad, and leaves his half-made ones alone.
    expect(tab.locator("#seats [data-player=Ann].second")).to_have_count(1)
    choose(tab, fair.order_pad("Ben"), "order 5 5 1")
    tap(tab, "send")
    expect(tab.locator("#seats .big")).to_have_text("Waiting for the phones of: Cem")
    for line in ("order 3 51 1rr", "order 6 70 1l"):
        choose(phones["Cem"], fair.order_pad("Cem"), line)
    tap(phones["Cem"], "send")
    for screen in (tab, *phones.values()):
        expect(screen.locator(".reveal .sentence")).to_contain_text("Ben")
    assert len(fair.follow().data["last_action"]["typed"]) == 6


def test_a_phone_that_slept_plays_what_it_missed_and_drops_its_old_order_aloud(
    fair, browse, scan, tmp_path
):
    ann = scan(link_for(*browse(tmp_path / "fair"), "Ann"))
    choose(ann, fair.order_pad("Ann"), "order 1 49 1r")
    ann.context.set_offline(True)
    expect(ann.locator("#connection")).to_contain_text("No connection")
    tap(ann, "send")
    expect(ann.locator("#connection")).to_contain_text("not confirmed yet")
    fair.act("go")
    fair.act("go")
    ann.context.set_offline(False)
    expect(ann.locator("#notice")).to_contain_text("not used for a later round")
    expect(ann.locator(".reveal .place")).to_contain_text("Round 1")
    skip_reveal(ann)
    expect(ann.locator(".reveal .place")).to_contain_text("Round 2")
    ann.reload()
    expect(ann.locator("#notice")).to_be_visible()
    expect(ann.locator(".reveal .place")).to_contain_text("Round 2")
    skip_reveal(ann)
    expect(ann.locator("#standing")).to_contain_text("Round 3 of 11")
    expect(ann.locator("#connection")).to_be_empty()
    assert fair.order_pad("Ann")["given"] == []


def test_an_order_outlasts_a_restart_of_pitbook_and_a_closed_tab(
    fair, home, browser, scan, tmp_path
):
    with serving(home, tmp_path / "fair") as server, browser.new_context() as context:
        tab = context.new_page()
        tab.goto(server.link)
        link = link_for(tab, server, "Ann")
        ann = scan(link)
        choose(ann, fair.order_pad("Ann"), "order 1 49 1r")
        # Another program could get the port meanwhile, and the phone is not to call on it.
        ann.context.set_offline(True)
    tap(ann, "send")
    expect(ann.locator("#connection")).to_contain_text("not confirmed yet")
    phone = ann.context
    ann.close()
    with serving(home, tmp_path / "fair") as server:
        server.page.room.switch_on(PageWording("en"))
        phone.set_offline(False)
        ann = phone.new_page()
        ann.goto(link)
        expect(ann.locator("[data-choice='car:4']")).to_be_visible()
        assert fair.order_pad("Ann")["cars"][0]["order"] == {"number": 49, "manoeuvre": "1r"}
        ann.close()


def test_a_phone_keeps_a_half_made_order_and_says_when_one_is_taken_back(
    fair, browse, scan, tmp_path
):
    ann = scan(link_for(*browse(tmp_path / "fair"), "Ann"))
    choose(ann, fair.order_pad("Ann"), "order 1 49 1r")
    fair.act("order 2 2 1")
    fair.act("order 5 5 1")
    expect(ann.locator("#standing")).to_contain_text("Waiting for: Ann, Cem")
    tap(ann, "send")
    expect(ann.locator("[aria-busy=true]")).to_have_count(0)
    assert fair.order_pad("Ann")["given"] == ["1"]
    fair.act("undo")
    expect(ann.locator("#notice")).to_contain_text("car 1 was taken back")


def test_a_code_hides_when_its_phone_has_come_and_a_new_one_unseats_that_phone(
    fair, browse, scan, axe, tmp_path
):
    tab, server = browse(tmp_path / "fair")
    link = link_for(tab, server, "Ann")
    assert flaws_of(tab, axe) == []
    ann = scan(link)
    expect(tab.locator("#code")).to_have_count(0)
    expect(ann.locator(".order-pad")).to_be_visible()
    assert flaws_of(ann, axe) == []
    link_for(tab, server, "Ann")
    press(tab, "Replace code")
    expect(ann.locator("#connection")).to_contain_text("does not work now")
    expect(ann.locator(".order-pad")).to_have_count(0)
    ann.goto(tab.locator("#code .code").text_content())
    expect(ann.locator(".order-pad")).to_be_visible()


@pytest.mark.parametrize("game", ["formula-de", "stokk-kar", "wide-turns"])
def test_a_phone_follows_the_other_games(game, browse, scan, axe, tmp_path):
    campaign = example(tmp_path / "game", game)
    onlooker = scan(link_for(*browse(tmp_path / "game")))
    expect(onlooker.locator("h1")).to_have_text(campaign.name)
    expect(onlooker.locator("#standing")).to_contain_text("not begun yet")
    for line in lines_of_example(game)[:8]:
        campaign.act(line)
    latest = campaign.follow().data["last_action"]["outcomes"][-1]["words"]
    expect(onlooker.locator("#last-action")).to_contain_text(latest)
    assert onlooker.locator("html").get_attribute("lang") == campaign.lang
    assert flaws_of(onlooker, axe) == []


def test_a_name_stays_text_on_a_phone(browse, scan, tmp_path):
    example(tmp_path / "fair", "autoscooter", "start <u>Ann Ben", "go", name="<u>Fair")
    onlooker = scan(link_for(*browse(tmp_path / "fair")))
    expect(onlooker.locator("#state")).to_contain_text("<u>Ann")
    onlooker.locator("#again button").click()
    expect(onlooker.locator(".reveal")).to_be_visible()
    assert onlooker.locator("u").count() == 0
