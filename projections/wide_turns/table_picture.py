"""The picture of the grid on which pieces are placed by tapping. It has room around them."""

from collections.abc import Collection
from typing import Any, NamedTuple

from events.wide_turns.terms import Box, Heading, Square
from projections.core.wording import Wording
from projections.render import picture as draw
from projections.render.picture import KeyEntry, Picture
from projections.wide_turns import shapes
from projections.wide_turns.picture import angle_of, picture_of
from projections.wide_turns.state import Piece, State
from projections.wide_turns.window import Window, squares_to_draw

_FREE_SQUARES_AROUND = 2
_FEWEST_SQUARES_ACROSS = 9
# On a phone, more squares would be too small to tap.
_MOST_SQUARES_ACROSS = 14
_SQUARES_ACROSS_WHEN_ZOOMED = 7


class Placement(NamedTuple):
    """Where a piece would stand. `x` and `y` are those of its south-west square."""

    piece: Piece
    x: int
    y: int
    heading: Heading

    @property
    def box(self) -> Box:
        return self.piece.profile.box(self.x, self.y, self.heading)


def table_window(state: State, focus: set[Square], middle: Square | None, zoom: bool) -> Window:
    """Returns a square window around `middle`.

    Without a middle, it shows all pieces or, if they lie too far apart, those near the `focus`.
    """
    wanted = focus | squares_to_draw(state)
    roomy_side = _extent(wanted) + 2 * _FREE_SQUARES_AROUND
    side = min(max(roomy_side, _FEWEST_SQUARES_ACROSS), _MOST_SQUARES_ACROSS)
    side = _SQUARES_ACROSS_WHEN_ZOOMED if zoom else max(side, _extent(focus))
    if middle is None:
        middle = _middle_of(wanted if _extent(wanted) <= side else focus)
    west, south = (coordinate - side // 2 for coordinate in middle)
    return Window(range(west, west + side), range(south, south + side))


def _extent(squares: Collection[Square]) -> int:
    """Returns the side of the smallest square that holds these squares."""
    xs = [x for x, _ in squares]
    ys = [y for _, y in squares]
    return max(max(xs) - min(xs), max(ys) - min(ys)) + 1


def _middle_of(squares: Collection[Square]) -> Square:
    x, y = ((min(axis) + max(axis) + 1) // 2 for axis in zip(*squares, strict=True))
    return x, y


def table_picture(
    state: State, window: Window, selected: Box | None, placement: Placement | None, say: Wording
) -> dict[str, Any]:
    """Returns the picture as data, with a frame around what is selected, and a planned place."""
    picture = picture_of(state, window, say)
    if selected:
        frame = shapes.selection(selected.across, selected.up)
        middle = shapes.middle_of(selected)
        picture.pieces.append(draw.Piece("selected", frame, *middle, layer=shapes.TARGET_LAYER))
    if placement:
        _add_placement(picture, placement, say)
    return {
        "svg": draw.svg_of(picture),
        "description": picture.description,
        "key": [
            {"words": entry.words, "svg": draw.svg_of_sign(entry) if entry.shape else ""}
            for entry in picture.key
        ],
        "squares_at": _share_of_squares(picture, window),
    }


def _add_placement(picture: Picture, placement: Placement, say: Wording) -> None:
    profile = placement.piece.profile
    shape = shapes.planned_place(profile.kind, profile.width, profile.length)
    x, y = shapes.middle_of(placement.box)
    angle = angle_of(placement.heading)
    picture.pieces.append(draw.Piece("placement", shape, x, y, angle, layer=shapes.TARGET_LAYER))
    sample = shapes.planned_place(profile.kind, 1, 1)
    picture.key.insert(0, KeyEntry(say("picture.key.placement"), sample))


def _share_of_squares(picture: Picture, window: Window) -> dict[str, float]:
    """Returns where the squares lie in the picture, in percent of its width and its height."""
    whole = picture.bounds
    squares = shapes.grid_bounds(window)
    return {
        "left": 100 * (squares.left - whole.left) / whole.width,
        "top": 100 * (squares.top - whole.top) / whole.height,
        "width": 100 * squares.width / whole.width,
        "height": 100 * squares.height / whole.height,
    }
