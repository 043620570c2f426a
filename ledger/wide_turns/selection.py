"""What has been tapped on the grid and is not yet played, and what one more tap makes of it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, to_builtins
from msgspec.structs import replace

from events.base import Event
from events.wide_turns import outcomes as did
from events.wide_turns.actions import Look
from events.wide_turns.terms import Heading, Side, Square
from projections.core.wording import Wording
from projections.wide_turns.state import State

# A square is written as "x,y", so that a selection fits into the address of a page.
_WrittenSquare = Annotated[str, Meta(pattern=r"^(-?[0-9]{1,4},-?[0-9]{1,4})?\Z")]


class Selection(Struct, frozen=True):
    # The round that was open when it was made.
    round: str = ""
    piece: str = ""
    # The side of the turn that is looked at.
    side: Side | None = None
    # Whether the piece is being moved. A tap on any square then says where to.
    moving: bool = False
    square: _WrittenSquare = ""
    heading: Heading | None = None
    # The verb whose form is open, for the square or the piece.
    form: str = ""
    # The square that has just been tapped.
    tap: _WrittenSquare = ""
    # The square in the middle of the view, if the view is to stay where it is.
    middle: _WrittenSquare = ""
    zoom: bool = False

    def data(self) -> dict[str, Any]:
        return dict(to_builtins(self))


def square_in(written: str) -> Square | None:
    if not written:
        return None
    x, y = written.split(",")
    return int(x), int(y)


def read_selection(given: Mapping[str, object], say: Wording) -> Selection:
    """Returns the selection with these fields, which may all be given as text."""
    try:
        return convert(dict(given), Selection, strict=False)
    except ValidationError as error:
        raise say.refusal("picture.no_such_selection") from error


def brought_up_to_date(selection: Selection, state: State, last: Sequence[Event]) -> Selection:
    """Returns the selection after its tap. `last` has the events of the last action.

    An action ends a selection. It may leave a preview, or a piece that has to be moved.
    """
    if selection.round != state.open_round:
        return _after_action(selection, state, last)
    if selection.piece not in state.pieces:
        selection = replace(selection, piece="", side=None, moving=False)
    if tapped := square_in(selection.tap):
        return _after_tap(selection, state, tapped)
    return selection


def _after_action(selection: Selection, state: State, last: Sequence[Event]) -> Selection:
    fresh = Selection(state.open_round, zoom=selection.zoom)
    for event in last:
        if isinstance(event, Look):
            return replace(fresh, piece=event.vehicle, side=event.side)
        if piece := piece_to_be_moved(event):
            return replace(fresh, piece=piece, moving=True)
    return fresh


def piece_to_be_moved(event: Event) -> str | None:
    """Returns the piece that an event leaves for the players to put in its new place."""
    if isinstance(event, did.SteppedAside | did.Pushed):
        return event.target
    if isinstance(event, did.CheckRolled) and not event.passed:
        return event.vehicle
    return None


def _after_tap(selection: Selection, state: State, tapped: Square) -> Selection:
    """Selects the piece on the tapped square, or else that square."""
    names = pieces_on(state, tapped)
    is_coming_to_rest = state.turn is not None and not state.turn.waiting
    if selection.moving or is_coming_to_rest or not names:
        return replace(selection, square=selection.tap, side=None, form="", tap="")
    # Each tap selects the next of the pieces that share the square, and at last none of them.
    if selection.piece in names:
        names = names[names.index(selection.piece) + 1 :]
    piece = names[0] if names else ""
    return Selection(selection.round, piece, middle=selection.middle, zoom=selection.zoom)


def pieces_on(state: State, square: Square) -> list[str]:
    """Returns the names of the pieces that are drawn on a square, with the smallest first."""
    there = [piece for piece in state.pieces.values() if piece.box.covers(square)]
    drawn = [piece for piece in there if piece.condition != "destroyed"]
    return [
        piece.name for piece in sorted(drawn, key=lambda piece: piece.box.across * piece.box.up)
    ]
