"""A car's chances under T11 to T16, from all the ways that the dice can fall. Nothing is sampled.

The car is taken to qualify, since that depends on the other teams.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from events.turbo2000.house_rules import HouseRules, Mishap
from events.turbo2000.terms import QUALIFYING, Championship, Race
from ledger.turbo2000.rules.hazards import damaged_ratings
from ledger.turbo2000.rules.referee import D10

# Chassis, engine, tyres and driver; and the chance of each such set.
Ratings = tuple[int, ...]
Spread = dict[Ratings, float]
_ORDER: tuple[Championship, ...] = ("W", "M", "R", "F")
_CHASSIS = 0
_ENGINE = 1


@dataclass
class Odds:
    finishing: float = 0
    # By section, 0 being qualifying.
    retiring: dict[int, float] = field(default_factory=dict)
    mishap_per_check: dict[Mishap, float] = field(default_factory=dict)
    mishap_in_race: dict[Mishap, float] = field(default_factory=dict)
    expected_wear: dict[Championship, float] = field(default_factory=dict)


class _Car(NamedTuple):
    ratings: Ratings
    boost: int
    risk: int


def _runs(threshold: int, longest: int) -> list[float]:
    """Returns the chances of 0, 1, ... faces in a row below a threshold.

    The last chance is that of `longest` or more.
    """
    below = min(threshold, D10) / D10
    return [below**count * (1 - below) for count in range(longest)] + [below**longest]


@cache
def _effects(table: tuple[Mishap, ...], risk: int) -> dict[Mishap | None, float]:
    chances: defaultdict[Mishap | None, float] = defaultdict(float)
    for effect, chance in zip((None, *table), _runs(risk, len(table)), strict=True):
        chances[effect] += chance
    return dict(chances)


@cache
def _struck(mishap: Mishap | None, ratings: Ratings) -> Ratings:
    named = dict(zip(_ORDER, ratings, strict=True))
    return tuple((named | damaged_ratings(mishap, named)).values()) if mishap else ratings


def _lowered(ratings: Ratings, position: int, loss: int) -> Ratings:
    return (*ratings[:position], max(0, ratings[position] - loss), *ratings[position + 1 :])


def _wear_engine(running: Spread, boost: int) -> Spread:
    worn: defaultdict[Ratings, float] = defaultdict(float)
    for ratings, chance in running.items():
        for loss, share in enumerate(_runs(boost, ratings[_ENGINE])):
            worn[_lowered(ratings, _ENGINE, loss)] += chance * share
    return worn


def _stages(
    rules: HouseRules, race: Race, car: _Car, spared: Mishap | None = None
) -> Iterator[Spread]:
    """Yields how the car stands after each risk check, in races where `spared` hasn't struck."""
    running: Spread = {car.ratings: 1}
    for section in range(race.sections + 1):
        if section == QUALIFYING + 1:
            started: defaultdict[Ratings, float] = defaultdict(float)
            for ratings, chance in running.items():
                started[_lowered(ratings, _CHASSIS, rules.start_wear)] += chance
            running = started
        if section <= QUALIFYING + 1 and car.boost:
            running = _wear_engine(running, car.boost)
        checked: defaultdict[Ratings, float] = defaultdict(float)
        risk = car.risk + race.added_risk_in(section)
        for mishap, share in _effects(rules.risk_table, risk).items():
            is_spared = spared is not None and mishap == spared
            if share and not is_spared:
                for ratings, chance in running.items():
                    checked[_struck(mishap, ratings)] += chance * share
        yield checked
        running = _still_running(checked)


def _still_running(spread: Spread) -> Spread:
    return {ratings: chance for ratings, chance in spread.items() if min(ratings) > 0}


def _broken(spread: Spread) -> Spread:
    return {ratings: chance for ratings, chance in spread.items() if min(ratings) <= 0}


def _endings(stages: Iterator[Spread]) -> tuple[list[Spread], Spread]:
    """Returns the cases in which the car retires, by stage, and those in which it finishes."""
    spreads = list(stages)
    return [_broken(spread) for spread in spreads], _still_running(spreads[-1])


def odds_of(rules: HouseRules, race: Race, ratings: Ratings, boost: int, risk: int) -> Odds:
    car = _Car(ratings, boost, risk)
    retired, finished = _endings(_stages(rules, race, car))
    ends = [end for spread in (*retired, finished) for end in spread.items()]
    odds = Odds(
        sum(finished.values()), {n: sum(spread.values()) for n, spread in enumerate(retired)}
    )
    for position, kind in enumerate(_ORDER):
        if kind != "R":
            odds.expected_wear[kind] = sum(
                chance * (ratings[position] - at_end[position]) for at_end, chance in ends
            )
    for mishap, chance in _effects(rules.risk_table, risk).items():
        if mishap:
            retired, finished = _endings(_stages(rules, race, car, mishap))
            never = sum(sum(spread.values()) for spread in (*retired, finished))
            odds.mishap_per_check[mishap] = chance
            odds.mishap_in_race[mishap] = max(0, 1 - never)
    return odds


@cache
def _finishers_without_wear(rules: HouseRules, race: Race, ratings: Ratings, risk: int) -> Spread:
    return _endings(_stages(rules, race, _Car(ratings, 0, risk)))[1]


def chance_of_finishing(
    rules: HouseRules, race: Race, ratings: Ratings, boost: int, risk: int
) -> float:
    """Returns the same chance of finishing as `odds_of`, but quickly enough for a table.

    Ratings only fall, so the engine's wear can be counted last.
    """
    wear = _runs(boost, ratings[_ENGINE])
    # The chance that both rolls for wear together take less than an engine of each rating.
    lasts = [0.0]
    for loss in range(ratings[_ENGINE]):
        lasts.append(lasts[-1] + sum(wear[first] * wear[loss - first] for first in range(loss + 1)))
    finishers = _finishers_without_wear(rules, race, ratings, risk)
    return sum(chance * lasts[at_end[_ENGINE]] for at_end, chance in finishers.items())
