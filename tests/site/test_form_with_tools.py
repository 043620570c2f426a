"""The form with the real rules behind it."""

import json
import os

from ledger.output.serving import served
from tests.club import entry
from tests.needs import slow
from tests.site.forms import can_send, fill, shown, start
from tests.site.pages import CLIPPED


def receipt_shown(pitbook, tab):
    tab.locator("#money[aria-busy=false]").wait_for()
    sheet = pitbook.file("form.txt", tab.evaluate("new Orders().sheet"))
    [receipt] = json.loads(pitbook.run("check", sheet, "--format", "json").stdout)["receipts"]
    assert shown(tab.locator("#money-cash_left .r")) == receipt["cash_left"]
    listed = tab.inner_text(".problems")
    assert [own for own in receipt["faults"] if own["message"] not in listed] == []
    return {own["reason"] for own in receipt["faults"]}


@slow
def test_faults_and_cash_are_the_receipts(pitbook, online, host):
    start(pitbook, cash=0, feature=[{"note": "Rain", "section": 1, "risk": 9}])
    online.goto(host(pitbook) + "forms/form-ford.html")
    fill(online.locator(".car").first, enter=True)
    assert "certain_crash" in receipt_shown(pitbook, online)
    assert "sure to crash" in online.locator(".car").first.inner_text()
    fill(online, rolls=40)
    assert receipt_shown(pitbook, online) > {"certain_crash", "points_unspent"}
    assert "T24" in online.inner_text("[data-kind=R]")

    posting = online.locator(".posting").first
    fill(posting, side="request", quantity=9, price="1 Mio")
    receipt_shown(pitbook, online)
    assert posting.locator("[aria-invalid]").count() == 1
    assert not can_send(online)
    fill(online, anyway=True)
    assert can_send(online)


@slow
def test_two_plans_are_practised_as_the_command_does(pitbook, online, host, axe):
    start(pitbook, place_money=[300_000])
    online.goto(host(pitbook) + "forms/form-ford.html")
    car, plans = online.locator(".car").first, []
    for daring, sentence in ((1, "To compare two plans"), (5, "Plan B is the one")):
        fill(car, enter=True, daring=daring)
        car.locator("[name=spread]").click()
        receipt_shown(pitbook, online)
        plans.append(pitbook.file(f"{daring}.txt", online.input_value("[name=sheet]")))
        online.click("[name=practise]")
        online.get_by_text(sentence).wait_for()
        if daring == 1:
            online.click("[name=keep]")
    [table] = pitbook.json("practice", *plans, "--runs", 500)["tables"]
    rows = online.locator(".prospects tbody tr").all_inner_texts()
    assert [row.split("\t") for row in rows] == table["rows"]
    assert (axe(online), online.evaluate(CLIPPED)) == ([], [])

    online.click("[name=recall]")
    assert car.locator("[name=daring]").input_value() == "1"
    fill(online, rivals=entry("Lotus", [1], driver="Nobody"))
    online.click("[name=practise]")
    online.locator("#practice-status", has_text="Nobody").wait_for()
    online.click("[name=latest]")
    online.wait_for_function("!form.rivals.value")


def test_a_page_that_the_browser_kept_gives_way_to_the_new_round(pitbook, online, tmp_path):
    start(pitbook)
    pitbook("publish", site := tmp_path / "site")
    os.utime(site / "forms/join.html", (1e9, 1e9))
    with served(site) as address:
        online.goto(f"{address}forms/join.html", wait_until="networkidle")
        online.goto("about:blank")
        pitbook.play()
        pitbook("publish", site)
        online.goto(f"{address}forms/join.html")
        online.locator(".dateline", has_text="1/3").wait_for(timeout=10_000)
