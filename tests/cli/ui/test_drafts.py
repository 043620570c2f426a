"""What the browser keeps of a form, and what it shows again."""

import pytest

from ledger import Campaign
from tests.cli.ui.browsing import address_of, press
from tests.club import orders, race, racer
from tests.needs import slow


@pytest.fixture
def folder(pitbook):
    folder = pitbook.init(race() + racer("Ford", address="ford@example.org")).folder
    sheet = orders("Ford", "ENTWIKLUNG: W 731.000", "BAU: W 600.00")
    Campaign(folder).submit(("ford.txt", sheet.encode()))
    return folder


@slow
def test_a_refused_sheet_is_open_once_and_shut_after_a_reload(browse, folder):
    tab, server = browse(folder)
    tab.goto(address_of(server, "/inbox/hand-in"))
    tab.fill("[name=_sheet]", "BAU: W 731.000")
    with tab.expect_navigation():
        tab.click("#paste .act button")
    tab.wait_for_selector("#paste[open] [aria-invalid]")
    tab.reload()
    assert not tab.is_visible("[name=_sheet]")
    assert tab.input_value("[name=_sheet]") == "BAU: W 731.000"


@slow
def test_corrected_orders_are_open_once_and_shut_after_a_reload(browse, folder):
    tab, server = browse(folder)
    tab.goto(address_of(server, "/inbox/team?team=Ford"))
    tab.click("details.sealed summary")
    press(tab, "line 3")
    assert "731.000" in tab.inner_text("main")
    tab.reload()
    assert "731.000" not in tab.inner_text("main")


@slow
def test_an_old_outcome_in_another_tab_drops_no_newer_draft(browse, folder):
    tab, server = browse(folder)
    address = address_of(server, "/players/write?team=Ford")
    tab.goto(address)
    tab.fill("[name=subject]", "Hello")
    tab.fill("main textarea", "The first letter")
    with tab.expect_navigation():
        tab.click("main .act button")
    tab.wait_for_selector("[data-saved]", state="attached")
    tab.wait_for_load_state()
    outcome = tab.url
    tab.goto(address)
    assert tab.input_value("main textarea") == ""
    tab.fill("main textarea", "The second letter")
    tab.context.new_page().goto(outcome)
    tab.reload()
    assert tab.input_value("main textarea") == "The second letter"


def test_a_text_whose_form_is_gone_is_shown_without_its_password(visit, folder):
    visitor = visit(folder)
    visitor.secrets.append("swordfish")
    fields = {"_form": "gone", "text": orders("Ford", "KENNWORT: swordfish", "BAU: W 731.000")}
    screen = visitor.post(f"{visitor.guard.path}/players/write", fields)
    assert "KENNWORT: *** BAU: W 731.000" in screen.texts("#notice details pre")[0]
