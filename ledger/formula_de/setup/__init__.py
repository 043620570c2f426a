"""A league's setup: house rules, sponsors, and the drivers that it has already; and its notices."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import asdict, replace
from pydantic import Field

from events.base import Event
from events.formula_de import league
from events.formula_de.terms import MAX_DRIVERS, PARTS, HouseRules
from events.languages import Language
from events.names import name_key, registered
from events.tabletop import SETUP, RulesAnnounced
from ledger.core.game import Notice, RoundInputs
from ledger.files.faults import Key
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in, with_rules_table
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.formula_de.rules.members import is_npc_name
from ledger.formula_de.setup.sponsor_table import (
    ChangedSponsor,
    Sponsor,
    announcement_of,
    whole_table,
)
from ledger.tabletop.notice import NoticeKeys
from ledger.tabletop.setup import Name, TableSetup, check_distinct, opening
from projections.formula_de.state.model import State
from projections.formula_de.wording import LeagueWording
from projections.hosting.wording.files import file_wording

_Count = Annotated[int, Field(ge=0, le=9999)]
_Positive = Annotated[int, Field(ge=1, le=9999)]


class Driver(TomlTable):
    topic = "driver"

    name: Name
    xp: _Count = 0
    rank: _Positive | None = None
    last_season: _Positive | None = None
    missed: _Count = 0
    deals: dict[Name, _Positive] = {}


class Setup(TableSetup):
    topic = "league"

    lang: Language = "en"
    season: _Positive = 1
    sponsor: list[Sponsor] = []
    driver: Annotated[list[Driver], Field(max_length=MAX_DRIVERS)] = []


class LeagueNotice(NoticeKeys):
    topic = "league_notice"

    sponsor: list[ChangedSponsor] | None = None


def read_setup(given: GivenFile | None) -> RoundInputs:
    """Returns the events that start a league, or raises the faults of its setup."""
    file = TomlFile(given, file_wording(LeagueWording))
    setup = file.load(with_rules_table(Setup, HouseRules))
    return opening(setup, file, _game_events(setup, file))


def read_league_notice(
    state: State, given: GivenFile, reason: str, objection: str | None
) -> Notice:
    """Reads a notice, which can change house rules and the sponsors.

    `objection` is the wording's key for why the house rules cannot change now, or else None.
    """
    file = TomlFile(given, file_wording(LeagueWording))
    keys = file.load(with_rules_table(LeagueNotice, HouseRules))
    events: list[Event] = []
    if changes := settings_in(keys.rules):
        if objection:
            file.refuse(("rules",), objection)
        changes = _with_first_discard(changes, state.rules)
        _check_rules(replace(state.rules, **changes), file)
        events.append(RulesAnnounced(state.open_round, changes, reason))
    if keys.sponsor is not None:
        if state.playing:
            file.refuse(("sponsor",), "announce.rules_within_match")
        events.append(announcement_of(keys.sponsor, state, file, reason))
    return Notice(file, keys, RoundInputs(events))


def _game_events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    """Yields the house rules, the season, the sponsors and the drivers, and notes their faults."""
    rules = HouseRules(**_with_first_discard(settings_in(setup.rules), HouseRules()))
    _check_rules(rules, file)
    yield league.RulesSet(rules, rule=SETUP)
    yield league.SeasonBegan(setup.season, rule=SETUP)
    for sponsor in whole_table(setup.sponsor, file):
        yield league.SponsorListed(**asdict(sponsor), rule=SETUP)
    yield from _drivers(setup, file)


def _with_first_discard(changes: dict[str, Any], before: HouseRules) -> dict[str, Any]:
    """Returns the changes to the house rules, with `first_discard` added where it is needed.

    That is where they set the number of races or of discards, but not the race at which discards
    begin. It then becomes the latest race possible.
    """
    changes_the_season = "races" in changes or "discards" in changes
    if "first_discard" in changes or not changes_the_season:
        return changes
    return changes | {"first_discard": _latest_first_discard(replace(before, **changes))}


def _latest_first_discard(rules: HouseRules) -> int:
    """Returns the last race at which discards can begin, if each later race adds one."""
    return rules.races - rules.discards + 1


def _check_rules(rules: HouseRules, file: TomlFile) -> None:
    """Notes a fault for each house rule that does not fit the others."""
    latest = _latest_first_discard(rules)
    if rules.discards >= rules.races:
        file.refuse(("rules", "discards"), "setup.too_many_discards", races=rules.races)
    elif rules.discards and not 1 < rules.first_discard <= latest:
        file.refuse(("rules", "first_discard"), "setup.first_discard", latest=latest)
    if sum(rules.stock_car) < rules.least_per_part * len(PARTS):
        file.refuse(("rules", "least_per_part"), "setup.too_few_wear_points")


def _drivers(setup: Setup, file: TomlFile) -> Iterator[Event]:
    """Yields each driver with his running deals, and notes their faults."""
    check_distinct(file, "driver", [driver.name for driver in setup.driver])
    for index, driver in enumerate(setup.driver):
        if is_npc_name(driver.name):
            file.refuse(("driver", index, "name"), "setup.npc_name", name=driver.name)
        yield league.DriverJoined(
            driver.name, driver.xp, driver.rank, driver.last_season, driver.missed, rule=SETUP
        )
        yield from _deals(driver, setup.sponsor, file, ("driver", index, "deals"))


def _deals(driver: Driver, sponsors: list[Sponsor], file: TomlFile, key: Key) -> Iterator[Event]:
    """Yields a driver's running deals, and notes a fault at `key` for each that he cannot have."""
    category_of = {sponsor.name: name_key(sponsor.category) for sponsor in sponsors}
    held_categories: set[str] = set()
    for typed_name, races in driver.deals.items():
        sponsor = registered(typed_name, category_of)
        if not sponsor:
            file.refuse(key, "setup.no_such_sponsor", table="[[sponsor]]", name=typed_name)
        elif category_of[sponsor] in held_categories:
            file.refuse(key, "setup.category_twice")
        else:
            held_categories.add(category_of[sponsor])
            yield league.DealSigned(driver.name, sponsor, races, races, rule=SETUP)
