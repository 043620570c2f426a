"""Turns the pieces of a picture into the things of a replay's frame, for `board.js` to draw."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from projections.core.wording import Wording
from projections.render.picture import (
    KEY_BOUNDS,
    Bounds,
    KeyEntry,
    Piece,
    Ruler,
    Shape,
    ellipse_path,
    outline,
)
from projections.replay.model import Frame
from projections.replay.page import Stage

BOARD_STAGE = Stage(Path(__file__).with_name("board.js"), Path(__file__).with_name("board.css"))
# The sign for the rim that board.css puts around a piece.
_HALO = outline(ellipse_path(16, 16), stroke="#f5b700", stroke_width=6)
_Value = TypeVar("_Value")


class Cue(NamedTuple):
    """What a step is about. It names pieces and cards by their keys.

    `notes` has a few signs for each thing that is to stand out, like "-3", or "" for none. The only
    piece of an actor whom the step concerns stands out anyway. With a `lunge`, its first piece runs
    against the second.
    """

    notes: Mapping[str, str] = {}
    lunge: Sequence[str] = ()


class Card(NamedTuple):
    """An actor's figures, which stand below the board. `sign` is what his pieces show there."""

    name: str
    sign: str
    colour: str
    figures: str


class _View(NamedTuple):
    """A part of the board. Each piece of its ground is a look's number, with x and y."""

    bounds: Bounds
    ground: list[tuple[int, int, int]]
    rulers: Sequence[Ruler]


def card_key(name: str) -> str:
    return f"card:{name}"


def signed(change: int) -> str:
    """Writes a gain or a loss with its sign, for a note."""
    return f"{change:+}".replace("-", "\N{MINUS SIGN}") if change else "0"


class _Numbered(Generic[_Value]):
    """A list that has each value once, so that frames can refer to a value by its index."""

    def __init__(self) -> None:
        self.values: list[_Value] = []
        self._numbers: dict[_Value, int] = {}

    def number_of(self, value: _Value) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self.values)
            self.values.append(value)
        return self._numbers[value]


class BoardScenery:
    """Collects in `scenery` what frames refer to by number.

    A look is all of a piece but its place and angle. `pieces_of_actors` has the keys of each
    actor's pieces.
    """

    def __init__(
        self, scenery: dict[str, Any], pieces_of_actors: list[list[str]], say: Wording
    ) -> None:
        self._scenery = scenery
        self._say = say
        self._halo_entry = KeyEntry(say("replay.board.halo"), _HALO)
        self._shapes: _Numbered[Shape] = _Numbered()
        self._looks: _Numbered[tuple[int, int, str, float, int]] = _Numbered()
        self._entries: _Numbered[tuple[str, int, str]] = _Numbered()
        self._signs_so_far: list[int] = []
        self._views: list[_View] = []
        # A step changes few pieces, and seldom the key.
        self._fields_of = cache(self._new_fields)
        self._entry_number = cache(self._new_entry_number)
        scenery["pieces_of_actors"] = pieces_of_actors
        scenery["shapes"] = self._shapes.values
        scenery["looks"] = self._looks.values
        scenery["entries"] = self._entries.values
        scenery["entry_bounds"] = KEY_BOUNDS
        scenery["views"] = self._views

    @property
    def is_described(self) -> bool:
        return "description" in self._scenery

    def describe_start(self, description: str) -> None:
        """Sets what a screen reader says of the board. The steps' sentences tell the rest."""
        self._scenery["description"] = self._say("replay.board.start", description=description)

    def set_view(
        self, number: int, bounds: Bounds, ground: Iterable[Piece], rulers: Sequence[Ruler] = ()
    ) -> None:
        """Adds the next view, or replaces one. Its `ground` is the pieces that never move."""
        places = [(self._look_number(piece), piece.x, piece.y) for piece in ground]
        self._views[number : number + 1] = [_View(bounds, places, rulers)]

    def frame(
        self, pieces: Iterable[Piece], cards: Iterable[Card], key: Iterable[KeyEntry], cue: Cue
    ) -> Frame:
        """Returns a frame that shows the first view. Its thing "board" has what is no piece."""
        frame: Frame = {"board": {"view": 0, "key": self._numbers_in_key(key), **cue._asdict()}}
        for piece in pieces:
            frame[piece.key] = self._fields_of(piece)
        for card in cards:
            frame[card_key(card.name)] = {
                "sign": card.sign,
                "colour": card.colour,
                "figures": card.figures,
            }
        return frame

    def _new_fields(self, piece: Piece) -> dict[str, Any]:
        return {"look": self._look_number(piece), "at": [piece.x, piece.y], "angle": piece.angle}

    def _new_entry_number(self, entry: KeyEntry) -> int:
        shape = self._shapes.number_of(entry.shape)
        return self._entries.number_of((entry.words, shape, entry.colour))

    def _look_number(self, piece: Piece) -> int:
        shape = self._shapes.number_of(piece.shape)
        label = self._shapes.number_of(piece.label)
        return self._looks.number_of((shape, label, piece.colour, piece.scale, piece.layer))

    def _numbers_in_key(self, key: Iterable[KeyEntry]) -> list[int]:
        """Returns a frame's entries. A sign stays once it was shown, so the key keeps still."""
        remarks = []
        for entry in (self._halo_entry, *key):
            number = self._entry_number(entry)
            if not entry.shape:
                remarks.append(number)
            elif number not in self._signs_so_far:
                self._signs_so_far.append(number)
        return [*self._signs_so_far, *remarks]
