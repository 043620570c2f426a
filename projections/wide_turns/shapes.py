"""The shapes of the grid and of what stands on it. Their sizes are given in squares.

They are cached, since a replay draws the same few again and again.
"""

import math
from functools import lru_cache

from events.wide_turns.terms import Box
from projections.render import picture as draw
from projections.render.charts import colour_of
from projections.render.picture import (
    Bounds,
    Piece,
    Ruler,
    Shape,
    outline,
    rectangle_path,
    together,
)
from projections.wide_turns.window import Window

# The length of a square's side. The south-west corner of square x y lies at x * SIDE, -y * SIDE.
SIDE = 40
_HALF = SIDE // 2
# The room between a piece and the edges of its squares.
_GAP = 3
# The layer of what stands on the grid is minus the number of its squares: small ones are on top.
GRID_LAYER = -999
AREA_LAYER = -998
TARGET_LAYER = 0
MARGIN_LAYER = 1
COLOURS = {"vehicle": colour_of(1), "creature": colour_of(2), "object": colour_of(7)}
_PREVIEW_COLOUR = "#8a63d2"

# The grid is larger than any window. Its lines are the dashes of two very broad strokes.
_GRID = together(
    outline(rectangle_path(0, 0, 2000, 2000), draw.CARD),
    outline(
        "M0 1000h2000M1000 0v2000",
        stroke=draw.FAINT,
        stroke_opacity=0.4,
        stroke_width=2000,
        stroke_dasharray=f"1 {SIDE - 1}",
    ),
)
_NORTH_WEST_MARGIN = outline("M0 0H3000V-999H-999V3000H0z", draw.PAPER)
_SOUTH_EAST_MARGIN = outline("M1 1H-3000V3000H3000V-3000H1z", draw.PAPER)


def middle_of(box: Box) -> tuple[int, int]:
    return box.x * SIDE + box.across * _HALF, -box.y * SIDE - box.up * _HALF


@lru_cache
def body(kind: str, width: int, length: int, signs: tuple[str, ...] = ()) -> Shape:
    """Returns a piece that faces north. `signs` may have "solid", "prone", "broken", "wrecked"."""
    right = width * _HALF - _GAP
    bottom = length * _HALF - _GAP
    path = _body_path(kind, right, bottom)
    style: dict[str, str | float] = {"stroke": draw.INK, "stroke_width": 2, "fill_opacity": 0.4}
    if "solid" in signs:
        style["stroke_width"] = 6
    if "prone" in signs:
        style["stroke_dasharray"] = "4 5"
    return together(outline(path, draw.PIECES_COLOUR, **style), _damage(right, bottom, signs))


def _body_path(kind: str, right: int, bottom: int) -> str:
    if kind == "vehicle":
        return _vehicle_path(right, bottom)
    if kind == "creature":
        return draw.ellipse_path(right, bottom)
    return rectangle_path(-right, -bottom, 2 * right, 2 * bottom)


def planned_place(kind: str, width: int, length: int) -> Shape:
    """Returns the dotted outline of a piece that faces north, for a place where it might go."""
    path = _body_path(kind, width * _HALF - _GAP, length * _HALF - _GAP)
    edge: dict[str, str | float] = {"stroke": draw.INK, "stroke_width": 4}
    return outline(path, _PREVIEW_COLOUR, fill_opacity=0.45, stroke_dasharray="5 5", **edge)


def selection(across: int, up: int) -> Shape:
    return outline(_box_path(across, up), stroke=_PREVIEW_COLOUR, stroke_width=5)


def _damage(right: int, bottom: int, signs: tuple[str, ...]) -> Shape:
    """Returns a cross over a wreck, or a crack across the rear of a broken piece."""
    if "wrecked" in signs:
        path = f"M{-right} {-bottom}L{right} {bottom}M{right} {-bottom}L{-right} {bottom}"
    elif "broken" in signs:
        zigzag = f"l{right / 2} -8l{right / 2} 8"
        path = f"M{-right} {bottom - 5}{zigzag}{zigzag}"
    else:
        return draw.NO_SHAPE
    return outline(path, stroke=draw.ACCENT, stroke_width=3)


