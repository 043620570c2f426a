"""A picture of a board: pieces, each a shape at a place. Pages, PDFs and replays all show it.

As in SVG, x grows to the right and y downwards. A shape is SVG markup around the point 0,0. It
points up, and brings its own colours, so that it needs nothing of a stylesheet but these names.
"""

from collections.abc import Iterable, Mapping
from html import escape
from typing import NamedTuple, NewType

from msgspec import Struct

INK = "var(--ink)"
FAINT = "var(--faint)"
RULE = "var(--rule)"
PAPER = "var(--paper)"
CARD = "var(--card)"
ACCENT = "var(--accent)"
# Stands for the `colour` of the piece, so that pieces in different colours can share a shape.
PIECES_COLOUR = "currentColor"

Shape = NewType("Shape", str)
NO_SHAPE = Shape("")


class Bounds(NamedTuple):
    """The part of the plane that is shown."""

    left: int
    top: int
    width: int
    height: int


class Piece(Struct, frozen=True):
    """Something in a picture.

    `key` names it alike in every picture of a match, like "car:3". Its `shape` is turned clockwise
    by `angle` degrees, while its `label` stays upright. A higher `layer` covers a lower one.
    """

    key: str
    shape: Shape
    x: int = 0
    y: int = 0
    angle: int = 0
    label: Shape = NO_SHAPE
    colour: str = ""
    scale: float = 1
    layer: int = 0


class Ruler(NamedTuple):
    """A row of numbers, each with its middle at `x` + number * `step_x`, and likewise for y."""

    x: int
    y: int
    step_x: int
    step_y: int
    first: int
    last: int
    # Only every so many numbers is written.
    stride: int
    size: int

    def shape(self) -> Shape:
        labels = [
            (self.x + number * self.step_x, self.y + number * self.step_y, str(number))
            for number in range(self.first, self.last + 1)
            if number % self.stride == 0
        ]
        return lettering(labels, self.size, fill=FAINT)


class KeyEntry(Struct, frozen=True):
    """Says what a sign means. Its `shape` fits into `KEY_BOUNDS`. A mere remark has none."""

    words: str
    shape: Shape = NO_SHAPE
    colour: str = ""


KEY_BOUNDS = Bounds(-26, -26, 52, 52)


class Picture(Struct):
    """Pieces, with a key to their signs, and a `description` for those who cannot see them.

    The key holds no words of players: see `Board` in document.py.
    """

    bounds: Bounds
    pieces: list[Piece]
    key: list[KeyEntry]
    description: str


def outline(path: str, fill: str = "none", **style: str | float) -> Shape:
    """Returns the shape of an SVG path. `style` has further attributes, such as `stroke_width`."""
    return Shape(f"<path{_attributes({'d': path, 'fill': fill, **style})}/>")


def lettering(labels: Iterable[tuple[int, int, str]], size: int, **style: str | float) -> Shape:
    """Returns labels as a shape. Each is given as the x and y of its middle, and its text."""
    # Not every renderer can centre a text vertically, so its baseline is lowered by hand.
    drop = round(0.35 * size)
    texts = [f"<text x='{x}' y='{y + drop}'>{escape(words)}</text>" for x, y, words in labels]
    attributes = _attributes({"font_size": size, "fill": INK, **style})
    return Shape(f"<g{attributes}>{''.join(texts)}</g>")


def together(*shapes: Shape) -> Shape:
    """Returns one shape that is made of several. Each covers those before it."""
    return Shape("".join(shapes))


def rectangle_path(left: int, top: int, width: int, height: int) -> str:
    return f"M{left} {top}h{width}v{height}h{-width}z"


def ellipse_path(half_width: int, half_height: int) -> str:
    """Returns the path of an ellipse around the point 0,0."""
    half_turn = f"A{half_width} {half_height} 0 0 0"
    return f"M{-half_width} 0{half_turn} {half_width} 0{half_turn} {-half_width} 0z"


def svg_of(picture: Picture, *, with_keys: bool = True) -> str:
    """Returns the picture as an `svg` element. A piece is a group with its key in `data-key`."""
    return _svg(picture.bounds, _groups_of(picture.pieces, with_keys))


def svg_of_sign(entry: KeyEntry) -> str:
    """Returns the sign that an entry of a key explains, as an `svg` element."""
    return _svg(KEY_BOUNDS, _group_of(Piece("", entry.shape, colour=entry.colour), with_key=False))


def _svg(bounds: Bounds, content: str) -> str:
    style = {"viewBox": " ".join(map(str, bounds)), "text_anchor": "middle"}
    return f"<svg{_attributes(style)} stroke-linejoin='round'>{content}</svg>"


def _groups_of(pieces: Iterable[Piece], with_keys: bool) -> str:
    bottom_to_top = sorted(pieces, key=lambda piece: piece.layer)
    return "".join(_group_of(piece, with_keys) for piece in bottom_to_top)


def _group_of(piece: Piece, with_key: bool) -> str:
    transform = f"translate({piece.x} {piece.y})"
    if piece.scale != 1:
        transform += f" scale({piece.scale})"
    attributes = {"data_key": piece.key} if with_key else {}
    attributes["transform"] = transform
    if piece.colour:
        attributes["color"] = piece.colour
    shape: str = piece.shape
    if piece.angle:
        shape = f"<g transform='rotate({piece.angle})'>{shape}</g>"
    return f"<g{_attributes(attributes)}>{shape}{piece.label}</g>"


def _attributes(values: Mapping[str, str | float]) -> str:
    """Writes attributes in single quotes, which a replay's JSON need not escape."""
    written = []
    for name, value in values.items():
        written.append(f" {name.replace('_', '-')}='{escape(str(value))}'")
    return "".join(written)
