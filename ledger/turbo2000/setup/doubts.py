"""Checks that several of the game master's files need.

A `check_` function notes a fault for what cannot work. An `about_` function yields a warning for
what is allowed, but what he has probably not meant.
"""

from collections.abc import Collection, Iterator
from datetime import datetime

from events.turbo2000.house_rules import HouseRules
from events.turbo2000.terms import Race
from ledger.core import drand
from ledger.core.deadlines import due_at, is_late
from ledger.files.faults import Key
from ledger.files.toml_file import TomlFile
from projections.core.wording import Wording

# The house rules whose amounts a player must write on his sheet.
_PRICES = (
    "chassis_cost",
    "engine_cost",
    "tyres_cost",
    "first_development_cost",
    "development_roll_cost",
    "minimum_salary",
)


def check_prices(file: TomlFile, rules: HouseRules, changed_rules: Collection[str]) -> None:
    """Notes a fault for each price in the house rules that is no multiple of the money unit.

    No player could pay such a price, since T4 rejects the amount. A price is checked only if it or
    the money unit is among `changed_rules`, which are those that the file sets.
    """
    for name in _PRICES:
        price = getattr(rules, name)
        rule_at_fault = name if name in changed_rules else "money_unit"
        if rule_at_fault in changed_rules and price % rules.money_unit != 0:
            key = ("rules", rule_at_fault)
            file.refuse(key, "master.price", price=price, unit=rules.money_unit)


def check_sections(file: TomlFile, key: Key, race: Race, rules: HouseRules) -> None:
    """Notes a fault if the race at `key` has more sections than the house rules allow."""
    if race.sections > rules.max_sections:
        file.refuse((*key, "sections"), "setup.race.too_many_sections", limit=rules.max_sections)


def about_race(file: TomlFile, key: Key, race: Race) -> Iterator[str]:
    """Yields a warning if the race at `key` pays no place money."""
    if not any(race.place_money):
        # In a calendar, the key ends in an index, and the warning must say which race it means.
        name = race.name if isinstance(key[-1], int) else ""
        yield file.about(key, file.warning_say("master.no_prizes", race=name))


def about_deadline(deadline: str, now: datetime, say: Wording) -> Iterator[str]:
    """Yields a warning if the deadline is past."""
    if is_late(deadline, now):
        yield say("master.past_deadline", deadline=deadline)


def about_next_deadline(
    deadline: str, open_deadline: str, now: datetime, say: Wording
) -> Iterator[str]:
    """Yields a warning if the next round's deadline is past, or before that of the open round."""
    if is_late(deadline, now):
        yield from about_deadline(deadline, now, say)
    elif deadline and open_deadline and due_at(deadline) < due_at(open_deadline):
        yield say("master.early_deadline", deadline=deadline, open_deadline=open_deadline)


def about_beacon(file: TomlFile, source: str, deadline: str) -> Iterator[str]:
    """Yields a warning if the beacon is drand, and there is no deadline.

    drand publishes random values all the time, and the deadline says which of them counts.
    """
    if drand.is_named(source) and not deadline:
        yield file.about(("beacon_source",), file.warning_say("master.drand"))


def about_free_drivers(
    file: TomlFile, key: Key, *, free: int, wanted: int, teams_without_driver: int
) -> Iterator[str]:
    """Yields a warning if no driver is free, or fewer are than `wanted`."""
    if free == 0 or free < wanted:
        # The sentence names the teams only if there are several.
        teams = teams_without_driver if teams_without_driver > 1 else None
        yield file.about(key, file.warning_say("master.few_drivers", free=free, teams=teams))
