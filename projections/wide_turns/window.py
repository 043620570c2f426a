"""What is drawn of the grid, which may be 2,000 squares wide."""

from typing import NamedTuple

from events.wide_turns.terms import Square
from projections.wide_turns.state import Piece, State

# As many squares as 80 columns of text hold. On a phone, more would be too small to read.
MOST_SQUARES_ACROSS = 18


class Window(NamedTuple):
    """The part of the grid that is drawn."""

    columns: range
    rows: range

    def shows(self, square: Square) -> bool:
        x, y = square
        return x in self.columns and y in self.rows

    def joined_with(self, other: "Window") -> "Window":
        """Returns the smallest window that shows all that these two show."""
        return Window(_joined(self.columns, other.columns), _joined(self.rows, other.rows))


def _joined(first: range, second: range) -> range:
    return range(min(first.start, second.start), max(first.stop, second.stop))


def bottom_to_top(state: State) -> list[Piece]:
    """Returns the pieces that are drawn. Small ones come last, so that no large one hides them."""
    pieces = [piece for piece in state.pieces.values() if piece.condition != "destroyed"]
    return sorted(pieces, key=lambda piece: -piece.box.across * piece.box.up)


def squares_in_focus(state: State) -> set[Square]:
    """Returns the squares that a drawing must show, even if there is no room for all pieces.

    These are the turning area with its vehicle, or else the piece that moved last. Failing those,
    it is the first vehicle or the first piece.
    """
    plan = state.shown_plan
    if plan:
        return state.pieces[plan.vehicle].box.squares | plan.area.squares
    candidates = [state.last_moved, *state.vehicles, *state.pieces]
    return next(state.pieces[name] for name in candidates if name in state.pieces).box.squares


def squares_to_draw(state: State) -> set[Square]:
    """Returns the squares on which a drawn piece stands."""
    return {square for piece in bottom_to_top(state) for square in piece.box.squares}


def window_of(state: State) -> Window:
    """Returns the window for a picture. It is the text's, with room all around the focus."""
    xs, ys = zip(*squares_in_focus(state), strict=True)
    around_focus = Window(range(min(xs) - 1, max(xs) + 2), range(min(ys) - 1, max(ys) + 2))
    return text_window_of(state).joined_with(around_focus)


def text_window_of(state: State) -> Window:
    """Returns the part of the grid to draw as text. There must be at least one piece."""
    needed = squares_in_focus(state)
    wanted = needed | squares_to_draw(state)
    return Window(
        columns=_stretch_to_draw([x for x, _ in wanted], [x for x, _ in needed]),
        rows=_stretch_to_draw([y for _, y in wanted], [y for _, y in needed]),
    )


def _stretch_to_draw(wanted: list[int], needed: list[int]) -> range:
    """Returns the coordinates to draw along one axis.

    If all the `wanted` coordinates fit with a margin of one, it returns those. Otherwise it returns
    the `needed` ones, and on each side as many of the wanted as there is room for.
    """
    with_margin = range(min(wanted) - 1, max(wanted) + 2)
    if len(with_margin) <= MOST_SQUARES_ACROSS:
        return with_margin
    needed_length = max(needed) - min(needed) + 1
    room_on_each_side = max(0, MOST_SQUARES_ACROSS - needed_length) // 2
    first = max(min(wanted), min(needed) - room_on_each_side)
    last = min(max(wanted), max(needed) + room_on_each_side)
    return range(first, last + 1)
