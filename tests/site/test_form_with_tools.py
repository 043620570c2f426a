"""The form with the real rules behind it."""

import json

from tests.club import entry, orders
from tests.needs import slow
from tests.site.forms import can_send, fill, remarks, shown, start
from tests.site.pages import CLIPPED


def receipt_shown(pitbook, tab):
    """Checks that the form shows the cash and faults that `check` finds. Returns their reasons."""
    tab.locator("#money[aria-busy=false]").wait_for()
    sheet = pitbook.file("form.txt", tab.evaluate("new Orders().sheet"))
    [receipt] = json.loads(pitbook.run("check", sheet, "--format", "json").stdout)["receipts"]
    assert shown(tab.locator("#money-cash_left .r")) == receipt["cash_left"]
    listed = tab.inner_text(".problems")
    assert [fault for fault in receipt["faults"] if fault["message"] not in listed] == []
    return {fault["reason"] for fault in receipt["faults"]}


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
    car = online.locator(".car").first
    plans = []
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


def practise(tab):
    """Runs a practice in the form, and returns what its status line then says."""
    tab.locator("#money[aria-busy=false]").wait_for()
    tab.click("[name=practise]")
    tab.locator("#practice progress").wait_for(state="hidden")
    return tab.inner_text("#practice-status")


@slow
def test_plan_a_is_what_was_on_screen_and_the_status_follows_the_form(pitbook, online, host):
    start(pitbook, place_money=[300_000])
    online.goto(host(pitbook) + "forms/form-ford.html")
    car = online.locator(".car").first
    status = online.locator("#practice-status")
    fill(car, enter=True, boost=1)
    practise(online)
    fill(car, boost=2)
    online.click("[name=keep]")
    assert status.inner_text().startswith("Plan A is the one")
    fill(car, boost=9)
    online.reload()
    assert practise(online).startswith("Plan B is the one in the form. Plan A is better")
    online.click("[name=recall]")
    assert car.locator("[name=boost]").input_value() == "2"
    assert status.inner_text().startswith("Plan A is the one in the form. Plan A is better")
    fill(car, boost=3)
    assert "neither plan A nor plan B" in status.inner_text()
    online.once("dialog", lambda dialog: dialog.accept())
    online.click("[name=recall-b]")
    assert status.inner_text().startswith("Plan B is the one")

    fill(car, boost=4)
    online.click("[name=recall]")
    practise(online)
    online.reload()
    online.click("[name=recall-b]")
    assert car.locator("[name=boost]").input_value() == "4"
    practise(online)
    online.click("[name=keep]")
    assert online.locator(".prospects").count() == 0

    online.once("dialog", lambda dialog: dialog.accept())
    online.click("[name=afresh]")
    online.reload()
    assert online.is_visible("[name=keep]")
    assert not online.is_visible("[name=recall]")


@slow
def test_a_warning_comes_once_and_from_the_rules(pitbook, online, host):
    start(pitbook)
    online.goto(host(pitbook) + "forms/form-ford.html")
    online.locator("summary", has_text="Lotus").last.click()
    sale = online.locator(".answer").last
    bid = online.locator(".bid").first
    fill(sale, quantity=1, price=0)
    fill(bid, driver="1 Frei", salary="4 Mio")
    assert receipt_shown(pitbook, online) == {"selling_for_nothing", "salary_beyond_credit"}
    assert remarks(sale) == ["At a price of 0, you may give Turbo-R10 away for nothing. (T29)"]
    assert [text[-5:] for text in remarks(bid)] == ["(T24)"]
    assert can_send(online)

    online.get_by_text("Scrap parts").click()
    fill(online.locator("#scrap"), **{"Turbo-R10": 2, "Turbo-R12": 1})
    fill(sale, price=1000)
    assert "cannot_deliver" in receipt_shown(pitbook, online)
    assert [text[-5:] for text in remarks(sale)] == ["(T34)"]


@slow
def test_a_log_of_another_round_checks_no_sheet(pitbook, online, host):
    start(pitbook)
    address = host(pitbook)
    site = pitbook.folder.with_name("site")
    old_files = {path: path.read_bytes() for path in (site / "forms").iterdir()}
    old_log = (site / "log.zip").read_bytes()
    pitbook.play(orders("Lotus"))
    host(pitbook)
    new_log = (site / "log.zip").read_bytes()

    (site / "log.zip").write_bytes(old_log)
    online.goto(address + "forms/form-ford.html")
    online.locator("#checked-by", has_text="log is older than this page").wait_for()

    (site / "log.zip").write_bytes(new_log)
    for path, content in old_files.items():
        path.write_bytes(content)
    online.goto(address + "forms/join.html")
    online.get_by_role("alert").get_by_text("round 1/2 is over").wait_for()
    assert online.inner_text("#checked-by") == ""
