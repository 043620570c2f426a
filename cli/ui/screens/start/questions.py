"""Sorts the keys of a game's setup into a few first questions, and folded sections for the rest."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from cli.ui import current, house_rules
from cli.ui.house_rules import RuleGroup
from cli.ui.key_fields import Description, inside, only
from ledger import Campaign

_FIRST_QUESTIONS = ("name", "lang", "deadline", "contact", "dice")
_GAMES_WITHOUT_DICE = ("autoscooter",)
# By game, the keys of each folded section. Its heading and its lead are in the wording.
_SECTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "turbo2000": {
        "races": ("race",),
        "drivers": (),
        "rules": (),
        "running": ("round", "team", "driver", "past"),
        "more": ("site", "beacon_source"),
    },
    "formula-de": {"members": ("season", "driver"), "sponsors": ("sponsor",), "rules": ()},
    "stokk-kar": {"teams": ("team",), "rules": ()},
    "autoscooter": {"cars": ("car",), "rules": ()},
    "wide-turns": {"pieces": ("vehicle", "creature", "object")},
}
_LEAGUE_RULES = {
    "race": ("laps", "least_cars", "stock_car", "least_per_part", "slow_gears"),
    "pit": ("pit_lane_gear", "pit_die", "repair_price", "most_banked", "wreck_die", "wreck_price"),
    "experience": ("finisher_xp", "starter_xp", "reroll_xp", "redo_xp"),
    "season": ("races", "discards", "first_discard"),
    "prizes": ("offer_chances", "prizes", "regulars_prize", "champions_races"),
}


class Questions(NamedTuple):
    first: list[Description]
    sections: dict[str, list[Description]]
    # A game with only a few house rules has one group, without a title.
    rule_groups: list[RuleGroup]


def setup_keys(game: str) -> list[Description]:
    """Returns the keys of a game's setup, described in words that suit a form."""
    keys = Campaign.keys("setup", game=game, lang=current.wording().lang)
    return [_for_form(key, game, "setup") for key in keys]


def questions_for(game: str) -> Questions:
    keys = setup_keys(game)
    names = [key["name"] for key in keys]
    if game in _GAMES_WITHOUT_DICE:
        names.remove("dice")
    first = only(keys, *(name for name in _FIRST_QUESTIONS if name in names))
    sections = {section: only(keys, *key_names) for section, key_names in _SECTIONS[game].items()}
    return Questions(first, sections, _rule_groups(game, inside(keys, "rules")))


def is_answered(typed: MultiDict[str, str] | None, names: Iterable[str], prefix: str = "") -> bool:
    """Tells whether anything was typed for one of these keys, or for a key within one."""
    if typed is None:
        return False
    answered = set()
    for field, value in typed.items(multi=True):
        if value and field.startswith(prefix):
            answered.add(field.removeprefix(prefix).partition(".")[0])
    return not answered.isdisjoint(names)


def _rule_groups(game: str, rules: Sequence[Description]) -> list[RuleGroup]:
    if game == "turbo2000":
        return house_rules.grouped(rules)
    if game == "formula-de":
        return [
            RuleGroup(name, current.say(f"start.league_rules.{name}"), only(rules, *rule_names))
            for name, rule_names in _LEAGUE_RULES.items()
        ]
    return [RuleGroup("all", "", list(rules))]


def _for_form(key: Description, game: str, table: str) -> Description:
    """Returns a key with the form's own hint, if it has one, and with its default easy to read."""
    say = current.wording()
    shown = dict(key)
    name = key["name"]
    for hint in (f"start.hint.{name}", f"start.hint.{game}.{table}.{name}"):
        if say.templates(hint):
            shown["description"] = say(hint)
    if key["keys"]:
        shown["keys"] = [_for_form(inner, game, key["name"]) for inner in key["keys"]]
    if key["default"] and key["type"] == "integer":
        numbers = key["default"] if key["repeats"] else [key["default"]]
        shown["default"] = ", ".join(say.number(number) for number in numbers)
    if key["default"] and key["type"] == "choice" and key["repeats"]:
        titles = ", ".join(key["choice_titles"][choice] for choice in key["default"])
        shown["description"] += f" {say('form.default', value=titles)}."
    return shown
