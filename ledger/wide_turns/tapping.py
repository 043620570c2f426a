"""The grid for a screen on which it is tapped: its picture, and what the selection offers."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from msgspec.structs import replace

from events.base import Event
from events.wide_turns import outcomes as did
from events.wide_turns.terms import AHEAD, Box, Square
from ledger.core.history import History
from ledger.wide_turns import offers
from ledger.wide_turns.game import GAME
from ledger.wide_turns.rules.pieces import FARTHEST
from ledger.wide_turns.selection import (
    Selection,
    brought_up_to_date,
    piece_to_be_moved,
    pieces_on,
    read_selection,
    square_in,
)
from ledger.wide_turns.trial import LineTrials
from projections.core.report import Report
from projections.tabletop.commentary import sentence_for
from projections.wide_turns.scene import piece_row, title_of
from projections.wide_turns.state import Piece, State
from projections.wide_turns.table_picture import Placement, table_picture, table_window
from projections.wide_turns.window import Window, squares_in_focus


def tapped_grid(history: History[Any], given: Mapping[str, object], lang: str | None) -> Report:
    """Returns the grid with a selection. It stores nothing, and rolls none of the real dice."""
    if history.game is not GAME:
        raise history.game.misfit("tapped_grid")
    say = history.wording(lang)
    state = cast(State, history.open_state())
    last_events = history.play(history.last).events if state.action.isdigit() else ()
    selection = brought_up_to_date(read_selection(given, say), state, last_events)
    trials = LineTrials(state, history.open_version(), say)
    data = _TappedGrid(trials, selection, last_events).data()
    return Report(data["picture"]["description"] + "\n", data)


class _TappedGrid:
    """Works out what a selection means: a preview, a move, a resting place or an empty square."""

    def __init__(
        self, trials: LineTrials, selection: Selection, last_events: Sequence[Event]
    ) -> None:
        self._trials = trials
        self._state = trials.state
        self._selection = selection
        self._last_events = last_events
        self._say = trials.say
        self._piece = self._state.pieces.get(selection.piece)
        self._square = square_in(selection.square)
        self._preview: did.AreaFound | None = None
        if self._piece and selection.side:
            self._preview = offers.previewed_area(trials, self._piece, selection.side)
        self._move = self._planned_move()
        self._rest = None if self._move else self._planned_rest()

    def _planned_move(self) -> Placement | None:
        piece = self._piece
        is_wanted = self._selection.moving or self._square is not None
        if not piece or not is_wanted or not offers.can_be_moved(self._trials, piece):
            return None
        x, y = self._square or (piece.box.x, piece.box.y)
        return Placement(piece, x, y, self._selection.heading or piece.heading)

    def _planned_rest(self) -> Placement | None:
        turn = self._state.turn
        if turn is None or turn.waiting:
            return None
        vehicle = self._state.pieces[turn.plan.vehicle]
        near = self._square or (turn.plan.end.x, turn.plan.end.y)
        heading = self._selection.heading or turn.plan.heading
        return offers.resting_place(turn, vehicle, near, heading)

    def data(self) -> dict[str, Any]:
        # A preview that is on the record is left out, so that only the selected one is seen.
        shown = replace(self._state, plan=self._preview)
        middle = square_in(self._selection.middle)
        window = table_window(shown, self._focus(shown), middle, self._selection.zoom)
        placement = self._move or self._rest
        preview = self._preview
        return {
            "selection": self._selection.data(),
            "is_playing": self._state.playing,
            "title": title_of(self._state, self._say),
            "picture": table_picture(shown, window, self._selected_box(), placement, self._say),
            "rows": self._rows(window),
            "middle": _middle_of(window, (0, 0)),
            "middles_around": {name: _middle_of(window, step) for name, step in AHEAD.items()},
            "pieces": [self._piece_data(piece) for piece in self._state.pieces.values()],
            "empty_square": self._empty_square(),
            "preview": offers.preview_offer(self._trials, preview) if preview else None,
            "move": self._move_data(),
            "turn": self._turn_data(),
        }

    def _focus(self, shown: State) -> set[Square]:
        """Returns the squares that must be seen, even if not all pieces can."""
        if shown.shown_plan and not self._move:
            return squares_in_focus(shown)
        if self._piece:
            return self._piece.box.squares
        for event in self._last_events:
            if isinstance(event, did.PieceAdded):
                return shown.pieces[event.piece].box.squares
        return squares_in_focus(shown) if shown.pieces else {(0, 0)}

    def _selected_box(self) -> Box | None:
        if self._piece:
            return self._piece.box
        return Box(*self._square, 1, 1) if self._square and not self._state.turn else None

    def _empty_square(self) -> dict[str, int] | None:
        """Returns the square that was tapped, if a new piece could be put there."""
        if self._square is None or self._selection.moving or self._state.turn:
            return None
        x, y = self._square
        return {"x": x, "y": y}

    def _rows(self, window: Window) -> list[list[dict[str, Any]]]:
        """Returns the window's squares from north to south, each with the pieces on it."""
        return [
            [{"x": x, "y": y, "pieces": pieces_on(self._state, (x, y))} for x in window.columns]
            for y in reversed(window.rows)
        ]

    def _piece_data(self, piece: Piece) -> dict[str, Any]:
        """Returns a piece's row of the report, with what can be done with it if it is selected."""
        row = dict(piece_row(piece, self._state.letters[piece.name], self._say))
        row["can_turn"] = offers.can_be_previewed(self._trials, piece)
        if piece is self._piece:
            row["can_move"] = offers.can_be_moved(self._trials, piece)
            row["line_to_remove"] = self._trials.of("remove", piece=piece.name).allowed_line
            row["marks"] = offers.mark_offers(self._trials, piece)
        return row

    def _move_data(self) -> dict[str, Any] | None:
        """Returns the planned move, with the last action's sentence that asks for it, if any."""
        if self._move is None:
            return None
        reason = ""
        for event in self._last_events:
            if piece_to_be_moved(event) == self._move.piece.name:
                reason = sentence_for(event, self._say, self._last_events, on_page=True)
        return {**offers.move_offer(self._trials, self._move), "reason": reason}

    def _turn_data(self) -> dict[str, Any] | None:
        turn = self._state.turn
        if turn is None:
            return None
        pieces = self._state.pieces
        return {
            "vehicle": turn.plan.vehicle,
            "bonus": turn.bonus,
            "waiting": [offers.target_offer(self._trials, pieces[name]) for name in turn.waiting],
            "dealt_with": [name for name in turn.plan.targets if name not in turn.waiting],
            "rest": offers.rest_offer(self._trials, turn, self._rest) if self._rest else None,
        }


def _middle_of(window: Window, direction: Square) -> str:
    """Returns the window's middle square, once the window has moved on by half its side."""
    coordinates = []
    for axis, step in zip(window, direction, strict=True):
        half = len(axis) // 2
        coordinates.append(min(max(axis[half] + step * half, -FARTHEST), FARTHEST))
    return ",".join(map(str, coordinates))
