"""The grid, drawn, with the turning area and all that stands on it."""

from collections.abc import Collection

from msgspec.structs import replace

from events.codec import plain
from events.wide_turns.terms import AHEAD, HEADINGS, Square
from projections.core.wording import Wording
from projections.render.document import Block, Board, Drawing, Prose, present, section, text
from projections.tabletop.view import Row, View, listing, result
from projections.wide_turns.picture import picture_of
from projections.wide_turns.state import LETTERS, Piece, State
from projections.wide_turns.window import Window, bottom_to_top, text_window_of, window_of

_ARROWS = dict(zip(HEADINGS, "^>v<", strict=True))


def scene(state: State, say: Wording) -> View:
    """Shows the grid with the turning area, a table of the pieces, and the last result."""
    plan = state.shown_plan
    if plan and state.is_previewing:
        view = _scene(state, say("preview.key", vehicle=plan.vehicle, side=plan.side), say)
    else:
        view = _scene(state, say("view.key"), say)
    return view._replace(data=view.data | {"preview": state.is_previewing})


def scene_before_version_3(state: State, say: Wording) -> View:
    """Shows the scene as the reports of rules versions 1 and 2 have it, since they must not change.

    They letter the pieces in a row, and explain a preview in the same words as a turn.
    """
    letters = dict(zip(state.pieces, LETTERS, strict=False))
    return _scene(replace(state, letters=letters), say("view.key"), say)


def _scene(state: State, key_to_area: str, say: Wording) -> View:
    plan = state.shown_plan
    rows = [piece_row(piece, state.letters[name], say) for name, piece in state.pieces.items()]
    table = listing(rows, say, "letter", "name", "size", "at", "hp", "speed", "note")
    blocks = present(section(title_of(state, say), _board(state, key_to_area, say), table))
    last_result = result(state, say)
    data = {
        "combat": state.combat,
        "pieces": rows,
        "area": [[x, y] for x, y in sorted(plan.area.squares)] if plan else None,
        "targets": list(plan.targets) if plan else [],
        "waiting": state.turn.waiting if state.turn else [],
    }
    return View(data | last_result.data, blocks + last_result.blocks, _hint(state, say))


def title_of(state: State, say: Wording) -> str:
    if state.playing:
        return say("view.encounter", match=state.match, combat=state.combat)
    return say("view.grid")


def piece_row(piece: Piece, letter: str, say: Wording) -> Row:
    profile = piece.profile
    is_vehicle = profile.kind == "vehicle"
    states: list[str] = []
    if piece.condition != "sound":
        states.append(piece.condition)
    if profile.solid:
        states.append("solid")
    states += piece.marks
    return {
        "letter": letter,
        "name": piece.name,
        "kind": profile.kind,
        "size": profile.size,
        "at": f"{piece.box.x},{piece.box.y}",
        **plain(piece.box),
        "heading": piece.heading if is_vehicle else None,
        "hp": piece.hp,
        "speed": piece.speed if is_vehicle else None,
        "condition": piece.condition,
        "note": [say(f"term.state.{name}") for name in states] + list(piece.riders),
    }


def _board(state: State, key_to_area: str, say: Wording) -> Board | None:
    """Returns the grid as a picture and as text, or None if nothing stands on it."""
    if not state.pieces:
        return None
    picture = picture_of(state, window_of(state), say)
    return Board(picture, _grid_with_notes(state, key_to_area, say))


def _grid_with_notes(state: State, key_to_area: str, say: Wording) -> list[Block]:
    """Draws the grid as text, with notes that explain the turning area and name hidden pieces."""
    plan = state.shown_plan
    window = text_window_of(state)
    pieces = bottom_to_top(state)
    signs: dict[Square, str] = dict.fromkeys(plan.end.squares if plan else (), "+")
    for piece in pieces:
        signs |= _signs_of(piece, state.letters[piece.name])
    blocks: list[Block] = [_drawing(window, signs, plan.area.squares if plan else set())]
    if plan:
        blocks.append(Prose(text(key_to_area), "note"))
    unseen = {piece.name for piece in pieces} - _shown_whole(pieces, window)
    if unseen:
        names = [name for name in state.pieces if name in unseen]
        blocks.append(Prose(text(say("view.unseen", names=names)), "note"))
    return blocks


def _signs_of(piece: Piece, letter: str) -> dict[Square, str]:
    """Returns a sign for each square of a piece: its letter, or an arrow on a vehicle's front."""
    squares = piece.box.squares
    dx, dy = AHEAD[piece.heading]
    front_sign = _ARROWS[piece.heading] if piece.profile.kind == "vehicle" else letter
    signs = {}
    for x, y in squares:
        is_front = (x + dx, y + dy) not in squares
        signs[x, y] = front_sign if is_front else letter
    return signs


def _drawing(window: Window, signs: dict[Square, str], area: Collection[Square]) -> Drawing:
    """Draws the window with its coordinates. The squares of the turning area stand in brackets."""
    lines = []
    for y in reversed(window.rows):
        line = f"{y:>4}"
        for x in window.columns:
            if (x, y) in area:
                line += f" [{signs.get((x, y), ' ')}]"
            else:
                line += f"  {signs.get((x, y), '.')} "
        lines.append(line)
    lines.append("   " + "".join(f"{x:>4}" for x in window.columns))
    return Drawing(lines)


def _shown_whole(pieces: list[Piece], window: Window) -> set[str]:
    """Returns the names of the pieces that lie all inside the window, and under no other.

    The pieces are given from bottom to top.
    """
    visible: dict[Square, str] = {}
    for piece in pieces:
        for square in piece.box.squares:
            if window.shows(square):
                visible[square] = piece.name
    return {
        piece.name
        for piece in pieces
        if all(visible.get(square) == piece.name for square in piece.box.squares)
    }


def _hint(state: State, say: Wording) -> str:
    """Says what to type next."""
    turn = state.turn
    if turn is None:
        if not state.vehicles:
            return say("view.hint.vehicle")
        return say("view.hint.turn" if state.playing else "view.hint.start")
    if not turn.waiting:
        return say("view.hint.stop" if turn.stopped else "view.hint.rest")
    rammed = [name for name in turn.waiting if name in turn.plan.rammed]
    smaller = [name for name in turn.waiting if name not in rammed]
    return say("view.hint.targets", rammed=rammed, smaller=smaller)
