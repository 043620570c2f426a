"""Chooses which part of the grid a replay shows, so that the view changes as seldom as it can."""

from projections.replay.board import BoardScenery
from projections.wide_turns import shapes
from projections.wide_turns.state import State
from projections.wide_turns.window import (
    MOST_SQUARES_ACROSS,
    Window,
    squares_in_focus,
    squares_to_draw,
    window_of,
)

_EMPTY_GRID = Window(range(-2, 3), range(-2, 3))


class Camera:
    """Keeps a replay's views. Most encounters need only one, which has room for all their steps."""

    def __init__(self, board: BoardScenery) -> None:
        self._board = board
        self._windows: list[Window] = []
        self._current = 0
        # The views that have cut something off. The key has said so, so they must stay as they are.
        self._fixed: set[int] = set()

    def view_of(self, state: State) -> tuple[int, Window]:
        """Returns the number and the window of the view for the next frame."""
        if state.pieces:
            self._aim_at(state)
        elif not self._windows:
            self._set_view(0, _EMPTY_GRID)
        return self._current, self._windows[self._current]

    def _aim_at(self, state: State) -> None:
        """Widens the current view if it can, or else takes one that shows the action."""
        wanted = window_of(state)
        if widened := self._widened_by(wanted):
            self._set_view(self._current, widened)
        elif (number := self._view_showing(state)) is not None:
            self._current = number
        else:
            self._set_view(len(self._windows), wanted)
        if not all(map(self._windows[self._current].shows, squares_to_draw(state))):
            self._fixed.add(self._current)

    def _widened_by(self, wanted: Window) -> Window | None:
        """Returns the current window joined with another, or None if it cannot grow so."""
        if not self._windows or self._current in self._fixed:
            return None
        widened = self._windows[self._current].joined_with(wanted)
        fits = max(len(widened.columns), len(widened.rows)) <= MOST_SQUARES_ACROSS
        return widened if fits else None

    def _view_showing(self, state: State) -> int | None:
        """Returns the number of a view that shows the action, preferring the current one."""
        needed = squares_in_focus(state)
        numbers = [
            number for number, window in enumerate(self._windows) if all(map(window.shows, needed))
        ]
        if self._current in numbers:
            return self._current
        return numbers[-1] if numbers else None

    def _set_view(self, number: int, window: Window) -> None:
        self._current = number
        if window in self._windows[number : number + 1]:
            return
        self._windows[number : number + 1] = [window]
        ground = shapes.ground(window)
        self._board.set_view(number, shapes.bounds_of(window), ground, shapes.rulers(window))
