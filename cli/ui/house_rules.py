"""Sorts the house rules of Turbo 2000 under headings that a player knows from the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from cli.ui import current
from cli.ui.key_fields import Description, only

# The names of each group's rules. The headings are in wording/house_rules.toml.
GROUPS = {
    "round": (
        "rounds_per_year",
        "late_sheets",
        "standing_order_rounds",
        "contact_lines",
        "contact_length",
    ),
    "new_teams": (
        "starting_cash",
        "team_name_length",
        "starting_chassis",
        "starting_chassis_rating",
        "starting_engines",
        "starting_engine_rating",
        "starting_tyres",
        "starting_tyres_rating",
    ),
    "race": (
        "performance",
        "max_sections",
        "max_boost",
        "max_daring",
        "box_loss_percent",
        "start_wear",
        "risk_table",
    ),
    "points": ("driver_points", "maker_points", "championship_money"),
    "money": ("sponsor_money", "interest_percent", "credit_limit", "money_unit"),
    "workshop": (
        "chassis_cost",
        "engine_cost",
        "tyres_cost",
        "chassis_maintenance",
        "engine_maintenance",
        "tyres_maintenance",
    ),
    "development": (
        "first_development_cost",
        "development_roll_cost",
        "first_level",
        "first_digit",
        "digit_limit",
    ),
    "deals": ("deal_lines", "chassis_penalty", "engine_penalty", "tyres_penalty"),
    "drivers": (
        "minimum_salary",
        "contract_lines",
        "free_drivers",
        "new_driver_min_rating",
        "new_driver_max_rating",
        "training_gain",
        "points_per_rating",
        "rating_loss_without_points",
    ),
}


class RuleGroup(NamedTuple):
    name: str
    title: str
    rules: list[Description]


def grouped(rules: Sequence[Description]) -> list[RuleGroup]:
    """Returns the groups of the rules in a table `rules`, as `Campaign.keys` describes them."""
    return [
        RuleGroup(name, current.say(f"house_rules.group.{name}"), only(rules, *rule_names))
        for name, rule_names in GROUPS.items()
    ]
