"""Rounds, parts and races: the things that Turbo 2000's events speak of."""

from functools import lru_cache
from typing import Literal, NamedTuple, cast

from events.base import Term

# Wagen (chassis), Motor (engine), Reifen (set of tyres); F is Fahrer (driver).
Kind = Literal["W", "M", "R"]
Championship = Literal["W", "M", "R", "F"]
PointsTable = Literal["W", "M", "R", "F", "eternal"]
BonusKind = Literal["PQ", "PZ", "PR"]

KINDS: tuple[Kind, ...] = ("W", "M", "R")
CHAMPIONSHIPS: tuple[Championship, ...] = ("W", "M", "R", "F")
QUALIFYING = 0


class Round(NamedTuple):
    year: int
    race: int

    def __str__(self) -> str:
        return f"{self.year}/{self.race}"


def split_round(label: str) -> Round:
    year, race = label.split("/")
    return Round(int(year), int(race))


class Part(NamedTuple):
    """A chassis, engine or set of tyres. Events hold it by its name, its `str`: `Ford-W10`."""

    maker: str
    kind: Kind
    rating: int

    def __str__(self) -> str:
        return f"{self.maker}-{self.kind}{self.rating}"


@lru_cache(maxsize=16384)
def split_part(name: str) -> Part:
    maker, _, model = name.rpartition("-")
    return Part(maker, cast(Kind, model[0]), int(model[1:]))


class Bonus(Term, frozen=True):
    kind: BonusKind
    money: tuple[int, ...]
    section: int | None = None


class Feature(Term, frozen=True):
    """T7: a note on the track, which may change one section."""

    note: str
    section: int | None = None
    overtaking: tuple[int, ...] | None = None
    risk: int = 0


class Race(Term, frozen=True):
    name: str
    sections: int
    grid: int
    overtaking: tuple[int, ...]
    place_money: tuple[int, ...]
    bonuses: tuple[Bonus, ...] = ()
    features: tuple[Feature, ...] = ()
    training_places: int = 0

    def features_in(self, section: int | None) -> list[Feature]:
        """Returns the features of a section or, for None, those of the whole track."""
        return [feature for feature in self.features if feature.section == section]

    def overtaking_in(self, section: int) -> tuple[int, ...]:
        """T7: returns the costs of overtaking in a section, which may have its own."""
        for feature in self.features:
            if feature.section == section and feature.overtaking is not None:
                return feature.overtaking
        return self.overtaking

    def added_risk_in(self, section: int) -> int:
        """T7: returns what the track adds to every risk number in that section."""
        return sum(feature.risk for feature in self.features if feature.section == section)
