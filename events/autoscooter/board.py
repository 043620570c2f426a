"""AS1 and AS2: the hexes, and the sheet of order numbers."""

from events.autoscooter import HEADINGS, Heading

CARS = range(1, 9)
ROUNDS = 11
# By name, its row and its distance from the left edge in half hexes.
HEXES = {
    f"{letter}{n + 1}": (row, 2 * n + 1 - row % 2)
    for row, letter in enumerate("ABCDEFG")
    for n in range(5 + row % 2)
}
_NAMES = {place: name for name, place in HEXES.items()}
_STEPS = dict(zip(HEADINGS, [(-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)], strict=True))


def neighbour(name: str, heading: Heading) -> str | None:
    """Returns the next hex in that heading, or None if it would lie beyond the barrier."""
    (row, across) = HEXES[name]
    (down, right) = _STEPS[heading]
    return _NAMES.get((row + down, across + right))


def turned(heading: Heading, clockwise: int) -> Heading:
    return HEADINGS[(HEADINGS.index(heading) + clockwise) % 6]


def numbers_left(car: int, used: list[int]) -> list[int]:
    """Returns a car's unused order numbers, lowest first. They snake across the eight columns."""
    column = (8 * (r - 1) + car if r % 2 else 8 * r + 1 - car for r in range(1, ROUNDS + 1))
    return [number for number in column if number not in used]
