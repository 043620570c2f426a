"""Says in words what is on the game master's sheet, apart from the editorial and the deadline."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from flask import url_for

from cli.ui import current
from cli.ui.key_fields import Description
from cli.ui.screens.gazette.sheet import Sheet, as_table, described, entries_of, id_of
from cli.ui.sent_form import Key

# The lists of the sheet that this screen has forms for, under the headings of its links.
KINDS_BY_HEADING = {
    "credit": ("credit", "conditions"),
    "corrections": ("correction", "driver_correction", "contract", "dissolve"),
    "drivers": ("new_driver", "remove_driver"),
}
KINDS = sum(KINDS_BY_HEADING.values(), ())
# The screen "Players" has the forms for these.
KINDS_OF_PLAYERS = ("handover", "withdrawal")


@dataclass(frozen=True)
class Line:
    """One part of the sheet: a key at its top, or one entry of a list."""

    key: Key
    words: str
    details: list[str]
    reason: object
    # Where it can be changed.
    address: str
    entry_id: str = ""


def lines_of(sheet: Sheet) -> Iterator[Line]:
    keys = sheet.keys
    if "race" in keys:
        race = as_table(keys["race"])
        words = current.say("gazette.line.race", next=sheet.next_round, name=race.get("name"))
        yield Line(("race",), words, [], "", url_for(".race"))
    if keys.get("rules"):
        words = current.say("gazette.line.rules", next=sheet.next_round)
        changes = _changed_rules(as_table(keys["rules"]))
        yield Line(("rules",), words, changes, keys.get("rules_reason"), url_for(".rules"))
    if "beacon_source" in keys:
        words = beacon_in_words(keys["beacon_source"], sheet.next_round)
        yield Line(("beacon_source",), words, [], "", url_for(".beacon"))
    for kind in (*KINDS, *KINDS_OF_PLAYERS):
        for index, entry in enumerate(entries_of(keys, kind)):
            yield _line_of_entry(kind, index, entry, sheet.round)


def beacon_in_words(source: object, next_round: str) -> str:
    key = "gazette.line.beacon" if source else "gazette.line.no_beacon"
    return current.say(key, source=source, next=next_round)


def rule_in_words(rule: Description, value: object) -> str:
    """Returns the value of a house rule as a player would read it."""
    if isinstance(value, list):
        separator = ", " if rule["type"] == "choice" else " / "
        return separator.join(rule_in_words(rule, element) for element in value)
    if isinstance(value, int):
        return current.wording().number(value)
    return str(as_table(rule["choice_titles"]).get(str(value), value))


def _changed_rules(changes: dict[str, Any]) -> list[str]:
    present_rules = current.campaign().rules().data
    sentences = []
    for rule in described("rules")["keys"]:
        name = rule["name"]
        if name in changes:
            new = rule_in_words(rule, changes[name])
            old = rule_in_words(rule, present_rules[name])
            sentences.append(current.say("gazette.line.rule", rule=rule["title"], new=new, old=old))
    return sentences


def entry_in_words(kind: str, entry: dict[str, Any], open_round: str) -> str:
    if kind == "conditions" and not entry.get("text"):
        kind = "no_conditions"
    return current.say(f"gazette.line.{kind}", **entry | {"round": open_round})


def _line_of_entry(kind: str, index: int, stored: object, open_round: str) -> Line:
    entry = as_table(stored)
    details = list(_DETAILS[kind](entry)) if kind in _DETAILS else []
    if entry.get("if_possible"):
        details.append(current.say("gazette.detail.if_possible"))
    if kind in KINDS_OF_PLAYERS:
        address = url_for("players.show")
    else:
        address = url_for(".entry", kind=kind, id=id_of(stored))
    words = entry_in_words(kind, entry, open_round)
    return Line((kind, index), words, details, entry.get("reason"), address, id_of(stored))


def _details_of_credit(credit: dict[str, Any]) -> Iterator[str]:
    if credit.get("conditions"):
        yield current.say("gazette.detail.conditions", text=credit["conditions"])
    elif "conditions" in credit:
        yield current.say("gazette.detail.no_conditions")


def _details_of_correction(correction: dict[str, Any]) -> Iterator[str]:
    for name in ("money", "give", "take", "eternal"):
        if correction.get(name):
            yield current.say(f"gazette.detail.{name}", value=correction[name])
    for kind in ("W", "M", "R"):
        if points := as_table(correction.get("points")).get(kind):
            yield current.say("gazette.detail.maker_points", kind=kind, value=points)
        if development := as_table(as_table(correction.get("development")).get(kind)):
            yield current.say("gazette.detail.development", **development | {"kind": kind})


def _details_of_driver_correction(correction: dict[str, Any]) -> Iterator[str]:
    if correction.get("points"):
        yield current.say("gazette.detail.points", value=correction["points"])
    if correction.get("rating"):
        yield current.say("gazette.detail.rating", value=correction["rating"])
    elif "rating" in correction:
        yield current.say("gazette.detail.leaves")


_DETAILS: dict[str, Callable[[dict[str, Any]], Iterator[str]]] = {
    "credit": _details_of_credit,
    "correction": _details_of_correction,
    "driver_correction": _details_of_driver_correction,
}
