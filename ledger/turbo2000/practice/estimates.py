"""What many races say about one, each figure with its margin at 95 %."""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from msgspec import Struct

from events.turbo2000.terms import Championship
from ledger.turbo2000.practice.races import Outing

_Z = NormalDist().inv_cdf(0.975)
# Tyres last one race whatever happens.
_WEARING: tuple[Championship, ...] = ("W", "M", "F")

Measure = Callable[[Outing], float]


class Estimate(Struct):
    value: float
    margin: float


class Figures(Struct):
    """`places` begins with the win. Money is place money and bonuses.

    `destroyed` is the chance to lose the chassis or the engine. `balance` is money less wear.
    """

    driver: str
    qualifying: Estimate
    retiring: Estimate
    places: list[Estimate]
    money: Estimate
    wear: dict[Championship, Estimate]
    destroyed: Estimate
    wear_cost: Estimate
    balance: Estimate


def mean(values: Sequence[float]) -> Estimate:
    average, runs = fmean(values), len(values)
    variance = sum((value - average) ** 2 for value in values) / max(1, runs - 1)
    return Estimate(average, _Z * sqrt(variance / runs))


def chance(hits: Sequence[float]) -> Estimate:
    """The margin is Agresti and Coull's, which allows for what has not happened yet."""
    runs = len(hits) + _Z**2
    share = (sum(hits) + _Z**2 / 2) / runs
    return Estimate(fmean(hits), _Z * sqrt(share * (1 - share) / runs))


class Sample(NamedTuple):
    """With a `baseline`, it is about what a car gains over that, race by race."""

    outings: Sequence[Outing]
    baseline: Sequence[Outing] = ()

    def _of(self, measure: Measure, estimate: Callable[[Sequence[float]], Estimate]) -> Estimate:
        if not self.baseline:
            return estimate([*map(measure, self.outings)])
        pairs = zip(self.outings, self.baseline, strict=True)
        return mean([measure(own) - measure(other) for own, other in pairs])

    def _place(self, place: int) -> Estimate:
        return self._of(lambda outing: outing.place == place, chance)

    def _wear(self, kind: Championship) -> Estimate:
        return self._of(lambda outing: outing.wear[kind], mean)

    def figures(self, driver: str, places: int) -> Figures:
        return Figures(
            driver,
            qualifying=self._of(lambda outing: outing.qualified, chance),
            retiring=self._of(lambda outing: outing.retired, chance),
            places=[self._place(place) for place in range(1, places + 1)],
            money=self._of(lambda outing: outing.money, mean),
            wear={kind: self._wear(kind) for kind in _WEARING},
            destroyed=self._of(lambda outing: outing.destroyed_parts > 0, chance),
            wear_cost=self._of(lambda outing: outing.wear_cost, mean),
            balance=self._of(lambda outing: outing.money - outing.wear_cost, mean),
        )
