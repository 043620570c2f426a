"""The grid, drawn, with the turning area and all that stands on it."""

from string import ascii_lowercase, ascii_uppercase

from events.codec import plain
from events.wide_turns.outcomes import AreaFound
from events.wide_turns.terms import AHEAD, HEADINGS, Square
from projections.core.wording import Wording
from projections.render.document import Drawing, Prose, present, section, text
from projections.tabletop.view import Row, View, listing, result
from projections.wide_turns.state import Piece, State

_ARROWS = dict(zip(HEADINGS, "^>v<", strict=True))
# As many squares as 80 columns hold.
_WINDOW = 18


def scene(state: State, say: Wording) -> View:
    letters = dict(zip(state.pieces, ascii_uppercase + ascii_lowercase, strict=False))
    plan = state.turn.plan if state.turn else state.plan
    rows = [_row(piece, letters[name], say) for name, piece in state.pieces.items()]
    title = say("view.encounter", match=state.match, combat=state.combat)
    key = Prose(text(say("view.key")), "note") if plan else None
    grid, unseen = _grid(state, letters, plan) if rows else (None, [])
    hidden = Prose(text(say("view.unseen", names=unseen)), "note") if unseen else None
    shown = listing(rows, say, "letter", "name", "size", "at", "hp", "speed", "note")
    last = result(state, say)
    data = {
        "combat": state.combat,
        "pieces": rows,
        "area": sorted(map(list, plan.area.squares)) if plan else None,
        "targets": list(plan.targets) if plan else [],
        "waiting": state.turn.waiting if state.turn else [],
    }
    blocks = present(
        section(title if state.playing else say("view.grid"), grid, key, hidden, shown)
    )
    return View(data | last.data, blocks + last.blocks, _hint(state, say))


def _row(piece: Piece, letter: str, say: Wording) -> Row:
    profile, vehicle = piece.profile, piece.profile.kind == "vehicle"
    notes = [piece.condition] * (piece.condition != "sound") + ["solid"] * profile.solid
    return {
        "letter": letter,
        "name": piece.name,
        "kind": profile.kind,
        "size": profile.size,
        "at": f"{piece.box.x},{piece.box.y}",
        **plain(piece.box),
        "heading": piece.heading if vehicle else None,
        "hp": piece.hp,
        "speed": piece.speed if vehicle else None,
        "condition": piece.condition,
        "note": [*(say(f"term.state.{note}") for note in (*notes, *piece.marks)), *piece.riders],
    }


def _span(wanted: list[int], needed: list[int]) -> range:
    """All that is wanted if it fits, and else what is needed with its surroundings."""
    if max(wanted) - min(wanted) < _WINDOW - 2:
        return range(min(wanted) - 1, max(wanted) + 2)
    room = max(0, _WINDOW - (max(needed) - min(needed) + 1)) // 2
    return range(max(min(wanted), min(needed) - room), min(max(wanted), max(needed) + room) + 1)


def _marks_of(piece: Piece, letter: str) -> dict[Square, str]:
    """A vehicle's front is drawn as arrows."""
    squares, (dx, dy) = piece.box.squares, AHEAD[piece.heading]
    front = _ARROWS[piece.heading] if piece.profile.kind == "vehicle" else letter
    return {(x, y): letter if (x + dx, y + dy) in squares else front for x, y in squares}


def _focus(state: State, plan: AreaFound | None) -> Piece:
    candidates = [plan.vehicle if plan else state.last_moved, *state.vehicles, *state.pieces]
    return next(state.pieces[name] for name in candidates if name in state.pieces)


def _shown_whole(stacked: list[Piece], columns: range, rows: range) -> set[str]:
    on_top = {square: piece.name for piece in stacked for square in piece.box.squares}
    return {
        piece.name
        for piece in stacked
        if all(
            x in columns and y in rows and on_top[x, y] == piece.name for x, y in piece.box.squares
        )
    }


def _grid(
    state: State, letters: dict[str, str], plan: AreaFound | None
) -> tuple[Drawing, list[str]]:
    """With the pieces that it does not show whole."""
    area = plan.area.squares if plan else set()
    there = [piece for piece in state.pieces.values() if piece.condition != "destroyed"]
    # Small pieces come last, so that a large one does not hide them.
    stacked = sorted(there, key=lambda piece: -len(piece.box.squares))
    marks: dict[Square, str] = dict.fromkeys(plan.end.squares if plan else (), "+")
    for piece in stacked:
        marks |= _marks_of(piece, letters[piece.name])
    focus = _focus(state, plan)
    needed = focus.box.squares | area
    wanted = marks.keys() | needed
    columns, rows = (_span([s[n] for s in wanted], [s[n] for s in needed]) for n in (0, 1))

    def cell(square: Square) -> str:
        return f" [{marks.get(square, ' ')}]" if square in area else f"  {marks.get(square, '.')} "

    lines = [f"{y:>4}{''.join(cell((x, y)) for x in columns)}" for y in reversed(rows)]
    whole = _shown_whole(stacked, columns, rows)
    unseen = [piece.name for piece in there if piece.name not in whole]
    return Drawing([*lines, "   " + "".join(f"{x:>4}" for x in columns)]), unseen


def _hint(state: State, say: Wording) -> str:
    if not (turn := state.turn):
        step = "turn" if state.playing else "start"
        return say(f"view.hint.{step if state.vehicles else 'vehicle'}")
    if not turn.waiting:
        return say("view.hint.stop" if turn.stopped else "view.hint.rest")
    rammed = [name for name in turn.waiting if name in turn.plan.rammed]
    smaller = [name for name in turn.waiting if name not in rammed]
    return say("view.hint.targets", rammed=rammed, smaller=smaller)
