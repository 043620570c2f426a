"""The state of wide turns: the pieces on the grid, and the turn that is being made."""

from collections.abc import Collection
from string import ascii_lowercase, ascii_uppercase
from typing import ClassVar, Literal

from msgspec import Struct

from events.errors import IntegrityError
from events.tabletop import MatchAbandoned, MatchOpened
from events.wide_turns import outcomes as did
from events.wide_turns.terms import Box, Condition, Heading, HouseRules, Mark, Profile
from projections.core.recorders import ByEvent
from projections.tabletop.state import TableState, table_fold

LETTERS = ascii_uppercase + ascii_lowercase


class Piece(Struct):
    name: str
    profile: Profile
    box: Box
    heading: Heading
    hp: int | None
    speed: int
    condition: Condition
    marks: list[Mark]
    # By rider, his Reflex bonus.
    riders: dict[str, int] = {}

    @property
    def wrecked(self) -> bool:
        return self.condition in ("wrecked", "destroyed")


class Turn(Struct):
    """A wide turn that has begun, and has not yet come to rest."""

    plan: did.AreaFound
    bonus: int
    speed: int
    swift: Literal["free", "used", "spent"]
    # The pieces in the area that have yet to be dealt with.
    waiting: list[str]
    stopped: bool = False


class State(TableState):
    NOUN: ClassVar[str] = "piece or rider"

    rules: HouseRules = HouseRules()
    pieces: dict[str, Piece] = {}
    # All pieces and riders that there have been.
    names: list[str] = []
    # The pieces that have been on the grid since the last encounter began.
    taking_part: list[str] = []
    # By piece, the letter that stands for it in a drawing. One that has left is still listed.
    letters: dict[str, str] = {}
    combat: bool = False
    # The area that was last looked at, until something moves.
    plan: did.AreaFound | None = None
    turn: Turn | None = None
    last_moved: str = ""
    # By vehicle, the turns that it has completed in this encounter.
    completed: dict[str, int] = {}

    def participants(self) -> Collection[str]:
        return self.names

    @property
    def shown_plan(self) -> did.AreaFound | None:
        """The area of the turn that is being made, or else the one that was last looked at."""
        return self.turn.plan if self.turn else self.plan

    @property
    def is_previewing(self) -> bool:
        """Whether the area that is shown was only looked at."""
        return self.plan is not None and self.turn is None

    @property
    def vehicles(self) -> list[str]:
        return [name for name, piece in self.pieces.items() if piece.profile.kind == "vehicle"]

    @property
    def riders(self) -> list[str]:
        return [rider for piece in self.pieces.values() for rider in piece.riders]


records = ByEvent()


def _turn(state: State) -> Turn:
    """Returns the wide turn that is being made. If there is none, the log is faulty."""
    if state.turn is None:
        raise IntegrityError("no vehicle is turning")
    return state.turn


def _move(state: State, name: str, event: did.PieceMoved | did.TurnEnded) -> None:
    """Puts a piece where the event says. Any area that was looked at is then out of date."""
    piece = state.pieces[name]
    piece.box = piece.profile.box(event.x, event.y, event.heading)
    piece.heading = event.heading
    state.plan = None
    state.last_moved = name


def _free_letter(state: State) -> str:
    """Returns a letter that no piece has had, or else takes that of a piece which has left."""
    for letter in LETTERS:
        if letter not in state.letters.values():
            return letter
    for name in state.letters:
        if name not in state.pieces:
            return state.letters.pop(name)
    return "?"


@records
def _match_opened(state: State, _: MatchOpened) -> None:
    state.completed = {}
    state.taking_part = list(state.pieces)


@records
def _match_abandoned(state: State, _: MatchAbandoned) -> None:
    state.turn = None
    state.plan = None


@records
def _piece_added(state: State, event: did.PieceAdded) -> None:
    state.pieces[event.piece] = Piece(
        name=event.piece,
        profile=event.profile,
        box=event.profile.box(event.x, event.y, event.heading),
        heading=event.heading,
        hp=event.hp,
        speed=event.speed,
        condition=event.condition,
        marks=list(event.marks),
    )
    state.plan = None
    if event.piece not in state.letters:
        state.letters[event.piece] = _free_letter(state)
    if event.piece not in state.names:
        state.names.append(event.piece)
    if event.piece not in state.taking_part:
        state.taking_part.append(event.piece)


@records
def _rider_added(state: State, event: did.RiderAdded) -> None:
    state.pieces[event.vehicle].riders[event.rider] = event.reflex
    if event.rider not in state.names:
        state.names.append(event.rider)


@records
def _piece_moved(state: State, event: did.PieceMoved) -> None:
    _move(state, event.piece, event)


@records
def _piece_removed(state: State, event: did.PieceRemoved) -> None:
    """Removes a piece, or takes the rider of that name off his vehicle."""
    state.pieces.pop(event.piece, None)
    state.plan = None
    for piece in state.pieces.values():
        piece.riders.pop(event.piece, None)


@records
def _speed_set(state: State, event: did.SpeedSet) -> None:
    state.pieces[event.vehicle].speed = event.feet


@records
def _hp_set(state: State, event: did.HpSet) -> None:
    state.pieces[event.piece].hp = event.hp


@records
def _marked(state: State, event: did.Marked) -> None:
    piece = state.pieces[event.piece]
    piece.marks = [mark for mark in piece.marks if mark != event.mark]
    if event.on:
        piece.marks.append(event.mark)


@records
def _condition_changed(state: State, event: did.ConditionChanged) -> None:
    state.pieces[event.piece].condition = event.condition


@records
def _combat_set(state: State, event: did.CombatSet) -> None:
    state.combat = event.combat


@records
def _area_found(state: State, event: did.AreaFound) -> None:
    state.plan = event


@records
def _check_rolled(state: State, event: did.CheckRolled) -> None:
    """Counts the vehicle as having tried a turn, and clears the area that was looked at."""
    state.completed.setdefault(event.vehicle, 0)
    state.plan = None
    state.last_moved = event.vehicle


@records
def _turn_began(state: State, event: did.TurnBegan) -> None:
    if state.plan is None:
        raise IntegrityError("the turn has no area")
    state.turn = Turn(state.plan, event.bonus, event.speed, event.swift, list(state.plan.targets))


@records
def _swift_used(state: State, _: did.SwiftUsed) -> None:
    _turn(state).swift = "used"


@records
def _target_dealt_with(
    state: State, event: did.SteppedAside | did.ManoeuvreRolled | did.Rammed
) -> None:
    _turn(state).waiting.remove(event.target)


@records
def _damaged(state: State, event: did.Damaged) -> None:
    state.pieces[event.piece].hp = event.hp


@records
def _stop_caused(state: State, _: did.StopCaused) -> None:
    _turn(state).stopped = True


@records
def _turn_ended(state: State, event: did.TurnEnded) -> None:
    _move(state, event.vehicle, event)
    state.turn = None
    state.completed.setdefault(event.vehicle, 0)
    if event.completed:
        state.completed[event.vehicle] += 1


FOLD = table_fold(State, records)
