"""The picture of the grid, with the turning area and all that stands on it."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from events.wide_turns.outcomes import AreaFound
from events.wide_turns.terms import HEADINGS, Box, Heading, Square
from projections.core.wording import Wording
from projections.render import picture as draw
from projections.render.picture import KeyEntry, Picture, Shape
from projections.wide_turns import shapes
from projections.wide_turns.state import Piece, State
from projections.wide_turns.window import Window, bottom_to_top

# Up to four pieces that fill the very same squares each get a quarter of them.
_QUARTERS = ((-1, -1), (1, 1), (1, -1), (-1, 1))
_KIND_OF_SIGN = {"solid": "object", "prone": "creature", "broken": "vehicle", "wrecked": "vehicle"}
# What the key shows for each sign.
_SAMPLES = {
    **{kind: shapes.body(kind, 1, 1) for kind in shapes.COLOURS},
    **{sign: shapes.body(kind, 1, 1, (sign,)) for sign, kind in _KIND_OF_SIGN.items()},
    "area": shapes.turning_area(1, 1),
    "end": shapes.end_of_turn(1, 1),
    "target": shapes.target(1, 1),
    "preview.area": shapes.previewed_area(1, 1),
    "preview.end": shapes.end_of_turn(1, 1),
    "preview.target": shapes.target(1, 1),
}


class _Drawn(NamedTuple):
    """What has been drawn so far, with the names of the signs that it uses.

    `hidden` has the letters of the pieces that lie wholly under others.
    """

    pieces: list[draw.Piece]
    signs: set[str]
    hidden: list[str]


def picture_of(state: State, window: Window, say: Wording) -> Picture:
    """Returns the picture of a window, with its squares and their coordinates."""
    pieces, key = sketch(state, window, say)
    numbers = draw.together(*[ruler.shape() for ruler in shapes.rulers(window)])
    coordinates = draw.Piece("coordinates", numbers, layer=shapes.MARGIN_LAYER + 1)
    pieces += [*shapes.ground(window), coordinates]
    return Picture(shapes.bounds_of(window), pieces, key, description_of(state, window, say))


def sketch(state: State, window: Window, say: Wording) -> tuple[list[draw.Piece], list[KeyEntry]]:
    """Returns what stands in a window, and its key, which names the pieces that cannot be seen."""
    inside = []
    beyond = []
    for piece in bottom_to_top(state):
        if any(map(window.shows, piece.box.squares)):
            inside.append(piece)
        else:
            beyond.append(state.letters[piece.name])
    drawn = _draw_pieces(inside, state.letters, window)
    if plan := state.shown_plan:
        _add_turn(drawn, state, plan)
    key = list(_key_to(frozenset(drawn.signs), say))
    if drawn.hidden:
        key.append(KeyEntry(say("picture.key.hidden", letters=sorted(drawn.hidden))))
    if beyond:
        key.append(KeyEntry(say("picture.key.beyond", letters=sorted(beyond))))
    return drawn.pieces, key


def drawn_from(state: State) -> object:
    """Returns all that a window and its sketch depend on, as a value that can be compared."""
    pieces = [
        (piece.name, piece.profile, piece.box, piece.heading, piece.condition, [*piece.marks])
        for piece in state.pieces.values()
    ]
    plan = state.shown_plan
    targets = _targets(state, plan) if plan else []
    return pieces, state.last_moved, plan, state.is_previewing, targets


def piece_key(name: str) -> str:
    return f"piece:{name}"


def _draw_pieces(pieces: list[Piece], letters: Mapping[str, str], window: Window) -> _Drawn:
    """Draws pieces that are given from bottom to top, each with its letter where it is seen."""
    drawn = _Drawn([], set(), [])
    covered: set[Square] = set()
    stacks: dict[Box, list[Piece]] = {}
    for piece in pieces:
        stacks.setdefault(piece.box, []).append(piece)
    for box, stack in reversed(stacks.items()):
        squares = frozenset(box.squares)
        free = frozenset(filter(window.shows, squares - covered))
        covered |= squares
        visible = stack[: len(_QUARTERS)] if free else []
        drawn.hidden.extend(letters[piece.name] for piece in stack[len(visible) :])
        for number, piece in enumerate(visible):
            drawn.signs.update(_signs_of(piece))
            if not piece.profile.solid:
                drawn.signs.add(piece.profile.kind)
            if len(visible) == 1:
                drawn.pieces.append(_whole(piece, _label(letters[piece.name], box, free)))
            else:
                label = _label(letters[piece.name], box, squares)
                drawn.pieces.append(_in_quarter(_whole(piece, label), box, number))
    drawn.pieces.reverse()
    return drawn


def _signs_of(piece: Piece) -> tuple[str, ...]:
    """Returns what a piece's shape shows beside its kind, such as that it is broken."""
    states: list[str] = [piece.condition, *piece.marks]
    if piece.profile.solid:
        states.append("solid")
    return tuple(sign for sign in _KIND_OF_SIGN if sign in states)


