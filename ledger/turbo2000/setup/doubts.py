"""What the game master's files may say, and he has probably not meant; and what cannot work."""

from collections.abc import Collection, Iterator
from datetime import datetime

from events.turbo2000.house_rules import HouseRules
from events.turbo2000.terms import Race
from ledger.core import drand
from ledger.core.deadlines import is_late
from ledger.files.toml_file import Key, TomlFile
from projections.core.wording import Wording

_PRICES = (
    *("chassis_cost", "engine_cost", "tyres_cost"),
    *("first_development_cost", "development_roll_cost", "minimum_salary"),
)


def check_prices(file: TomlFile, rules: HouseRules, changed: Collection[str]) -> None:
    """T4 rejects any amount that is no multiple of the money unit."""
    for name in _PRICES:
        key = next((key for key in (name, "money_unit") if key in changed), None)
        if key and (price := getattr(rules, name)) % rules.money_unit:
            facts = {"name": name, "price": price, "unit": rules.money_unit}
            file.fault(("rules", key), file.say("master.price", **facts))


def check_sections(file: TomlFile, key: Key, race: Race, rules: HouseRules) -> None:
    if race.sections > rules.max_sections:
        file.fault((*key, "sections"), f"a race has at most {rules.max_sections} sections (T7).")


def about_race(file: TomlFile, key: Key, race: Race) -> Iterator[str]:
    if not any(race.place_money):
        yield file.about(key, file.say("master.no_prizes"))


def about_deadline(deadline: str, now: datetime, say: Wording) -> Iterator[str]:
    if is_late(deadline, now):
        yield say("master.past_deadline", deadline=deadline)


def about_beacon(file: TomlFile, source: str, deadline: str) -> Iterator[str]:
    if drand.is_named(source) and not deadline:
        yield file.about(("beacon_source",), file.say("master.drand"))


def about_free_drivers(
    file: TomlFile, key: Key, free: int, wanted: int, without_driver: int
) -> Iterator[str]:
    if free < max(1, wanted):
        teams = without_driver if without_driver > 1 else None
        yield file.about(key, file.say("master.few_drivers", free=free, teams=teams))
