"""Checks that what the setup and the game master's sheet state is possible.

No rule decides these events. If one is impossible, the folds and SQL may read it differently.
"""

import re
from collections.abc import Callable, Iterator, Sequence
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
    sections = [bonus.section for bonus in announced.bonuses if bonus.section is not None]
    figures = [
        *announced.place_money,
        *announced.overtaking,
        *(money for bonus in announced.bonuses for money in bonus.money),
    ]
    if not 1 <= announced.sections <= MAX_SECTIONS:
        return False
    has_bonus_sections = all(1 <= section <= announced.sections for section in sections)
    return has_bonus_sections and all(figure >= 0 for figure in figures)


def _is_possible_calendar(races: Sequence[Race]) -> bool:
    return len(races) > 0 and all(map(_is_possible_race, races))


def _matches(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).fullmatch


# By the name of a field, in whichever event it stands, the test that its value must pass.
_IS_POSSIBLE: dict[str, Callable[[Any], object]] = {
    "team": TEAM_NAME.fullmatch,
    "driver": _matches(r"[^/\n]+"),
    "part": _matches(r"[\w-]+-[WMR][1-9][0-9]*"),
    # Ten digits, or none.
    "digits": _matches("[0-9]{10}|"),
    "round": _matches("[1-9][0-9]{0,3}/[1-9][0-9]{0,2}"),
    # Nothing, a date, or a date with a time.
    "deadline": _matches(r"|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.+-]+)?"),
    "race": _is_possible_race,
    "races": _is_possible_calendar,
}
# In the opening, a field with one of these names is at least 1.
_POSITIVE_FIELDS = ("rating", "level", "quantity", "points", "amount", "number")
# Every setup states these.
_REQUIRED = (teams.RulesSet, race.CalendarSet, race.RaceAnnounced)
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
    """Tells whether a setup or a sheet of the game master could give the event's values."""
    if isinstance(event, MoneyPaid):
        # The only payment that can be stated is a team's opening cash.
        is_between_bank_and_team = BANK in (event.payer, event.payee) and any(event.account_holders)
        return is_between_bank_and_team and event.reason == "opening_cash"
    for name, value in asdict(event).items():
        if name in _IS_POSSIBLE and value is not None and not _IS_POSSIBLE[name](value):
            return False
    return True


def impossible_master_orders(play: Play) -> Iterator[Discrepancy]:
    """Yields the game master's orders that none of his sheets could have given."""
    for order in play.all(master.MasterOrder):
        # A new driver's figures are at least 1. In any other order, a figure may be 0.
        least = 1 if isinstance(order, master.DriverAddition) else 0
        figures = [getattr(order, name, least) for name in ("rating", "level", "salary")]
        if min(figures) < least or not is_possible(order):
            yield Discrepancy(play.events.index(order), "impossible", None, order)


def impossible_opening(play: Play) -> Iterator[Discrepancy]:
    """Yields the events of the opening that no setup could have given."""
    yield from _impossible_events(play)
    first_rounds = {event.round for event in play.all(race.RaceAnnounced)}
    first_rounds |= {event.round for event in play.all(RoundAnnounced)}
    is_complete = all(play.all(event_type) for event_type in _REQUIRED)
    # No single event is at fault, so this points at the last but one, which announces the round.
    if not is_complete or len(first_rounds) != 1:
        yield Discrepancy(len(play.events) - 2, "impossible", None, play.events[-2])
        return
    [first_round] = first_rounds
    # Past ranks must be of years before the first round. An impossible round was reported above.
    if _IS_POSSIBLE["round"](first_round):
        for past_rank in play.all(teams.PastRanked):
            if past_rank.year >= split_round(first_round).year:
                yield Discrepancy(play.events.index(past_rank), "impossible", None, past_rank)


def _impossible_events(opening: Play) -> Iterator[Discrepancy]:
    """Yields the events that repeat another, have impossible values, or name an unknown team."""
    withdrawn_teams = {event.team for event in opening.all(teams.TeamWithdrew)}
    playing_teams = {event.team for event in opening.all(teams.TeamJoined)} - withdrawn_teams
    keys_seen: set[object] = set()
    for index, event in enumerate(opening.events[1:], 1):
        key = _key_of(event)
        has_possible_values = is_possible(event) and _has_positive_figures(event)
        names_only_playing_teams = _teams_that_must_play(event) <= playing_teams
        if key in keys_seen or not has_possible_values or not names_only_playing_teams:
            yield Discrepancy(index, "impossible", None, event)
        keys_seen.add(key)


def _key_of(event: Event) -> tuple[object, ...]:
    """Returns what an event states, as a key: its type, and the names in its `_ONCE_FOR` fields.

    No two events of a setup have the same key.
    """
    field_names = _ONCE_FOR.get(type(event), ())
    return (type(event), *(name_key(str(getattr(event, name))) for name in field_names))


def _has_positive_figures(event: Event) -> bool:
    """Tells whether all of an opening event's figures that must be at least 1 are so."""
    field_names = ("year", "rank") if type(event) is teams.PastRanked else _POSITIVE_FIELDS
    fields = asdict(event)
    return all(fields[name] > 0 for name in field_names if name in fields)


def _teams_that_must_play(event: Event) -> set[str]:
    """Returns the teams that an event names, which must be teams that still play.

    It returns none for the events that may also name a team which has left.
    """
    if isinstance(event, teams.TeamJoined | teams.TeamWithdrew | teams.PastRanked):
        return set()
    if isinstance(event, MoneyPaid):
        return {team for team in event.account_holders if team}
    names = (getattr(event, "team", None), getattr(event, "to", None))
    return {name for name in names if name}
