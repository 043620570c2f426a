"""The fields of a race, on his sheet or in a notice. Left as they are, they give the same race."""

from typing import Any

from cli.ui import current
from cli.ui.key_fields import Description, only
from cli.ui.screens.gazette.sheet import as_table, entries_of, reworded
from cli.ui.sent_form import Key, SentForm

# An empty field for a feature's costs means the race's own. This box says that nobody may overtake.
_NO_OVERTAKING = "no_overtaking"


def race_keys(table: Description) -> list[Description]:
    """Returns the keys of a table for a race, as its form has them."""
    keys: list[Description] = reworded(table, "race")["keys"]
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


def as_form_values(race: dict[str, Any]) -> dict[str, Any]:
    """Returns a race with the box ticked for each feature that forbids overtaking."""
    features = []
    for feature in map(as_table, entries_of(race, "feature")):
        features.append(feature | {_NO_OVERTAKING: feature.get("overtaking") == []})
    return race | {"feature": features}


def as_race(form: SentForm, values: dict[str, Any], at: Key) -> dict[str, Any]:
    """Returns the race for the values that were read from its fields. `at` is its key."""
    for index, feature in enumerate(values.get("feature", [])):
        if feature.pop(_NO_OVERTAKING, False):
            if "overtaking" in feature:
                field = form.field_of_key[(*at, "feature", index, "overtaking")]
                form.fault(field, current.say("gazette.fault.costs_and_no_overtaking"))
            feature["overtaking"] = []
    return values | {"overtaking": values.get("overtaking", [])}


def whole_race(form: SentForm, values: dict[str, Any], at: Key) -> dict[str, Any]:
    """Returns the race as `as_race` does, with all that he has left empty named as empty.

    Otherwise a notice would keep the old value, or take the default.
    """
    race = as_race(form, values, at)
    features = [{"note": ""} | feature for feature in race.get("feature", [])]
    return {"name": "", "place_money": [], "bonus": []} | race | {"feature": features}
