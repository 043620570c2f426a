"""SK1 to SK3: the figures of cars, people and weapons."""

from typing import NamedTuple

from events.stokk_kar.terms import CODRIVER, DRIVER, Build, Facing, Weapon, Weight


class Person(NamedTuple):
    ballistic_skill: int
    toughness: int
    wounds: int
    save: int


class Gun(NamedTuple):
    strength: int
    piercing: int
    range: int
    shots: int
    heavy: bool = False


FACINGS: tuple[Facing, ...] = ("front", "side", "rear")
MOVES: dict[Weight, int] = {"light": 16, "medium": 12, "heavy": 8}
_ARMOUR = {"light": (12, 11, 10), "medium": (13, 12, 11), "heavy": (14, 13, 11)}
_OCCUPANTS = {DRIVER: Person(4, 4, 3, 3), CODRIVER: Person(4, 4, 2, 3)}
_PIT_CREW = Person(3, 3, 1, 4)
GUNS: dict[Weapon, Gun] = {
    "storm-bolter": Gun(5, 4, 12, 6),
    "bolter": Gun(5, 3, 12, 4),
    "plasma": Gun(7, 2, 12, 2),
    "missile": Gun(8, 2, 24, 1, heavy=True),
    "heavy-bolter": Gun(6, 3, 24, 5, heavy=True),
}
GUNNERS: dict[str, Weapon] = {
    "gunner-storm": "storm-bolter",
    "gunner-bolter": "bolter",
    "gunner-plasma": "plasma",
}
GUNNERS_BOLTER = GUNS["bolter"]._replace(shots=5)


def profile_of(role: str) -> Person:
    return _OCCUPANTS.get(role, _PIT_CREW)


def armour_by_weight(weight: Weight) -> tuple[int, int, int]:
    """Returns the armour of a car without plates: in front, at the sides and at the rear."""
    return _ARMOUR[weight]


def armour_of(build: Build) -> tuple[int, ...]:
    """Returns a car's armour for each facing, starting with the front."""
    front, *others = _ARMOUR[build.weight]
    if build.has("plates"):
        front += 1
    return (front, *others)