def _box_path(across: int, up: int) -> str:
    return rectangle_path(-across * _HALF, -up * _HALF, across * SIDE, up * SIDE)


@lru_cache
def turning_area(across: int, up: int) -> Shape:
    path = _box_path(across, up)
    return outline(path, "#f5b700", fill_opacity=0.28, stroke="#b57f00", stroke_width=3)


@lru_cache
def previewed_area(across: int, up: int) -> Shape:
    """Returns the area of a turn that is only looked at. It is paler, and has a dotted edge."""
    edge: dict[str, str | float] = {"stroke": draw.INK, "stroke_width": 3}
    return outline(
        _box_path(across, up), _PREVIEW_COLOUR, fill_opacity=0.2, stroke_dasharray="3 6", **edge
    )


@lru_cache
def end_of_turn(width: int, length: int) -> Shape:
    """Returns the dashed outline of a vehicle that faces north."""
    path = _vehicle_path(width * _HALF - _GAP, length * _HALF - _GAP)
    return outline(path, stroke=COLOURS["vehicle"], stroke_width=3, stroke_dasharray="9 6")


def _vehicle_path(right: int, bottom: int) -> str:
    shoulder = -bottom + min(right, _HALF + 4)
    return f"M0 {-bottom}L{right} {shoulder}V{bottom}H{-right}V{shoulder}z"


@lru_cache
def target(across: int, up: int) -> Shape:
    """Returns four corners, like those of a camera's sight."""
    right = across * _HALF
    bottom = up * _HALF
    path = (
        f"M{-right} {12 - bottom}v-12h12M{right} {12 - bottom}v-12h-12"
        f"M{-right} {bottom - 12}v12h12M{right} {bottom - 12}v12h-12"
    )
    return outline(path, stroke=draw.ACCENT, stroke_width=4)


def grid_bounds(window: Window) -> Bounds:
    left = window.columns.start * SIDE
    top = -window.rows.stop * SIDE
    return Bounds(left, top, len(window.columns) * SIDE, len(window.rows) * SIDE)


def ground(window: Window) -> list[Piece]:
    """Returns the squares, and a margin that covers whatever juts out of the window.

    Their shapes are the same for every window, so a replay that has many needs them only once.
    """
    left, top, width, height = grid_bounds(window)
    return [
        Piece("grid", _GRID, left, top, layer=GRID_LAYER),
        Piece("margin:north-west", _NORTH_WEST_MARGIN, left, top, layer=MARGIN_LAYER),
        Piece(
            "margin:south-east", _SOUTH_EAST_MARGIN, left + width, top + height, layer=MARGIN_LAYER
        ),
    ]


def _number_size(window: Window) -> int:
    """Returns the size of the coordinates, which makes up for how much a window is shrunk."""
    return 10 + round(0.8 * max(len(window.columns), len(window.rows)))


def _room_for_numbers(coordinates: range, size: int) -> int:
    most_digits = max(len(str(coordinates[0])), len(str(coordinates[-1])))
    return round(0.6 * size * (most_digits + 1))


def bounds_of(window: Window) -> Bounds:
    """Returns what a picture shows: the window, with room for its coordinates."""
    left, top, width, height = grid_bounds(window)
    size = _number_size(window)
    left_margin = _room_for_numbers(window.rows, size)
    right_margin = max(_GAP, _room_for_numbers(window.columns, size) // 2 - _HALF)
    bottom_margin = round(1.6 * size)
    return Bounds(
        left - left_margin,
        top - _GAP,
        left_margin + width + right_margin,
        _GAP + height + bottom_margin,
    )


def rulers(window: Window) -> list[Ruler]:
    """Returns the coordinates below and beside the window, thinned out if they would touch."""
    columns, rows = window
    inner = grid_bounds(window)
    size = _number_size(window)
    column_stride = math.ceil(_room_for_numbers(columns, size) / SIDE)
    below = inner.top + inner.height + round(0.9 * size)
    beside = inner.left - _room_for_numbers(rows, size) // 2
    return [
        Ruler(_HALF, below, SIDE, 0, columns[0], columns[-1], column_stride, size),
        Ruler(beside, -_HALF, 0, -SIDE, rows[0], rows[-1], math.ceil(size / SIDE), size),
    ]
