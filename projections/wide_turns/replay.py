"""Puts an encounter of wide turns on the grid of a replay."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from events.base import Event
from events.wide_turns import outcomes as did
from events.wide_turns.terms import Condition
from projections.core.wording import Wording
from projections.render import picture as draw
from projections.replay.board import BOARD_STAGE, BoardScenery, Card, Cue, card_key, signed
from projections.replay.model import Actor, Frame, Roll
from projections.tabletop.staging import Staging, faces_of
from projections.wide_turns import shapes
from projections.wide_turns.camera import Camera
from projections.wide_turns.picture import description_of, drawn_from, piece_key, sketch
from projections.wide_turns.state import Piece, State
from projections.wide_turns.window import LETTERS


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
        self._letters: dict[str, str] = {}
        self._grid: _Grid | None = None
        self._figures = cache(self._figures_in_words)
        self._plan: did.AreaFound | None = None
        self._turns_begun = 0
        # The vehicle whose turn the current section is about, until that turn is over.
        self._turning = ""

    def actors(self) -> list[Actor]:
        return [Actor(name, "") for name in self.final.taking_part]

    def section_title(self, state: State, event: Event) -> str:
        """Begins a section when a vehicle looks at a turn, or tries one without looking."""
        is_failed_check = isinstance(event, did.CheckRolled) and not event.passed
        if is_failed_check or isinstance(event, did.TurnEnded):
            self._turning = ""
        if not isinstance(event, did.AreaFound | did.DcSet | did.CheckWaived):
            return ""
        if event.vehicle == self._turning:
            return ""
        self._turning = event.vehicle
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
        """Returns the grid. An area that was looked at stays while the driver passes his check."""
        is_passed_check = isinstance(event, did.CheckRolled) and event.passed
        if is_passed_check and self._plan and self._plan.vehicle == self._turning:
            state = replace(state, plan=self._plan)
        self._plan = state.plan
        # Most steps only roll dice or deal damage, and leave the grid as it is.
        if self._grid is None or self._grid.drawn_from != drawn_from(state):
            self._grid = self._draw(state)
        cards = [self._card(piece) for piece in state.pieces.values()]
        frame = self._board.frame(self._grid.pieces, cards, self._grid.key, self._cue(event))
        frame["board"]["view"] = self._grid.view
        return frame

    def _draw(self, state: State) -> _Grid:
        self._hand_out_letters(state)
        view, window = self._camera.view_of(state)
        if not self._board.is_described:
            self._board.describe_start(description_of(state, window, self.say))
        pieces, key = sketch(state, window, self._letters, self.say)
        return _Grid(drawn_from(state), view, pieces, key)

    def _hand_out_letters(self, state: State) -> None:
        """Gives each new piece a free letter. Unlike in a report, the others keep theirs."""
        kept = {name: letter for name, letter in self._letters.items() if name in state.pieces}
        free_letters = [letter for letter in LETTERS if letter not in kept.values()]
        newcomers = [name for name in state.pieces if name not in kept]
        self._letters = kept | dict(zip(newcomers, free_letters, strict=False))

    def _card(self, piece: Piece) -> Card:
        speed = piece.speed if piece.profile.kind == "vehicle" else None
        figures = self._figures(piece.condition, piece.hp, speed)
        colour = shapes.COLOURS[piece.profile.kind]
        return Card(piece.name, self._letters[piece.name], colour, figures)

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
