"""Turns the pieces of a picture into the things of a replay's frame, for `board.js` to draw."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from projections.render.picture import KEY_BOUNDS, NO_SHAPE, Bounds, KeyEntry, Piece, Shape
from projections.replay.model import Frame
from projections.replay.page import Stage

BOARD_STAGE = Stage(Path(__file__).with_name("board.js"), Path(__file__).with_name("board.css"))


class Cue(NamedTuple):
    """What a step is about. It names pieces and cards by their keys.

    `notes` has a few signs for each thing that is to stand out, like "-3", or "" for none. With a
    `lunge`, its first piece runs against the second.
    """

    notes: Mapping[str, str] = {}
    lunge: Sequence[str] = ()


class Card(NamedTuple):
    """An actor's figures, which stand below the board. `sign` is what his pieces show there."""

    name: str
    sign: str
    colour: str
    figures: str


def card_key(name: str) -> str:
    return f"card:{name}"


def signed(change: int) -> str:
    """Writes a gain or a loss with its sign, for a note."""
    return f"{change:+}".replace("-", "\N{MINUS SIGN}") if change else "0"


class BoardScenery:
    """Collects what frames refer to by number: shapes, entries of the key, and views.

    It writes them into `scenery`. A view is a part of the board that is shown, with its ground.
    `pieces_of_actors` has the keys of each actor's pieces.
    """

    def __init__(
        self, scenery: dict[str, Any], description: str, pieces_of_actors: list[list[str]]
    ) -> None:
        self._shapes = [NO_SHAPE]
        self._shape_numbers = {NO_SHAPE: 0}
        self._entries: list[tuple[str, int, str]] = []
        self._views: list[dict[str, Any]] = []
        scenery["description"] = description
        scenery["pieces_of_actors"] = pieces_of_actors
        scenery["shapes"] = self._shapes
        scenery["entries"] = self._entries
        scenery["entry_bounds"] = KEY_BOUNDS
        scenery["views"] = self._views

    def set_view(self, number: int, bounds: Bounds, below: Shape, above: Shape = NO_SHAPE) -> None:
        """Adds the next view or replaces one. `below` lies under all pieces, and `above` on top."""
        self._views[number : number + 1] = [{"bounds": bounds, "below": below, "above": above}]

    def frame(
        self, pieces: Iterable[Piece], cards: Iterable[Card], key: Iterable[KeyEntry], cue: Cue
    ) -> Frame:
        """Returns a frame that shows the first view. Its thing "board" has what is no piece."""
        entries = [self._entry_number(entry) for entry in key]
        frame: Frame = {"board": {"view": 0, "key": entries, **cue._asdict()}}
        for piece in pieces:
            frame[piece.key] = {
                "shape": self._shape_number(piece.shape),
                "label": self._shape_number(piece.label),
                "at": [piece.x, piece.y],
                "angle": piece.angle,
                "colour": piece.colour,
                "scale": piece.scale,
                "layer": piece.layer,
            }
        for card in cards:
            frame[card_key(card.name)] = {
                "sign": card.sign,
                "colour": card.colour,
                "figures": card.figures,
            }
        return frame

    def _shape_number(self, shape: Shape) -> int:
        if shape not in self._shape_numbers:
            self._shape_numbers[shape] = len(self._shapes)
            self._shapes.append(shape)
        return self._shape_numbers[shape]

    def _entry_number(self, entry: KeyEntry) -> int:
        stored = (entry.words, self._shape_number(entry.shape), entry.colour)
        if stored not in self._entries:
            self._entries.append(stored)
        return self._entries.index(stored)
