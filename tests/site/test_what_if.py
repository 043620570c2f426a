"""The page "What if" in a browser."""

import shutil

import pytest

from tests.club import KIT, entry
from tests.command_line import Pitbook
from tests.needs import slow
from tests.site.forms import fill, points, remarks, shown
from tests.site.pages import CLIPPED, NAME, follow, pages_in
from tests.what_if import SPARES, play_three_races

pytestmark = slow
AWKWARD_DRIVER = "öz O'Hara jr."


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    pitbook = Pitbook(tmp_path_factory.mktemp("what-if") / "club")
    return play_three_races(pitbook, AWKWARD_DRIVER)


@pytest.fixture
def club(played, pitbook):
    shutil.copytree(played.folder, pitbook.folder)
    return pitbook


def rows_of(table):
    return [row.split("\t") for row in table.locator("tbody tr").all_inner_texts()]


def run(tab):
    tab.click("#run")
    tab.wait_for_selector("#outcome")


def change_address(tab, address):
    """Goes to another address of the same page, which keeps its worker."""
    tab.evaluate(
        """(address) => new Promise((resolve) => {
            addEventListener("hashchange", resolve, { once: true });
            location.hash = address;
        })""",
        address,
    )
    tab.wait_for_selector("#loading", state="hidden")


@pytest.mark.parametrize("lang", ["en", "de"])
def test_a_player_tries_another_entry_and_shares_it(club, online, host, axe, lang):
    site = host(club, "--lang", lang)
    online.goto(site + "forms/form-ford.html")
    fill(online.locator(".car").first, enter=True, boost=7)
    stored = online.evaluate("({...localStorage})")
    assert stored

    online.goto(site + "replay/1-1.html")
    follow(online, "main a[href*=what-if]")
    online.select_option("#team", "Ford")
    online.wait_for_selector("#run")
    abt, other = online.locator(".car").all()
    assert (points(abt), shown(abt.locator("[name=left]"))) == (["10", "40", "40"], 31)
    fill(abt, W=SPARES[0], M=SPARES[1], R=SPARES[2])
    abt.locator("[name=points]").first.fill("30")
    abt.locator("[name=spread]").click()
    assert points(abt) == ["30", "87", "88"]
    fill(other, enter=True, W=KIT[0], M=KIT[1], R=KIT[2])
    other.locator("[name=spread]").click()
    abt.locator("[name=boost]").press("Enter")
    online.wait_for_selector("#outcome")
    assert online.evaluate("document.activeElement.id") == "race-title"
    online.keyboard.press("ArrowRight")
    assert online.input_value("#replay [type=range]") != "0"
    assert online.locator("#changes li").last.inner_text().startswith(AWKWARD_DRIVER)
    assert online.locator(".choices option:checked").first.inner_text() == "Abt (Ford)"
    own_rows = rows_of(online.locator("#difference table").first)
    assert [row[0] for row in own_rows[:2]] == ["Abt", AWKWARD_DRIVER]
    assert own_rows[0][3] == "+1"
    assert any(SPARES[2] in row[0] for row in own_rows)

    online.click("#carry-on")
    online.wait_for_selector("#today table")
    sheet = club.file("ford.txt", online.evaluate("tried.sheet"))
    report = club.json("amend", "1/1", sheet, "--refit")
    [cash] = [change for change in report["money"] if change["name"] == "Ford"]
    cells = online.locator("#today table").first.locator("td").all()
    assert [shown(cell) for cell in cells[:2]] == [cash["before"], cash["after"]]
    assert (axe(online), online.evaluate(CLIPPED)) == ([], [])
    assert online.locator(".not-history").bounding_box()["y"] == 0
    assert online.evaluate("({...localStorage})").items() >= stored.items()

    friend = online.context.new_page()
    friend.goto(online.input_value("#link"))
    friend.wait_for_selector("#today table")
    for part in ["#changes", "#difference", "#today"]:
        assert friend.inner_text(part) == online.inner_text(part)
    assert friend.url == online.url

    friend.goto(site + "what-if.html")
    assert (friend.input_value("#team"), friend.input_value("#round")) == ("Ford", "1/3")
    fill(abt, daring=2)
    assert online.is_hidden("#outcome")
    assert online.url.endswith("#round=1%2F1&team=Ford")


