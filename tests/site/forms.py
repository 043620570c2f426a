"""A campaign with something for every field of the order form, and ways to fill it in."""

import re

from tests.club import KIT, driver, orders, race, team
from tests.site.pages import follow

PARTS = [*KIT, "Turbo-W7", "Turbo-M13", "Turbo-R10", "Turbo-R12"]


def open_form(pitbook, tab, name):
    """Publishes the site, and follows the front page's link to the form of that name."""
    site = pitbook.folder.with_name("site")
    pitbook("publish", site)
    tab.goto((site / "index.html").as_uri())
    follow(tab, f"a[href*='forms/{name}']")


def fill(box, **values):
    """Fills in the fields within a part of the form, each by its name."""
    for name, value in values.items():
        field = box.locator(f"[name='{name}']")
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        elif isinstance(value, bool):
            field.set_checked(value)
        else:
            field.fill(str(value))


def shown(locator):
    """Returns the number that an element shows, without its unit and separators."""
    text = locator.text_content().replace("\N{MINUS SIGN}", "-")
    return int(re.sub(r"[^\d-]", "", text))


def checked_receipt(pitbook, tab):
    """Returns the receipt that `check` gives the form's sheet.

    No line may be rejected, and each car's figures must be those that the form shows.
    """
    assert tab.locator(".problem").all_inner_texts() == []
    sheet = pitbook.file("form.txt", tab.input_value("[name=sheet]"))
    [receipt] = pitbook.json("check", sheet)["receipts"]
    assert receipt["passed_over"] == []
    assert [fault for fault in receipt["faults"] if fault["severity"] == "rejected"] == []
    cars = [
        (shown(box.locator("[name=performance]")), shown(box.locator("[name=risk]")))
        for box in tab.locator(".car:has(:checked[name=enter])").all()
    ]
    assert sorted(cars) == sorted((car["performance"], car["risk"]) for car in receipt["cars"])
    return receipt


def start(pitbook, rules="", cash=2_000_000, races=3, **track):
    """Starts the campaign, and plays a round in which Lotus posts an offer and a request.

    `track` has more keys for each race.
    """
    pitbook.init(
        rules
        + race(3, **track) * races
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


def catch_mail(tab):
    """Collects the mail links that the page opens in `mailLinks`, and starts no mail program."""
    tab.evaluate("""() => {
        window.mailLinks = [];
        const click = HTMLElement.prototype.click;
        HTMLAnchorElement.prototype.click = function () {
            if (this.protocol === "mailto:") mailLinks.push(this.href);
            else click.call(this);
        };
    }""")


def remarks(box):
    """Returns the texts of the remarks within a part of the form."""
    return box.locator(".remark").all_inner_texts()


def points(car):
    """Returns what is typed into a car's fields for qualifying and the sections."""
    return [field.input_value() for field in car.locator("[name=points]").all()]


def can_send(tab):
    """Says whether the form lets its sheet be sent. Copying, saving and mailing must agree."""
    can_copy = tab.is_enabled("[name=copy]")
    assert bool(tab.input_value("[name=sheet]")) == can_copy
    assert bool(tab.get_attribute("#save", "href")) == can_copy
    assert bool(tab.get_attribute("#mail", "href")) == can_copy
    return can_copy
