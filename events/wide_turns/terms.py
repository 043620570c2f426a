"""The words of wide turns. On the grid, x grows to the east and y to the north."""

from typing import Literal, get_args

from events.base import Term

Size = Literal[
    "fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"
]
SIZES: tuple[Size, ...] = get_args(Size)
Heading = Literal["north", "east", "south", "west"]
HEADINGS: tuple[Heading, ...] = get_args(Heading)
AHEAD = dict(zip(HEADINGS, [(0, 1), (1, 0), (0, -1), (-1, 0)], strict=True))
Side = Literal["left", "right"]
Mark = Literal["impaired", "prone", "short-crew", "broken-device"]
Condition = Literal["sound", "broken", "wrecked", "destroyed"]
Square = tuple[int, int]


class HouseRules(Term, frozen=True):
    """This game has no house rules."""


class Box(Term, frozen=True):
    """A rectangle of squares, from its south-west one."""

    x: int
    y: int
    across: int
    up: int

    @property
    def squares(self) -> set[Square]:
        return {(self.x + i, self.y + j) for i in range(self.across) for j in range(self.up)}

    def covers(self, square: Square) -> bool:
        x, y = square
        return self.x <= x < self.x + self.across and self.y <= y < self.y + self.up


class Profile(Term, frozen=True):
    """What does not change about a piece. `full_hp` is None if they are not counted."""

    kind: Literal["vehicle", "creature", "object"]
    size: Size
    width: int
    length: int
    cmd: int
    full_hp: int | None
    hardness: int = 0
    immobile: bool = False
    solid: bool = False
    cmb: int = 0
    skill: int = 0
    acceleration: int = 0
    ram: bool = False
    improved: bool = False
    alchemical: bool = False
    magic: bool = False

    def box(self, x: int, y: int, heading: Heading) -> Box:
        upright = heading in ("north", "south")
        return Box(x, y, *((self.width, self.length) if upright else (self.length, self.width)))
