"""The setup and the game master's sheet state things that no rule decides. They must be possible.

Otherwise the folds and SQL could each make something else of them.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import asdict

from events.base import Event
from events.common import RoundAnnounced
from events.names import name_key
from events.turbo2000 import deals, drivers, master, race, teams, workshop
from events.turbo2000.house_rules import MAX_SECTIONS
from events.turbo2000.money import MoneyPaid
from events.turbo2000.terms import Race, split_round
from ledger.core.game_checks import Discrepancy
from ledger.turbo2000.rules.referee import BANK
from ledger.turbo2000.rules.teams import TEAM_NAME
from projections.core.plays import Play


def _is_possible_race(announced: Race) -> bool:
    sections = [own.section for own in announced.bonuses if own.section is not None]
    sums = [
        *announced.place_money,
        *announced.overtaking,
        *(money for bonus in announced.bonuses for money in bonus.money),
    ]
    return (
        1 <= announced.sections <= MAX_SECTIONS
        and all(1 <= section <= announced.sections for section in sections)
        and min(sums, default=0) >= 0
    )


def _matches(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).fullmatch


# By the name of a field, in whichever event it stands.
_IS_POSSIBLE: dict[str, Callable[[Any], object]] = {
    "team": TEAM_NAME.fullmatch,
    "driver": _matches(r"[^/\n]+"),
    "part": _matches(r"[\w-]+-[WMR][1-9][0-9]*"),
    "digits": _matches("[0-9]{10}|"),
    "round": _matches("[1-9][0-9]{0,3}/[1-9][0-9]{0,2}"),
    "deadline": _matches(r"|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.+-]+)?"),
    "race": _is_possible_race,
    "races": lambda races: races and all(map(_is_possible_race, races)),
}
# Of the fields of that name, these are at least 1.
_COUNTED = ("rating", "level", "quantity", "points", "amount", "number")
# A setup states each of these once for the same values of these fields.
_ONCE_FOR: dict[type[Event], tuple[str, ...]] = {
    teams.RulesSet: (),
    race.CalendarSet: (),
    race.RaceAnnounced: (),
    teams.TeamJoined: ("team",),
    teams.TeamWithdrew: ("team",),
    teams.CreditLimitSet: ("team",),
    teams.ConditionsSet: ("team",),
    teams.PointsCarriedOver: ("championship", "name"),
    teams.PastRanked: ("year", "championship", "name"),
    MoneyPaid: ("payer", "payee"),
    workshop.PartsGranted: ("team", "part"),
    workshop.DevelopmentStarted: ("team", "kind"),
    deals.DealPosted: ("team", "number"),
    drivers.DriverArrived: ("driver",),
    drivers.ContractAwarded: ("driver", "contract_year"),
    drivers.BidPublished: ("driver",),
}


def is_possible(event: Event) -> bool:
    if isinstance(event, MoneyPaid):
        with_bank = BANK in (event.payer, event.payee) and any(event.account_holders)
        return with_bank and event.reason == "opening_cash"
    fields = asdict(event).items()
    return all(
        _IS_POSSIBLE[name](value)
        for name, value in fields
        if name in _IS_POSSIBLE and value is not None
    )


def impossible_master_orders(play: Play) -> Iterator[Discrepancy]:
    for order in play.all(master.MasterOrder):
        least = 1 if isinstance(order, master.DriverAddition) else 0
        unrated = any(getattr(order, name, least) < least for name in ("rating", "level", "salary"))
        if unrated or not is_possible(order):
            yield Discrepancy(play.events.index(order), "impossible", None, order)


def impossible_opening(play: Play) -> Iterator[Discrepancy]:
    left = {event.team for event in play.all(teams.TeamWithdrew)}
    playing = {event.team for event in play.all(teams.TeamJoined)} - left
    stated: set[object] = set()
    for index, event in enumerate(play.events[1:], 1):
        fields = asdict(event)
        once = (type(event), *(name_key(str(fields[n])) for n in _ONCE_FOR.get(type(event), ())))
        counted = ("year", "rank") if type(event) is teams.PastRanked else _COUNTED
        fits = is_possible(event) and all(fields.get(name, 1) > 0 for name in counted)
        if once in stated or not fits or not _teams_named(event) <= playing:
            yield Discrepancy(index, "impossible", None, event)
        stated.add(once)
    coming = {e.round for e in play.events if isinstance(e, race.RaceAnnounced | RoundAnnounced)}
    lacking = [sort for sort, fields in _ONCE_FOR.items() if not fields and (sort,) not in stated]
    if lacking or len(coming) != 1:
        yield Discrepancy(len(play.events) - 2, "impossible", None, play.events[-2])
    elif _IS_POSSIBLE["round"](first := coming.pop()):
        for past in play.all(teams.PastRanked):
            if past.year >= split_round(first).year:
                yield Discrepancy(play.events.index(past), "impossible", None, past)


def _teams_named(event: Event) -> set[str]:
    """As teams that play."""
    if isinstance(event, MoneyPaid):
        return set(filter(None, event.account_holders))
    if isinstance(event, teams.TeamJoined | teams.TeamWithdrew | teams.PastRanked):
        return set()
    return set(filter(None, (getattr(event, "team", None), getattr(event, "to", None))))
