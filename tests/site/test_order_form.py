"""The form in Chromium: its sheets pass `check`, and its figures are the receipt's."""

import random
import re
from urllib.parse import unquote

import pytest

from tests.club import KIT, driver, orders, race, table, team

PARTS = [*KIT, "Turbo-W7", "Turbo-M13", "Turbo-R10", "Turbo-R12"]


def open_form(pitbook, tab, name):
    site = pitbook.folder.with_name("site")
    pitbook("publish", site)
    tab.goto((site / "index.html").as_uri())
    tab.click(f"a[href*='forms/{name}']")


def fill(box, **values):
    for name, value in values.items():
        field = box.locator(f"[name='{name}']")
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        elif isinstance(value, bool):
            field.set_checked(value)
        else:
            field.fill(str(value))


def shown(locator):
    return int(re.sub(r"[^\d-]", "", locator.text_content().replace("\u2212", "-")))


def checked_receipt(pitbook, tab):
    assert tab.locator(".problem").all_inner_texts() == []
    sheet = pitbook.file("form.txt", tab.input_value("[name=sheet]"))
    [receipt] = pitbook.json("check", sheet)["receipts"]
    assert receipt["passed_over"] == []
    assert shown(tab.locator("#money-cash_left .r")) == receipt["cash_left"]
    cars = [
        (shown(box.locator("[name=performance]")), shown(box.locator("[name=risk]")))
        for box in tab.locator(".car:has(:checked[name=enter])").all()
    ]
    assert sorted(cars) == sorted((car["performance"], car["risk"]) for car in receipt["cars"])
    return receipt


def start(pitbook, rules="", cash=2_000_000, races=3):
    pitbook.init(
        rules
        + race(3) * races
        + team("Ford", cash, PARTS, makes="R")
        + team("Lotus", stock=KIT)
        + driver("Abt", 11, "Ford")
        + driver("Öz", 8, "Ford")
        + driver("Frei", 9)
    )
    pitbook.play(
        orders(
            "Lotus",
            "GESCHAEFT: Lotus an alle: Biete 1 Turbo-M10 ab 50.000",
            "GESCHAEFT: Lotus an alle: Suche 1 R10 bis 30.000",
        )
    )


@pytest.mark.parametrize(("lang", "races"), [("en", 3), ("de", 2)])
def test_a_whole_move_is_filled_in_saved_and_played(pitbook, tab, lang, races):
    start(pitbook, table("", lang=lang), races=races)
    open_form(pitbook, tab, "form-ford")
    car = tab.locator(".car").first
    fill(car, enter=True, W="Turbo-W10", M="Turbo-M13", R="Turbo-R12", boost=2, daring=1)
    car.locator("[name=points]").first.fill("30")
    car.locator("[name=spread]").click()
    assert shown(car.locator("[name=left]")) == 0
    fill(tab.locator("[data-kind=R]"), build=3, rolls=2)
    fill(tab.locator("[data-kind=M]"), start=True)
    for summary in tab.locator("summary").all():
        summary.click()
    fill(tab.locator("#scrap"), **{"Turbo-W7": 1})
    fill(tab.locator(".answer").nth(0), quantity=1, price=60_000)
    fill(tab.locator(".answer").nth(1), quantity=1, part="Turbo-R10")
    fill(tab.locator(".posting").nth(0), side="offer", part="Ford-R10", quantity=2, price=25_000)
    fill(tab.locator(".posting").nth(1), side="request", to="Lotus", kind="W", price=9_000)
    tab.locator(".bid select").first.select_option(index=1)
    fill(tab, contact="Grüße & <Dank>")
    receipt = checked_receipt(pitbook, tab)
    assert receipt["money"]["deal"] == -60_000

    sheet = tab.input_value("[name=sheet]")
    body = unquote(tab.get_attribute("#mail", "href").partition("&body=")[2])
    assert body.replace("\r\n", "\n") == sheet
    with tab.expect_download() as download:
        tab.click("#save")
    saved = pitbook.folder.with_name(download.value.suggested_filename)
    download.value.save_as(saved)
    assert saved.read_text(encoding="utf-8") == sheet
    pitbook("submit", saved)
    assert "Grüße & <Dank>" in pitbook.play()
    issue = pitbook.json("gazette")
    assert (issue["rejections"], len(issue["race"]["cars"])) == ([], 1)
    assert (len(issue["deals_done"]), len(issue["open_deals"])) == (2, 2)


@pytest.mark.parametrize("rules", ["", table("[rules]", performance="1996")])
def test_the_figures_are_the_rules_for_any_car_and_in_debt(pitbook, tab, rules):
    start(pitbook, rules, cash=0)
    open_form(pitbook, tab, "form-ford")
    pick, interest = random.Random(1), set()
    for _ in range(8):
        parts = {kind: [part for part in PARTS if f"-{kind}" in part] for kind in "WMR"}
        hands = {kind: pick.sample(own, 2) for kind, own in parts.items()}
        for car in tab.locator(".car").all():
            fill(car, enter=True, **{kind: own.pop() for kind, own in hands.items()})
            fill(car, boost=pick.randint(1, 5), daring=pick.randint(1, 5))
            car.locator("[name=points]").first.fill("")
            car.locator("[name=spread]").click()
        fill(tab.locator("[data-kind=R]"), build=pick.randint(0, 20))
        interest.add(checked_receipt(pitbook, tab)["money"].get("interest"))
    assert len(interest) > 2


def test_too_many_points_cannot_be_sent(pitbook, tab):
    start(pitbook)
    open_form(pitbook, tab, "form-ford")
    car = tab.locator(".car").first
    fill(car, enter=True)
    car.locator("[name=points]").first.fill(str(shown(car.locator("[name=performance]")) + 1))
    assert shown(car.locator("[name=left]")) == -1
    assert tab.locator(".problem").count() == 1
    assert tab.is_disabled("[name=copy]")
    assert tab.get_attribute("#save", "href") is None


def test_the_form_warns_where_the_credit_limit_begins_to_cut(pitbook, tab):
    start(pitbook)
    open_form(pitbook, tab, "form-ford")
    for rolls, is_cut in ((30, False), (31, True)):
        fill(tab, rolls=rolls)
        sheet = pitbook.file("form.txt", tab.input_value("[name=sheet]"))
        assert ("T24" in pitbook("check", sheet)) == is_cut
        assert ("credit allows" in tab.text_content(".problems")) == is_cut
        assert tab.is_enabled("[name=copy]")


def test_a_newcomer_joins_with_the_form(pitbook, tab):
    start(pitbook)
    open_form(pitbook, tab, "join")
    fill(tab, team="Ford", player="Erika Muster", address="erika@example.org")
    assert tab.locator(".problem").count() == 1
    fill(tab, team="Tyrrell")
    fill(tab.locator("[data-kind=W]"), start=True)
    assert checked_receipt(pitbook, tab)["team"] == "Tyrrell"
    tab.click("[name=copy]")
    tab.get_by_text("Copied").wait_for()
