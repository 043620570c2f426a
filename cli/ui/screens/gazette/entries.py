"""The form for one entry of the sheet: a credit limit, a correction, a new driver and the like."""

from typing import Any

from flask import abort, render_template, request

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.key_fields import Description
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.sheet import (
    Sheet,
    as_table,
    described,
    entries_of,
    index_of,
    require_filled,
    reworded,
    save,
    waiting_sheet,
)
from cli.ui.screens.gazette.summary import KINDS, entry_in_words
from cli.ui.sent_form import SentForm

# What a correction seldom needs is folded away, under these headings.
_FOLDED_KEYS = {
    "parts": ("give", "take"),
    "points": ("points", "eternal"),
    "development": ("development",),
}


def _keys_of(kind: str) -> list[Description]:
    keys: list[Description] = reworded(described(kind), kind)["keys"]
    # On a form, an empty text is a field that need not be filled in.
    return [key | {"required": False} if key["name"] == "text" else key for key in keys]


@screen.get("/entry/<kind>")
def entry(kind: str) -> str:
    if kind not in KINDS:
        abort(404)
    sheet = waiting_sheet()
    state = current.campaign().state()
    entries = entries_of(sheet.keys, kind)
    entry_id = request.args.get("id")
    index = index_of(entries, entry_id) if entry_id else None
    menus = _menus(kind, sheet, state)
    keys = {key["name"]: _with_menu(key, menus) for key in _keys_of(kind)}
    folded = {}
    if kind == "correction":
        for heading, names in _FOLDED_KEYS.items():
            folded[heading] = [keys.pop(name) for name in names]
    last_keys = [keys.pop(name) for name in ("reason", "if_possible") if name in keys]
    return render_template(
        "gazette/entry.html",
        sheet=sheet,
        kind=kind,
        entry_id=entry_id,
        is_stored=index is not None,
        values={"year": _year_of(sheet)} if index is None else as_table(entries[index]),
        first_keys=list(keys.values()),
        folded=folded,
        last_keys=last_keys,
        teams=state["teams"],
        lacks_teams="team" in keys and not menus["team"],
    )


def _year_of(sheet: Sheet) -> int:
    return int(sheet.round.partition("/")[0])


def _menus(kind: str, sheet: Sheet, state: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Returns the label of each value that can be chosen, by the name of the key."""
    teams = [player["team"] for player in current.campaign().players().data]
    if kind == "correction":
        # A team that has withdrawn still has its eternal points.
        teams += state["eternal"]
    year = _year_of(sheet)
    drivers = _drivers(sheet, state)
    menus = {
        "team": {team: team for team in teams},
        "driver": drivers,
        "year": {
            str(year): current.say("gazette.entry.this_year", year=year),
            str(year + 1): current.say("gazette.entry.next_year", year=year + 1),
        },
    }
    if kind != "new_driver":
        menus["name"] = drivers
    return menus


def _drivers(sheet: Sheet, state: dict[str, Any]) -> dict[str, str]:
    """Returns a label for each driver, with his rating and his team of this year."""
    drivers = list(state["free_drivers"][str(_year_of(sheet))])
    for team in state["teams"]:
        drivers += team["drivers"]
    labels = {}
    for driver in drivers:
        key = "gazette.entry.driver" if "team" in driver else "gazette.entry.free_driver"
        labels[driver["driver"]] = current.say(key, **driver)
    for newcomer in entries_of(sheet.keys, "new_driver"):
        if name := as_table(newcomer).get("name"):
            labels.setdefault(str(name), current.say("gazette.entry.new_driver", driver=name))
    return {name: labels[name] for name in sorted(labels, key=str.casefold)}


def _with_menu(key: Description, menus: dict[str, dict[str, str]]) -> Description:
    if key["name"] not in menus:
        return key
    return key | {"type": "choice", "choice_titles": menus[key["name"]], "description": ""}


@screen.post("/entry/<kind>")
@action(expects=master_sheet.TOPICS)
def save_entry(form: SentForm, kind: str) -> Outcome:
    if kind not in KINDS:
        raise current.wording().refusal("page.not_found")
    keys = master_sheet.stored_keys()
    entries = entries_of(keys, kind)
    index = index_of(entries, request.args.get("id", ""))
    if index is None:
        index = len(entries)
        entries.append({})
    entry_keys = _keys_of(kind)
    values = read_keys(form, entry_keys, at=(kind, index))
    require_filled(form, entry_keys, values, (kind, index))
    # An empty text lifts a team's conditions. A credit limit keeps one that was written by hand.
    if kind == "conditions":
        values.setdefault("text", "")
    elif as_table(entries[index]).get("conditions") == "":
        values.setdefault("conditions", "")
    entries[index] = values
    open_round = current.campaign().open_round
    words = entry_in_words(kind, values, open_round)
    message = current.say("gazette.saved.part", words=words, round=open_round)
    return save(form, keys | {kind: entries}, (kind, index), message)
