"""Puts an encounter of wide turns on the grid of a replay."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from events.base import Event
from events.wide_turns import outcomes as did
from events.wide_turns.actions import is_preview
from events.wide_turns.terms import Condition
from projections.core.wording import Wording
from projections.render import picture as draw
from projections.replay.board import BOARD_STAGE, BoardScenery, Card, Cue, card_key, signed
from projections.replay.model import Actor, Frame, Roll
from projections.tabletop.staging import Staging, faces_of
from projections.wide_turns import shapes
from projections.wide_turns.camera import Camera
from projections.wide_turns.picture import description_of, drawn_from, piece_key, sketch
from projections.wide_turns.state import Piece, State, Turn


class _Grid(NamedTuple):
    """A drawing of the grid, in the view with this number."""

    drawn_from: object
    view: int
    pieces: list[draw.Piece]
    key: list[draw.KeyEntry]


class WideTurnsStaging(Staging[State]):
    stage = BOARD_STAGE
    name_fields = ("vehicle", "target", "piece")

    def __init__(self, final: State, say: Wording) -> None:
        super().__init__(final, say)
        keys_of_pieces = [[piece_key(name)] for name in final.taking_part]
        self._board = BoardScenery(self.scenery, keys_of_pieces, say)
        self._camera = Camera(self._board)
        self._grid: _Grid | None = None
        self._figures = cache(self._figures_in_words)
        self._turns_begun = 0
        self._is_preview = False

    def actors(self) -> list[Actor]:
        return [Actor(name, "") for name in self.final.taking_part]

    def begin_action(self, events: Sequence[Event]) -> None:
        self._is_preview = is_preview(events)

    def section_title(self, state: State, event: Event) -> str:
        """Begins a section when a vehicle tries a turn, and one for each preview."""
        if self._is_preview and isinstance(event, did.AreaFound):
            return self.say("preview.section", vehicle=event.vehicle)
        if self._is_preview or not isinstance(event, did.DcSet | did.CheckWaived):
            return ""
        self._turns_begun += 1
        return self.say("replay.board.turn", number=self._turns_begun, vehicle=event.vehicle)

    def concerned(self, state: State, event: Event) -> Sequence[str]:
        """Returns the pieces that an event names or catches. A rider counts as his vehicle."""
        rider = getattr(event, "rider", None)
        carriers = [name for name, piece in state.pieces.items() if rider in piece.riders]
        return [*super().concerned(state, event), *getattr(event, "targets", ()), *carriers]

    def is_dramatic(self, event: Event) -> bool:
        return isinstance(event, did.CheckRolled | did.ManoeuvreRolled | did.StopCaused)

    def rolls(self, event: Event, earlier: Sequence[Event]) -> list[Roll]:
        """Returns an event's dice. Its sentence says what they had to beat."""
        match event:
            case (
                did.CheckRolled(passed=False)
                | did.ManoeuvreRolled(success=False)
                | did.ReflexRolled(saved=False)
            ):
                return [Roll(faces_of(event), "", failed=[0])]
            case did.DamageRolled():
                return [Roll([*event.rolls, *event.ram_rolls], "")]
        return super().rolls(event, earlier)

    def frame(self, state: State, event: Event) -> Frame:
        """Returns the grid. A real turn's area is told just before the turn begins."""
        if isinstance(event, did.AreaFound) and not self._is_preview and state.turn is None:
            # Without a turn, the area would be drawn as a preview. Only its plan is drawn.
            state = replace(state, turn=Turn(event, 0, 0, "free", list(event.targets)))
        # Most steps only roll dice or deal damage, and leave the grid as it is.
        if self._grid is None or self._grid.drawn_from != drawn_from(state):
            self._grid = self._draw(state)
        cards = [self._card(piece, state.letters[name]) for name, piece in state.pieces.items()]
        frame = self._board.frame(self._grid.pieces, cards, self._grid.key, self._cue(event))
        frame["board"]["view"] = self._grid.view
        return frame

    def _draw(self, state: State) -> _Grid:
        view, window = self._camera.view_of(state)
        if not self._board.is_described:
            self._board.describe_start(description_of(state, window, self.say))
        pieces, key = sketch(state, window, self.say)
        return _Grid(drawn_from(state), view, pieces, key)

    def _card(self, piece: Piece, letter: str) -> Card:
        speed = piece.speed if piece.profile.kind == "vehicle" else None
        figures = self._figures(piece.condition, piece.hp, speed)
        colour = shapes.COLOURS[piece.profile.kind]
        return Card(piece.name, letter, colour, figures)

    def _figures_in_words(self, condition: Condition, hp: int | None, speed: int | None) -> str:
        figures = []
        if condition == "destroyed":
            figures.append(self.say("term.state.destroyed"))
        elif hp is not None:
            figures.append(self.say("replay.board.hp", hp=hp))
        if speed is not None:
            figures.append(self.say("replay.board.speed", feet=speed))
        return ", ".join(figures)

    def _cue(self, event: Event) -> Cue:
        """Returns who runs against whom in a step, or the damage to show beside a piece."""
        match event:
            case did.ManoeuvreRolled() | did.Rammed():
                return Cue(lunge=[piece_key(event.vehicle), piece_key(event.target)])
            case did.Damaged():
                keys = [piece_key(event.piece), card_key(event.piece)]
                return Cue(dict.fromkeys(keys, signed(-event.taken)))
        return Cue()