def angle_of(heading: Heading) -> int:
    return 90 * HEADINGS.index(heading)


def _whole(piece: Piece, label: Shape) -> draw.Piece:
    profile = piece.profile
    return draw.Piece(
        piece_key(piece.name),
        shapes.body(profile.kind, profile.width, profile.length, _signs_of(piece)),
        *shapes.middle_of(piece.box),
        angle=angle_of(piece.heading),
        label=label,
        colour=shapes.COLOURS[profile.kind],
        layer=-profile.width * profile.length,
    )


def _in_quarter(whole: draw.Piece, box: Box, number: int) -> draw.Piece:
    """Returns the piece shrunk into one quarter of its squares."""
    rightwards, downwards = _QUARTERS[number]
    x = whole.x + rightwards * box.across * shapes.SIDE // 4
    y = whole.y + downwards * box.up * shapes.SIDE // 4
    return replace(whole, x=x, y=y, scale=0.6)


@lru_cache
def _label(letter: str, box: Box, free: frozenset[Square]) -> Shape:
    """Returns a piece's letter, in its middle or else on the nearest of its `free` squares."""
    middle = shapes.middle_of(box)
    places = {square: shapes.middle_of(Box(*square, 1, 1)) for square in sorted(box.squares)}
    inner_squares = {
        square for square, place in places.items() if math.dist(place, middle) < shapes.SIDE
    }
    if not inner_squares <= free:
        free_places = [place for square, place in places.items() if square in free]
        x, y = min(free_places, key=lambda place: math.dist(place, middle))
        return draw.lettering([(x - middle[0], y - middle[1], letter)], 25, font_weight=700)
    size = min(17 + 8 * min(box.across, box.up), 64)
    return draw.lettering([(0, 0, letter)], size, font_weight=700)


def _add_turn(drawn: _Drawn, state: State, plan: AreaFound) -> None:
    """Adds the turning area, the place where the turn ends, and a mark on each waiting target."""
    profile = state.pieces[plan.vehicle].profile
    if state.is_previewing:
        area = shapes.previewed_area(plan.area.across, plan.area.up)
        prefix = "preview."
    else:
        area = shapes.turning_area(plan.area.across, plan.area.up)
        prefix = ""
    end = shapes.end_of_turn(profile.width, profile.length)
    end_x, end_y = shapes.middle_of(plan.end)
    drawn.pieces.append(
        draw.Piece("area", area, *shapes.middle_of(plan.area), layer=shapes.AREA_LAYER)
    )
    drawn.pieces.append(
        draw.Piece("end", end, end_x, end_y, angle_of(plan.heading), layer=shapes.AREA_LAYER + 1)
    )
    drawn.signs.update([f"{prefix}area", f"{prefix}end"])
    for name in _targets(state, plan):
        box = state.pieces[name].box
        mark = shapes.target(box.across, box.up)
        drawn.pieces.append(
            draw.Piece(f"target:{name}", mark, *shapes.middle_of(box), layer=shapes.TARGET_LAYER)
        )
        drawn.signs.add(f"{prefix}target")


def _targets(state: State, plan: AreaFound) -> list[str]:
    """Returns the pieces that the vehicle has yet to deal with."""
    names = state.turn.waiting if state.turn else plan.targets
    return [name for name in names if name in state.pieces]


@lru_cache(maxsize=16)
def _key_to(signs: frozenset[str], say: Wording) -> Sequence[KeyEntry]:
    """Returns the entries that explain these signs, and the size of a square."""
    key = []
    for sign, sample in _SAMPLES.items():
        if sign in signs:
            colour = shapes.COLOURS.get(_KIND_OF_SIGN.get(sign, sign), "")
            key.append(KeyEntry(say(f"picture.key.{sign}"), sample, colour))
    return [*key, KeyEntry(say("picture.key.scale"))]


def description_of(state: State, window: Window, say: Wording) -> str:
    """Returns the picture in words, for those who cannot see it."""
    columns, rows = window
    whole = Box(columns.start, rows.start, len(columns), len(rows))
    sentences = [say("picture.grid", **_edges_of(whole))]
    sentences += [_place_in_words(piece, say) for piece in bottom_to_top(state)]
    if plan := state.shown_plan:
        key = "picture.previewed_area" if state.is_previewing else "picture.area"
        sentences.append(say(key, **_edges_of(plan.area), targets=_targets(state, plan)))
    return " ".join(sentences)


def _place_in_words(piece: Piece, say: Wording) -> str:
    """Returns a sentence that says where a piece stands, and which way a vehicle faces."""
    heading = piece.heading if piece.profile.kind == "vehicle" else None
    return say("picture.piece_at", name=piece.name, x=piece.box.x, y=piece.box.y, heading=heading)


def _edges_of(box: Box) -> dict[str, int]:
    return {
        "west": box.x,
        "south": box.y,
        "east": box.x + box.across - 1,
        "north": box.y + box.up - 1,
    }
