"""The picture of the Autoscooter board: its hexes, its cars, and where they have collided."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache

from msgspec.structs import replace

from events.autoscooter import HEADINGS, Heading
from events.autoscooter.board import HEXES
from projections.autoscooter.state import Car, Crash, State
from projections.core.wording import Wording
from projections.render import picture as draw
from projections.render.charts import colour_of
from projections.render.picture import Bounds, KeyEntry, Picture, Piece, Shape, outline, together

# A hex stands on a corner. These are half of its width, and the distance between two rows.
_HALF_HEX = 32
_ROW_HEIGHT = 56
_HEX_PATH = "M0-37l32 18v38l-32 18l-32-18v-38z"
BOUNDS = Bounds(-35, -40, 390, 416)
# A car stands a little below the middle of its hex, so that the hex's name stays visible.
_CAR_DROP = 4
_CRASH_LAYER = 1
_CAR_LAYER = 2

_BODY_PATH = "M0-23L12-9A15 15 0 1 1-12-9z"
_NUMBER_PLATE = outline(draw.ellipse_path(10, 10), draw.PAPER)
_DRIVEN_CAR = together(
    outline(_BODY_PATH, draw.PIECES_COLOUR, stroke=draw.INK, stroke_width=2), _NUMBER_PLATE
)
_UNOWNED_CAR = outline(_BODY_PATH, draw.RULE, stroke=draw.FAINT, stroke_dasharray="3 2")
_SPEED_STRIPES = ("M-8 19h16", "M-6 23h12", "M-4 27h8")
_BURST = outline(
    "M0-14l3 8l8-5l-4 8l8 3l-9 3l5 9l-8-5l-3 8l-3-9l-9 4l5-8l-8-3l9-2l-4-9l8 5z",
    "#ffd23f",
    stroke="#c1121f",
    stroke_width=1.5,
)


def picture_of(state: State, say: Wording) -> Picture:
    """Returns the board as it is or, before a match, with the cars where they will start."""
    shown_cars = state.cars
    colours = car_colours(state)
    if not shown_cars:
        starts = state.starts.items()
        shown_cars = {number: Car(start.hex, start.heading) for number, start in starts}
        colours = dict.fromkeys(shown_cars, draw.FAINT)
    signs = {"car"}
    if any(car.speed for car in shown_cars.values()):
        signs.add("speed")
    if len(colours) < len(shown_cars):
        signs.add("unowned")
    if state.crashes:
        signs.add("crash")
    pieces = [*hexes(), *cars(shown_cars, colours), *crashes(state.crashes)]
    places = [
        say("picture.car_at", car=number, hex=car.hex, heading=car.heading)
        for number, car in shown_cars.items()
    ]
    description = " ".join([say("picture.board"), *places])
    return Picture(BOUNDS, pieces, key_to(signs, say), description)


def car_colours(state: State) -> dict[int, str]:
    """Returns the colour of each car that a player drives, by the car's number."""
    return {number: player_colour(state, car.owner) for number, car in state.driven.items()}


def player_colour(state: State, player: str) -> str:
    """Returns a player's colour, which goes by his seat in the match."""
    return colour_of(list(state.chips).index(player))


def car_key(number: int) -> str:
    return f"car:{number}"


def crash_key(rammer: int) -> str:
    return f"crash:{rammer}"


def key_to(signs: set[str], say: Wording) -> list[KeyEntry]:
    """Returns the entries that explain these signs."""
    samples = {"car": _DRIVEN_CAR, "speed": _car_shape(2), "unowned": _UNOWNED_CAR, "crash": _BURST}
    return [
        KeyEntry(say(f"picture.key.{sign}"), sample, draw.FAINT)
        for sign, sample in samples.items()
        if sign in signs
    ]


def middle_of(hex_name: str) -> tuple[int, int]:
    row, half_hexes = HEXES[hex_name]
    return half_hexes * _HALF_HEX, row * _ROW_HEIGHT


def angle_of(heading: Heading) -> int:
    return 30 + 60 * HEADINGS.index(heading)


def _moved(point: tuple[int, int], angle: float, distance: int) -> tuple[int, int]:
    """Returns the point at a distance from another. The angle goes clockwise from the top."""
    x, y = point
    radians = math.radians(angle)
    return x + round(distance * math.sin(radians)), y - round(distance * math.cos(radians))


@cache
def hexes() -> tuple[Piece, ...]:
    shape = outline(_HEX_PATH, draw.CARD, stroke=draw.FAINT)
    pieces = []
    for name in HEXES:
        label = draw.lettering([(0, -23, name)], 11, fill=draw.FAINT)
        pieces.append(Piece(f"hex:{name}", shape, *middle_of(name), label=label))
    return tuple(pieces)


@cache
def _car_shape(speed: int) -> Shape:
    """Returns a car with a stripe behind it for each point of its speed."""
    if not speed:
        return _DRIVEN_CAR
    stripes = outline("".join(_SPEED_STRIPES[:speed]), stroke=draw.INK, stroke_width=2)
    return together(_DRIVEN_CAR, stripes)


@cache
def _number_label(number: int) -> Shape:
    return draw.lettering([(0, 0, str(number))], 16, font_weight=700)


def cars(by_number: Mapping[int, Car], colours: Mapping[int, str]) -> list[Piece]:
    """Returns the cars as pieces. One without a colour is nobody's.

    Cars that share a hex are smaller, and stand in a ring.
    """
    pieces = [
        _car_piece(number, car.hex, car.heading, car.speed, colours.get(number, ""))
        for number, car in by_number.items()
    ]
    if len({car.hex for car in by_number.values()}) == len(pieces):
        return pieces
    return [_moved_into_ring(piece, pieces) for piece in pieces]


def _moved_into_ring(car: Piece, all_cars: list[Piece]) -> Piece:
    """Returns a car with room for the others on its hex, if there are any."""
    on_same_hex = [other for other in all_cars if (other.x, other.y) == (car.x, car.y)]
    if len(on_same_hex) == 1:
        return car
    share_of_ring = on_same_hex.index(car) / len(on_same_hex)
    x, y = _moved((car.x, car.y), 270 + 360 * share_of_ring, 12 + 2 * len(on_same_hex))
    return replace(car, x=x, y=y, scale=0.7)


# A replay draws all cars in each step, and most of them stand where they stood.
@lru_cache
def _car_piece(number: int, hex_name: str, heading: Heading, speed: int, colour: str) -> Piece:
    x, y = middle_of(hex_name)
    return Piece(
        key=car_key(number),
        shape=_car_shape(speed) if colour else _UNOWNED_CAR,
        x=x,
        y=y + _CAR_DROP,
        angle=angle_of(heading),
        label=_number_label(number),
        colour=colour,
        layer=_CAR_LAYER,
    )


def crashes(collisions: list[Crash]) -> list[Piece]:
    """Returns a burst for each collision, on the edge of the hex at which the rammer was held."""
    pieces = []
    for crash in collisions:
        x, y = _moved(middle_of(crash.hex), angle_of(crash.heading), _HALF_HEX)
        pieces.append(Piece(crash_key(crash.car), _BURST, x, y, layer=_CRASH_LAYER))
    return pieces
