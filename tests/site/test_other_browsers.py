"""The main paths of the site's scripts in Firefox, and in WebKit as an iPhone has it."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from ledger import Campaign
from tests.club import entry, orders
from tests.needs import needed_program, slow
from tests.replays import replay_on
from tests.site.forms import start
from tests.site.hosts import UnpackingHost, hosted

# Selenium's own class for WebKit calls what Selenium has deprecated.
pytestmark = [slow, pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium")]


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = needed_program("firefox-esr", "firefox")
    options.add_argument("--headless")
    # With no names to look up, it can run none of its own errands.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.manage-offline-status", False)
    service = webdriver.FirefoxService(needed_program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def virtual_screen():
    """Runs a screen that nobody sees, and gives its name for DISPLAY."""
    command = [needed_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


@contextmanager
def webkit():
    driver_program = needed_program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(min(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with virtual_screen() as display:
        service = webdriver.WebKitGTKService(driver_program, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


class Tab:
    """A browser's tab under Selenium, with the few things that these tests do in it."""

    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        """Returns an element, and scrolls to it so that it can be clicked."""
        node = self.driver.find_element(By.CSS_SELECTOR, selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", node)
        return node

    def text(self, selector):
        """Returns a field's value or an element's text, or "" if there is no such element."""
        return self.driver.execute_script(
            "const node = document.querySelector(arguments[0]);"
            "return node?.value ?? node?.innerText ?? ''",
            selector,
        )

    def wait_for(self, selector, words):
        """Waits until an element has these words in it, and returns all its text."""
        waiting = WebDriverWait(self.driver, 120, poll_frequency=0.1)
        try:
            waiting.until(lambda _: words in self.text(selector))
        except TimeoutException:
            pytest.fail(f"{selector} says {self.text(selector)!r}, and not {words!r}")
        return self.text(selector)

    def type(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def paste(self, selector, text):
        """Puts several lines into a field. WebKit's driver cannot type a line break."""
        self.find(selector).click()
        self.driver.execute_script("document.execCommand('insertText', false, arguments[0])", text)


@pytest.fixture(scope="module", params=[firefox, webkit], ids=["firefox", "webkit"])
def tab(request):
    with request.param() as driver:
        driver.set_window_size(500, 800)
        yield Tab(driver)


@pytest.fixture
def address(pitbook, engines, tmp_path):
    start(pitbook, place_money=[300_000])
    pitbook.play(orders("Ford", "KONTAKTE: Grüße"), entry("Ford", [1, 2], driver="Abt"))
    pitbook("publish", tmp_path / "site", "--tools")
    with hosted(tmp_path / "site", UnpackingHost) as address:
        yield address


def test_the_audit_gives_its_verdict_and_compares_what_was_kept(pitbook, tab, address):
    tab.driver.get(f"{address}audit.html")
    assert tab.wait_for("#verdict", "VERIFIED").startswith("VERIFIED")
    assert tab.text("#findings") == ""
    tab.find("#files").send_keys(str(pitbook.file("mine.txt", orders("Ford", "KONTAKTE: Grüße"))))
    tab.wait_for("#compared", "none of your files")
    tab.paste("#pasted", entry("Ford", [1, 2], driver="Abt"))
    tab.find("#compare").click()
    assert tab.wait_for("#compared", "Pasted text 1").count("is what was played") == 2
    doctored = pitbook.file("kept.txt", pitbook("gazette").replace("Lotus", "Lola"))
    tab.find("#files").send_keys(str(doctored))
    tab.wait_for("#verdict", "NOT VERIFIED")

    pitbook.play()
    pitbook("publish", pitbook.folder.with_name("site"))
    tab.driver.refresh()
    tab.wait_for("#since", "verified the log up to commit 2")
    assert tab.text("#verdict").startswith("VERIFIED")


def test_a_query_is_answered(pitbook, tab, address):
    tab.driver.get(f"{address}sql.html")
    tab.type("#query", "PIVOT (SELECT team, year, cash FROM team_years) ON year USING first(cash);")
    tab.find("#run").click()
    tab.wait_for("#status", "Rows: 2")
    [(cash,)] = pitbook.rows("SELECT cash FROM team_years WHERE team = 'Ford'")
    assert str(cash) in tab.text("#answer")


def test_a_move_is_checked_practised_kept_and_goes_stale(pitbook, tab, address):
    tab.driver.get(f"{address}forms/form-ford.html")
    tab.find("[name=enter]").click()
    tab.type("[name=points]", "7")
    tab.find("[name=spread]").click()
    tab.wait_for("#checked-by", "Checked by the real rules")
    sheet = tab.wait_for("[name=sheet]", "QUALIFIKATION: 7")
    [receipt] = pitbook.json("check", pitbook.file("form.txt", sheet))["receipts"]
    assert f"{receipt['cash_left']:,}" in tab.text("#money-cash_left")
    assert receipt["faults"] == []
    tab.find("[name=practise]").click()
    tab.wait_for("#prospects", "Place 1")
    tab.find("[name=copy]").click()
    tab.wait_for("#status", "Copied")

    tab.driver.refresh()
    assert tab.wait_for("[name=sheet]", "QUALIFIKATION: 7") == sheet
    pitbook.play()
    pitbook("publish", pitbook.folder.with_name("site"))
    tab.find("[name=copy]").click()
    tab.wait_for(".stale:not([hidden])", "1/3")
    assert tab.text("[name=sheet]") == ""


def test_a_race_is_watched_from_disk(sites, tab):
    page = sites["busy"] / "replay/1-3.html"
    steps = replay_on(page).steps
    tab.driver.get(page.as_uri())
    tab.wait_for(".sentence", steps[0].words)
    tab.find("button.play").click()
    tab.wait_for(".sentence", steps[1].words)
    tab.find("button.play").click()
    tab.find(".controls [type=range]").send_keys(Keys.END)
    tab.wait_for(".sentence", steps[-1].words)
    tab.driver.get(f"{page.as_uri()}#step=100")
    tab.wait_for(".sentence", steps[100].words)


def test_the_standings_are_moved_back_by_a_round(sites, tab):
    standings = Campaign(sites["busy"].with_name("club")).standings("1/5").data["eternal"]
    tab.driver.get((sites["busy"] / "eternal.html").as_uri())
    tab.find("#stepper-previous").click()
    tab.wait_for("#stepper-title", "1/5")
    links = tab.driver.find_elements(By.CSS_SELECTOR, "#stepper-view td a")
    assert [link.get_attribute("textContent") for link in links] == [
        row["team"] for row in standings
    ]


def test_a_past_race_is_run_with_another_entry_and_shared(tab, address):
    tab.driver.get(f"{address}what-if.html#round=1/2&team=Ford")
    tab.wait_for("main", "Abt")
    tab.type("[name=points]", "7")
    tab.find("[name=spread]").click()
    tab.find("#run").click()
    difference = tab.wait_for("#difference", "Abt")
    assert tab.text("#outcome .sentence")
    link = tab.text("#link")
    tab.driver.get("about:blank")
    tab.driver.get(link)
    assert tab.wait_for("#difference", "Abt") == difference
    assert tab.text("[name=points]") == "7"
