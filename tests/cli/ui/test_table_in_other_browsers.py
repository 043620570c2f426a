"""A player's phone and race night's picture in Firefox, and in WebKit as an iPhone has it."""

import pytest
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.cli.ui.browsing import address_of, serving
from tests.cli.ui.phones import example, phone_of
from tests.site.test_other_browsers import pytestmark, tab  # noqa: F401

# Catches the file that the page offers, in place of saving it, and answers with its width.
WIDTH_OF_THE_SAVED_PICTURE = """
const answer = arguments[0];
URL.createObjectURL = (file) => {
  createImageBitmap(file).then((picture) => answer(picture.width));
  return "#";
};
HTMLAnchorElement.prototype.click = () => {};
document.querySelector("[data-picture=save]").click();
"""


@pytest.fixture
def fair(tmp_path):
    return example(tmp_path / "fair", "autoscooter", "start Ann Ben Cem")


def wait_until_there(tab, selector):  # noqa: F811
    WebDriverWait(tab.driver, 60).until(
        lambda _: tab.driver.find_elements(By.CSS_SELECTOR, selector)
    )


def tap(tab, choice):  # noqa: F811
    """Clicks on the middle of a choice, since Selenium refuses to click a group of a drawing."""
    box = tab.driver.execute_script(
        "return arguments[0].getBoundingClientRect().toJSON()",
        tab.find(f'[data-choice="{choice}"]'),
    )
    pointer = ActionBuilder(tab.driver, duration=0)
    middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    pointer.pointer_action.move_to_location(*map(int, middle)).click()
    pointer.perform()


def test_a_phone_gives_the_last_orders_and_plays_the_reveal(tab, visit, fair, tmp_path):  # noqa: F811
    for car in (2, 3, 5, 6):
        player = "Ben" if car in (2, 5) else "Cem"
        [pad] = [pad for pad in fair.order_pad(player)["cars"] if pad["car"] == car]
        fair.act(f"order {car} {pad['numbers'][0]} 1")
    tab.driver.get(phone_of(visit(tmp_path / "fair"), "Ann").link)
    wait_until_there(tab, ".order-pad")
    typed = []
    for car in fair.order_pad("Ann")["cars"]:
        [way] = [way for way in car["manoeuvres"] if way["name"] == "1r"]
        number = car["numbers"][0]
        for choice in (f"car:{car['car']}", f"hex:{way['hex']}", "way:1r", f"number:{number}"):
            tap(tab, choice)
        typed.append(f"order {car['car']} {number} 1r")
    tap(tab, "send")
    wait_until_there(tab, ".reveal svg")
    assert set(typed) <= {event.get("text") for event in fair.events()}


def test_race_night_draws_its_picture(tab, home, tmp_path):  # noqa: F811
    example(tmp_path / "league", "formula-de", "result Ola Kari dnf Bjørn")
    with serving(home, tmp_path / "league") as server:
        tab.driver.get(server.link)
        tab.driver.get(address_of(server, "/table?step=table"))
        wait_until_there(tab, "[data-picture=save]:not([hidden])")
        assert tab.driver.execute_async_script(WIDTH_OF_THE_SAVED_PICTURE) == 1080
