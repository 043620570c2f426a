"""Enters a league's sponsors, or mends one of them, with a reason that goes on the record."""

from typing import Any

from flask import abort, render_template, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.table.blueprint import screen
from cli.ui.sent_form import SentForm

# A sponsor as a notice has it.
Keys = dict[str, Any]

_MOST_PRICES = 20


@screen.get("/sponsors")
def show_sponsors() -> str:
    report = current.campaign().sponsors(lang=current.wording().lang)
    data = report.data
    return render_template(
        "table/sponsors.html", report=report, count=data["table_size"], parts=data["parts"]
    )


@screen.get("/sponsor/<int:number>")
def show_sponsor(number: int) -> str:
    sponsor = _listed(number)
    if sponsor is None:
        abort(404)
    parts = current.campaign().sponsors().data["parts"]
    return render_template("table/sponsor.html", sponsor=sponsor, parts=parts)


@screen.post("/sponsors")
@action(expects=("log",))
def enter_sponsors(form: SentForm) -> Outcome:
    table = current.campaign().sponsors().data
    count = table["table_size"]
    nameless = [index for index in range(count) if not form.text(f"{index}.name")]
    if nameless:
        cause = current.say("table_sponsors.too_few", count=count, missing=len(nameless))
        form.fault(f"{nameless[0]}.name", cause)
        form.require_sound()
    sponsors: list[Keys] = []
    for index in range(count):
        prices_above = sponsors[-1]["prices"] if sponsors else None
        sponsors.append(_read_sponsor(form, index, table["parts"], prices_above))
    return _announce(sponsors, form)


@screen.post("/sponsors/mend")
@action(expects=("log",))
def mend_sponsor(form: SentForm) -> Outcome:
    old = _listed(form.whole_number("number") or 0)
    parts = current.campaign().sponsors().data["parts"]
    new = _read_sponsor(form, 0, parts, prices_above=None)
    if old is None or all(old[key] == value for key, value in new.items()):
        form.require_sound()
        raise current.wording().refusal("table_sponsors.same")
    if new["name"] != old["name"]:
        new["replaces" if form.is_ticked("is_another") else "renames"] = old["name"]
    return _announce([new], form)


@screen.post("/sponsors/none")
@action(expects=("log",))
def remove_sponsors(form: SentForm) -> Outcome:
    return _announce([], form)


def _listed(number: int) -> Keys | None:
    """Returns the sponsor with this number on the d20, if there is one."""
    sponsors: list[Keys] = current.campaign().sponsors().data["sponsors"]
    return sponsors[number - 1] if 1 <= number <= len(sponsors) else None


def _announce(sponsors: list[Keys], form: SentForm) -> Outcome:
    reason = form.text("reason", required=True)
    form.require_sound()
    current.campaign().announce({"sponsor": sponsors}, reason=reason)
    return Done(current.say("table_sponsors.done"), to=url_for("table.show_sponsors"))


def _read_sponsor(
    form: SentForm, index: int, parts: list[str], prices_above: list[Keys] | None
) -> Keys:
    """Reads the fields of one sponsor. One without prices gets `prices_above`, if there are any."""
    for key in ("name", "category", "prices", "benefit", "extra", "pit_bonus"):
        form.field_of_key["sponsor", index, key] = f"{index}.{key}"
    prices = _read_prices(form, index)
    if not prices and prices_above is None:
        form.fault(f"{index}.prices", current.say("table_sponsors.no_price"))
    elif not prices:
        # A fault in these prices is mended where they were typed.
        field_above = form.field_of_key["sponsor", index - 1, "prices"]
        form.field_of_key["sponsor", index, "prices"] = field_above
    extra = {part: form.whole_number(f"{index}.extra.{part}") for part in parts}
    return {
        "name": form.text(f"{index}.name", required=True),
        "category": form.text(f"{index}.category", required=True),
        "prices": prices or prices_above or [],
        "benefit": form.text(f"{index}.benefit"),
        "extra": {part: points for part, points in extra.items() if points},
        "pit_bonus": form.whole_number(f"{index}.pit_bonus") or 0,
    }


def _read_prices(form: SentForm, index: int) -> list[Keys]:
    prices = []
    for row in range(_MOST_PRICES):
        fields = {key: f"{index}.prices.{row}.{key}" for key in ("races", "xp")}
        if any(form.text(name) for name in fields.values()):
            prices.append(
                {key: form.whole_number(name, required=True) for key, name in fields.items()}
            )
    return prices