def test_faults_are_shown_at_their_fields(club, online, host):
    online.goto(host(club) + "teams/team-march.html")
    follow(online, "main a[href*=what-if]")
    assert online.input_value("#team") == "March"
    online.select_option("#round", "1/1")
    online.get_by_text("Rejected at the time").wait_for()
    car = online.locator(".car")
    run(online)
    assert "This is the real entry" in online.inner_text("#race-notices")

    fill(car, enter=True, boost="99")
    assert points(car) == ["1", "60", "60"]
    online.click("#run")
    assert car.locator("[aria-invalid]").get_attribute("name") == "boost"
    assert online.is_hidden("#outcome")

    online.click("#restore")
    fill(car, training="90 Mio")
    run(online)
    assert car.locator("[aria-invalid]").get_attribute("name") == "training"
    assert any("(T24)" in remark for remark in remarks(car))
    assert "(T24)" in online.inner_text("#race-notices")


def test_a_bad_link_gets_a_message_and_no_result(club, online, host):
    online.goto(host(club) + "what-if.html#round=1/1&team=Ford")
    fill(online.locator(".car").first, boost=2)
    run(online)
    assert "unspent" in online.inner_text("#race-notices")
    address = online.url.partition("#")[2]
    cut_off = [address[:length] for length in range(1, len(address), 7)]
    for damaged in [*cut_off, address[:-1], address.replace(".2.1.", ".3.1."), "check=%E0%A4%A"]:
        change_address(online, damaged)
        assert "cut off or was changed" in online.inner_text("#trouble"), damaged
        assert online.is_hidden("#outcome")
    markup = "<img src=x onerror=alert(1)>{round}"
    for unknown, message in [
        (f"round=1/1&team={markup}", f'no team "{markup}"'),
        ("round=1/1&team=__proto__", 'no team "__proto__"'),
        (f"round={markup}&team=Ford", f'no race "{markup}"'),
        ("round=9/9", 'no race "9/9"'),
    ]:
        change_address(online, unknown)
        assert message in online.inner_text("#trouble")

    sheet = club.file("lotus.txt", entry("Lotus", (1, 60, 60), driver="Clark"))
    club("amend", "1/1", sheet, "--reason", "Misread", "--yes")
    online.goto(f"{host(club)}what-if.html#{address}")
    online.get_by_text("no longer as it was").wait_for()
    assert online.is_hidden("#outcome")
    assert online.locator("[name=boost]").first.input_value() == "1"


def test_an_amended_round_starts_from_the_correction_and_names_stay_text(
    awkward, pitbook, online, host, axe
):
    shutil.copytree(awkward.folder, pitbook.folder)
    online.goto(host(pitbook) + "what-if.html#team=Müller")
    online.wait_for_selector("#run")
    car = online.locator(".car")
    assert points(car) == ["2", "2", "3"]
    fill(car, boost=2)
    run(online)
    online.click("#carry-on")
    online.wait_for_selector("#today table")
    online.reload()
    online.wait_for_selector("#today table")
    for part in ["#boxes", "#changes", "#replay", "#difference", "#today"]:
        assert NAME in online.text_content(part), part
    assert online.locator("main img").count() == 0
    assert (axe(online), online.evaluate(CLIPPED)) == ([], [])


def test_only_a_site_with_the_tools_offers_a_what_if(club, engines):
    site = club.folder.with_name("site")

    def links_by_page():
        return {
            path.relative_to(site).as_posix(): sum("what-if" in url for url in page.values("href"))
            for path, page in pages_in(site).items()
        }

    club("publish", site)
    assert not any(links_by_page().values())
    assert not (site / "what-if.html").exists()
    club("publish", site, "--tools")
    links = links_by_page()
    assert (links["index.html"], links["replay/1-1.html"], links["teams/team-ford.html"]) == (
        1,
        2,
        2,
    )


def test_the_page_says_why_it_cannot_work(club, browser, online, host):
    site = host(club)
    folder = club.folder.with_name("site")
    online.goto((folder / "what-if.html").as_uri())
    assert "do not run this tool from a file" in online.inner_text("#trouble")
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(site + "what-if.html")
        assert "needs JavaScript" in tab.inner_text("main")
        assert tab.is_hidden("#team")
    (folder / "log.zip").unlink()
    online.goto(site + "what-if.html")
    online.get_by_text("log.zip could not be loaded").wait_for()
