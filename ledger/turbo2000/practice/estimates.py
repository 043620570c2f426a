"""What many races say about one, each figure with its margin of error at 95 %."""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from msgspec import Struct

from events.turbo2000.terms import Championship
from ledger.turbo2000.practice.races import CarResult

# 95 % of a normal distribution lies within this many standard deviations of its mean.
_Z = NormalDist().inv_cdf(0.975)
# Tyres are left out, since they last one race whatever happens.
_KINDS_THAT_WEAR: tuple[Championship, ...] = ("W", "M", "F")

# Picks one number from a car's result, such as its prize money.
Measure = Callable[[CarResult], float]


class Estimate(Struct):
    """A figure whose true value very likely lies within `margin` of `value`."""

    value: float
    margin: float


class Figures(Struct):
    """What one car can expect of a race."""

    driver: str
    qualifying: Estimate
    retiring: Estimate
    # The chance of each place, beginning with the win.
    places: list[Estimate]
    # Place money and bonuses.
    money: Estimate
    wear: dict[Championship, Estimate]
    # The chance to lose the chassis or the engine.
    destroyed: Estimate
    wear_cost: Estimate
    # The money less the cost of wear.
    balance: Estimate


def mean(values: Sequence[float]) -> Estimate:
    """Estimates the average of a figure from its value in each race."""
    runs = len(values)
    average = fmean(values)
    variance = sum((value - average) ** 2 for value in values) / max(1, runs - 1)
    return Estimate(average, _Z * sqrt(variance / runs))


def chance(hits: Sequence[float]) -> Estimate:
    """Estimates how likely something is, from whether it happened in each race.

    The margin is Agresti and Coull's, which is above 0 even for what has not happened yet.
    """
    adjusted_runs = len(hits) + _Z**2
    adjusted_share = (sum(hits) + _Z**2 / 2) / adjusted_runs
    return Estimate(fmean(hits), _Z * sqrt(adjusted_share * (1 - adjusted_share) / adjusted_runs))


class Sample(NamedTuple):
    """One car's results in many races.

    A `baseline` is the same car's results under another plan. If there is one, each figure says how
    much higher it is than the baseline's.
    """

    results: Sequence[CarResult]
    baseline: Sequence[CarResult] = ()

    def figures(self, driver: str, last_place: int) -> Figures:
        """Estimates all of the car's figures, with a chance for each place up to `last_place`."""
        return Figures(
            driver,
            qualifying=self._chance_of(lambda result: result.qualified),
            retiring=self._chance_of(lambda result: result.retired),
            places=[self._chance_of_place(place) for place in range(1, last_place + 1)],
            money=self._mean_of(lambda result: result.money),
            wear={kind: self._mean_wear(kind) for kind in _KINDS_THAT_WEAR},
            destroyed=self._chance_of(lambda result: result.destroyed_parts > 0),
            wear_cost=self._mean_of(lambda result: result.wear_cost),
            balance=self._mean_of(lambda result: result.balance),
        )

    def _chance_of_place(self, place: int) -> Estimate:
        return self._chance_of(lambda result: result.place == place)

    def _mean_wear(self, kind: Championship) -> Estimate:
        return self._mean_of(lambda result: result.wear[kind])

    def _chance_of(self, happened: Measure) -> Estimate:
        """Estimates how likely something is or, with a baseline, how much more likely."""
        if self.baseline:
            return self._mean_gain(happened)
        return chance([happened(result) for result in self.results])

    def _mean_of(self, measure: Measure) -> Estimate:
        """Estimates the average of a figure or, with a baseline, how much higher that is."""
        if self.baseline:
            return self._mean_gain(measure)
        return mean([measure(result) for result in self.results])

    def _mean_gain(self, measure: Measure) -> Estimate:
        """Estimates by how much a figure exceeds the baseline's, comparing them race by race."""
        pairs = zip(self.results, self.baseline, strict=True)
        return mean([measure(result) - measure(baseline) for result, baseline in pairs])
