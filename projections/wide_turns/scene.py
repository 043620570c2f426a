"""The grid, drawn, with the turning area and all that stands on it."""

from collections.abc import Collection
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from events.codec import plain
from events.wide_turns.outcomes import AreaFound
from events.wide_turns.terms import AHEAD, HEADINGS, Square
from projections.core.wording import Wording
from projections.render.document import Block, Drawing, Prose, present, section, text
from projections.tabletop.view import Row, View, listing, result
from projections.wide_turns.state import Piece, State

_ARROWS = dict(zip(HEADINGS, "^>v<", strict=True))
# As many squares as 80 columns hold.
_MOST_SQUARES_ACROSS = 18


def scene(state: State, say: Wording) -> View:
    """Shows the grid with the turning area, a table of the pieces, and the last result."""
    letters = dict(zip(state.pieces, ascii_uppercase + ascii_lowercase, strict=False))
    plan = state.turn.plan if state.turn else state.plan
    rows = [_piece_row(piece, letters[name], say) for name, piece in state.pieces.items()]
    if state.playing:
        title = say("view.encounter", match=state.match, combat=state.combat)
    else:
        title = say("view.grid")
    table = listing(rows, say, "letter", "name", "size", "at", "hp", "speed", "note")
    blocks = present(section(title, *_grid_with_notes(state, letters, plan, say), table))
    last_result = result(state, say)
    data = {
        "combat": state.combat,
        "pieces": rows,
        "area": [[x, y] for x, y in sorted(plan.area.squares)] if plan else None,
        "targets": list(plan.targets) if plan else [],
        "waiting": state.turn.waiting if state.turn else [],
    }
    return View(data | last_result.data, blocks + last_result.blocks, _hint(state, say))


def _piece_row(piece: Piece, letter: str, say: Wording) -> Row:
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


class _Window(NamedTuple):
    """The part of the grid that is drawn."""

    columns: range
    rows: range


def _grid_with_notes(
    state: State, letters: dict[str, str], plan: AreaFound | None, say: Wording
) -> list[Block]:
    """Draws the grid, with notes that explain the turning area and name any hidden pieces."""
    if not state.pieces:
        return []
    area = plan.area.squares if plan else set()
    pieces = [piece for piece in state.pieces.values() if piece.condition != "destroyed"]
    # Small pieces come last, so that a large one does not hide them.
    bottom_to_top = sorted(pieces, key=lambda piece: -len(piece.box.squares))
    signs: dict[Square, str] = dict.fromkeys(plan.end.squares if plan else (), "+")
    for piece in bottom_to_top:
        signs |= _signs_of(piece, letters[piece.name])
    needed = _piece_in_focus(state, plan).box.squares | area
    wanted = signs.keys() | needed
    window = _Window(
        columns=_stretch_to_draw([x for x, _ in wanted], [x for x, _ in needed]),
        rows=_stretch_to_draw([y for _, y in wanted], [y for _, y in needed]),
    )
    blocks: list[Block] = [_drawing(window, signs, area)]
    if plan:
        blocks.append(Prose(text(say("view.key")), "note"))
    shown_whole = _shown_whole(bottom_to_top, window)
    if unseen := [piece.name for piece in pieces if piece.name not in shown_whole]:
        blocks.append(Prose(text(say("view.unseen", names=unseen)), "note"))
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


def _piece_in_focus(state: State, plan: AreaFound | None) -> Piece:
    """Returns the piece that the drawing must show, even if there is no room for all.

    That is the vehicle whose turning area is shown, or else the piece that moved last. Failing
    those, it is the first vehicle or the first piece.
    """
    candidates = [plan.vehicle if plan else state.last_moved, *state.vehicles, *state.pieces]
    return next(state.pieces[name] for name in candidates if name in state.pieces)


def _stretch_to_draw(wanted: list[int], needed: list[int]) -> range:
    """Returns the coordinates to draw along one axis.

    If all the `wanted` coordinates fit with a margin of one, it returns those. Otherwise it returns
    the `needed` ones, and on each side as many of the wanted as there is room for.
    """
    with_margin = range(min(wanted) - 1, max(wanted) + 2)
    if len(with_margin) <= _MOST_SQUARES_ACROSS:
        return with_margin
    needed_length = max(needed) - min(needed) + 1
    room_on_each_side = max(0, _MOST_SQUARES_ACROSS - needed_length) // 2
    first = max(min(wanted), min(needed) - room_on_each_side)
    last = min(max(wanted), max(needed) + room_on_each_side)
    return range(first, last + 1)


def _drawing(window: _Window, signs: dict[Square, str], area: Collection[Square]) -> Drawing:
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


def _shown_whole(bottom_to_top: list[Piece], window: _Window) -> set[str]:
    """Returns the names of the pieces that lie all inside the window, and under no other."""
    visible: dict[Square, str] = {}
    for piece in bottom_to_top:
        for x, y in piece.box.squares:
            if x in window.columns and y in window.rows:
                visible[x, y] = piece.name
    return {
        piece.name
        for piece in bottom_to_top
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
