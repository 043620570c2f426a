"""The race that the next round has in place of the one in the calendar."""

from flask import render_template

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.race_fields import as_form_values, as_race, race_keys
from cli.ui.screens.gazette.sheet import (
    as_table,
    described,
    require_filled,
    save,
    waiting_sheet,
)
from cli.ui.sent_form import SentForm


@screen.get("/race")
def race() -> str:
    sheet = waiting_sheet()
    table = described("race")
    defaults = {key["name"]: key["default"] for key in table["keys"]}
    stored = as_table(sheet.keys.get("race", sheet.usual["race"]))
    return render_template(
        "gazette/race.html",
        sheet=sheet,
        keys={key["name"]: key for key in race_keys(table)},
        values=as_form_values(defaults | stored),
    )


@screen.post("/race")
@action(expects=master_sheet.TOPICS)
def save_race(form: SentForm) -> Outcome:
    keys = race_keys(described("race"))
    values = read_keys(form, keys, at=("race",))
    require_filled(form, keys, values, ("race",))
    values = as_race(form, values, ("race",))
    campaign = current.campaign()
    next_round = campaign.next_round()["round"]
    words = current.say("gazette.line.race", next=next_round, name=values.get("name"))
    message = current.say("gazette.saved.part", words=words, round=campaign.open_round)
    return save(form, master_sheet.stored_keys() | {"race": values}, ("race",), message)
