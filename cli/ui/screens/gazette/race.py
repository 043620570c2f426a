"""The race that the next round has in place of the one in the calendar."""

from typing import Any

from flask import render_template

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.key_fields import Description, only
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.sheet import (
    as_table,
    described,
    entries_of,
    require_filled,
    reworded,
    save,
    waiting_sheet,
)
from cli.ui.sent_form import SentForm

# A feature with an empty list of costs forbids overtaking. An empty field cannot say that, since it
# means the race's own costs. So the form has a box of this name.
_NO_OVERTAKING = "no_overtaking"


def _race_keys() -> list[Description]:
    keys: list[Description] = reworded(described("race"), "race")["keys"]
    [feature, overtaking] = only(keys, "feature", "overtaking")
    box = overtaking | {
        "name": _NO_OVERTAKING,
        "title": current.say("gazette.race.no_overtaking"),
        "description": "",
        "type": "boolean",
        "repeats": False,
        "default": False,
    }
    changed_keys = {
        "feature": feature | {"keys": [*feature["keys"], box]},
        "overtaking": overtaking | {"default": None},
    }
    return [changed_keys.get(key["name"], key) for key in keys]


def _as_form_values(stored: dict[str, Any]) -> dict[str, Any]:
    defaults = {key["name"]: key["default"] for key in described("race")["keys"]}
    features = []
    for feature in map(as_table, entries_of(stored, "feature")):
        features.append(feature | {_NO_OVERTAKING: feature.get("overtaking") == []})
    return defaults | stored | {"feature": features}


@screen.get("/race")
def race() -> str:
    sheet = waiting_sheet()
    return render_template(
        "gazette/race.html",
        sheet=sheet,
        keys={key["name"]: key for key in _race_keys()},
        values=_as_form_values(as_table(sheet.keys.get("race", sheet.usual["race"]))),
    )


@screen.post("/race")
@action(expects=master_sheet.TOPICS)
def save_race(form: SentForm) -> Outcome:
    race_keys = _race_keys()
    values = read_keys(form, race_keys, at=("race",))
    require_filled(form, race_keys, values, ("race",))
    values.setdefault("overtaking", [])
    for index, feature in enumerate(values.get("feature", [])):
        if feature.pop(_NO_OVERTAKING, False):
            if "overtaking" in feature:
                field = form.field_of_key["race", "feature", index, "overtaking"]
                form.fault(field, current.say("gazette.fault.costs_and_no_overtaking"))
            feature["overtaking"] = []
    campaign = current.campaign()
    next_round = campaign.next_round()["round"]
    words = current.say("gazette.line.race", next=next_round, name=values.get("name"))
    message = current.say("gazette.saved.part", words=words, round=campaign.open_round)
    return save(form, master_sheet.stored_keys() | {"race": values}, ("race",), message)
