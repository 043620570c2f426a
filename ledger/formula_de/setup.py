"""A league's setup: house rules, sponsors, and the drivers that it has already; and its notices."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from msgspec.structs import asdict, replace
from pydantic import Field

from events.base import Event
from events.formula_de import league
from events.formula_de.terms import MAX_DRIVERS, PARTS, SPONSORS, HouseRules, Part
from events.languages import Language
from events.names import name_key, registered
from events.tabletop import SETUP
from ledger.core.game import Notice, RoundInputs
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in
from ledger.files.toml_file import Text, TomlFile, TomlTable, Words
from ledger.formula_de.rules.members import is_npc_name
from ledger.tabletop.notice import Changes, NoticeKeys, read_notice
from ledger.tabletop.setup import Name, TableSetup, check_distinct, opening
from projections.formula_de.state.model import State

_Count = Annotated[int, Field(ge=0, le=9999)]
_Positive = Annotated[int, Field(ge=1, le=9999)]


class Price(TomlTable):
    races: _Positive
    xp: _Count


class Sponsor(TomlTable):
    name: Name
    category: Words
    prices: Annotated[list[Price], Field(min_length=1, max_length=20)]
    benefit: Text = ""
    extra: dict[Part, _Positive] = {}
    pit_bonus: _Count = 0


class Driver(TomlTable):
    name: Name
    xp: _Count = 0
    rank: _Positive | None = None
    last_season: _Positive | None = None
    missed: _Count = 0
    deals: dict[Name, _Positive] = {}


class Setup(TableSetup):
    lang: Language = "en"
    season: _Positive = 1
    sponsor: list[Sponsor] = []
    driver: Annotated[list[Driver], Field(max_length=MAX_DRIVERS)] = []


class LeagueNotice(NoticeKeys):
    sponsor: list[Sponsor] | None = None


def _completed(before: HouseRules, settings: Changes, file: TomlFile) -> Changes:
    """Unless it is given, the first discard follows the length of the season."""
    rules = replace(before, **settings)
    latest = rules.races - rules.discards + 1
    if settings.keys() & {"races", "discards"}:
        settings = settings | {"first_discard": settings.get("first_discard", latest)}
        rules = replace(before, **settings)
    if rules.discards >= rules.races:
        file.fault(("rules", "discards"), f"set it to less than the season's {rules.races} races.")
    elif rules.discards and not 1 < rules.first_discard <= latest:
        file.fault(("rules", "first_discard"), f"expected a race from 2 to {latest}.")
    if sum(rules.stock_car) < rules.least_per_part * len(PARTS):
        file.fault(("rules", "least_per_part"), "no car could be built with so few wear points.")
    return settings


def _sponsors(tables: list[Sponsor], file: TomlFile) -> Iterator[league.Sponsor]:
    check_distinct(file, "sponsor", [sponsor.name for sponsor in tables])
    if (count := len(tables)) not in (0, SPONSORS):
        file.fault(("sponsor",), f"a d20 picks the sponsor, so list 20 or none, not {count}.")
    categories: dict[str, str] = {}
    for index, own in enumerate(tables):
        prices = tuple(league.Price(price.races, price.xp) for price in own.prices)
        if len({price.races for price in prices}) < len(prices):
            file.fault(("sponsor", index, "prices"), "a number of races has two prices.")
        category = categories.setdefault(name_key(own.category), own.category)
        yield league.Sponsor(own.name, category, prices, own.benefit, own.extra, own.pit_bonus)


def _drivers(setup: Setup, file: TomlFile) -> Iterator[Event]:
    check_distinct(file, "driver", [driver.name for driver in setup.driver])
    categories = {sponsor.name: name_key(sponsor.category) for sponsor in setup.sponsor}
    for index, own in enumerate(setup.driver):
        if is_npc_name(own.name):
            file.fault(("driver", index, "name"), f"{own.name} is the name of an automatic car.")
        yield league.DriverJoined(
            own.name, own.xp, own.rank, own.last_season, own.missed, rule=SETUP
        )
        held: set[str] = set()
        for typed, races in own.deals.items():
            if not (sponsor := registered(typed, categories)):
                file.fault(("driver", index, "deals"), f"no [[sponsor]] is named {typed}.")
            elif categories[sponsor] in held:
                file.fault(("driver", index, "deals"), "a driver has one sponsor per category.")
            else:
                held.add(categories[sponsor])
                yield league.DealSigned(own.name, sponsor, races, races, rule=SETUP)


def _events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    settings = _completed(HouseRules(), settings_in(setup.rules), file)
    yield league.RulesSet(HouseRules(**settings), rule=SETUP)
    yield league.SeasonBegan(setup.season, rule=SETUP)
    for sponsor in _sponsors(setup.sponsor, file):
        yield league.SponsorListed(**asdict(sponsor), rule=SETUP)
    yield from _drivers(setup, file)


read_setup = partial(opening, model=Setup, house_rules=HouseRules, own_events=_events)


def read_league_notice(
    state: State, given: GivenFile, reason: str, objection: str | None
) -> Notice:
    completed = partial(_completed, state.rules)
    file, keys, own = read_notice(state, given, reason, objection, LeagueNotice, completed)
    if not isinstance(keys, LeagueNotice) or keys.sponsor is None:
        return Notice(file, keys, own)
    if objection:
        file.fault(("sponsor",), objection)
    # Deals go by a sponsor's name, so one that stays keeps its spelling.
    sponsors = tuple(
        replace(listed, sponsor=registered(listed.sponsor, state.sponsors) or listed.sponsor)
        for listed in _sponsors(keys.sponsor, file)
    )
    announced = league.SponsorsAnnounced(state.open_round, sponsors, reason)
    return Notice(file, keys, RoundInputs([*own.events, announced]))
