"""What the game master puts on the grid, and changes there between turns."""

from collections.abc import Collection

from events.errors import IllegalActionError
from events.names import registered
from events.tabletop import MatchOpened
from events.wide_turns import actions
from events.wide_turns import outcomes as did
from events.wide_turns.terms import Mark, Profile, Size
from ledger.tabletop.rules import Referee, require, require_no_match
from ledger.wide_turns.rules.condition import assess, condition_of, size_of
from projections.wide_turns.state import Piece, State

MOST_PIECES = 52
LONGEST_SIDE = 20
FARTHEST = 999
_SOLID_HARDNESS = 5
_SPACE: dict[Size, int] = {"large": 2, "huge": 3, "gargantuan": 4, "colossal": 6}
NewPiece = actions.AddVehicle | actions.AddCreature | actions.AddObject


def require_between_turns(state: State) -> None:
    if state.turn:
        raise IllegalActionError("WT11", "turning", vehicle=state.turn.plan.vehicle)


def require_roadworthy(vehicle: Piece) -> None:
    require(not vehicle.wrecked, "WT12", "is_wrecked", vehicle=vehicle.name)


def _require_on_grid(x: int, y: int) -> None:
    require(max(abs(x), abs(y)) <= FARTHEST, "WT2", "off_grid", limit=FARTHEST)


def _require_sides(*sides: int) -> None:
    require(1 <= min(sides) <= max(sides) <= LONGEST_SIDE, "WT2", "sides", limit=LONGEST_SIDE)


def added(new: NewPiece, taken: Collection[str]) -> did.PieceAdded:
    require(not registered(new.name, taken), "WT4", "name_taken", name=new.name)
    _require_on_grid(new.x, new.y)
    require(new.hp is None or new.hp > 0, "WT12", "bad_hp")
    if isinstance(new, actions.AddVehicle):
        profile = _vehicle(new)
        now = (new.heading, new.hp, new.speed, condition_of(profile, new.hp))
        return did.PieceAdded(new.name, profile, new.x, new.y, *now, rule="WT7")
    space = _SPACE.get(new.size, 1)
    marks: tuple[Mark, ...] = ()
    if isinstance(new, actions.AddCreature):
        profile = Profile("creature", new.size, space, space, new.cmd, new.hp)
        marks = ("impaired",) if new.impaired else ()
    else:
        across, up = (space if side is None else side for side in (new.across, new.up))
        _require_sides(across, up)
        require(new.hardness >= 0, "WT10", "negative")
        solid = new.immobile and new.hardness >= _SOLID_HARDNESS
        build = (new.hardness, new.immobile, solid)
        profile = Profile("object", new.size, across, up, new.cmd, new.hp, *build)
    return did.PieceAdded(new.name, profile, new.x, new.y, "north", new.hp, marks=marks, rule="WT4")


def _vehicle(new: actions.AddVehicle) -> Profile:
    _require_sides(new.width, new.length)
    require(new.length >= max(2, new.width), "WT3", "shape")
    require(new.full is None or new.full >= new.hp, "WT12", "bad_hp")
    require(min(new.hardness, new.speed) >= 0 < new.acceleration, "WT1", "negative")
    require(not (new.magic and new.alchemical), "WT1", "propulsion")
    size = size_of(new.width * new.length)
    cmd = 10 + new.cmb if new.cmd is None else new.cmd
    driving = ("cmb", "skill", "acceleration", "ram", "improved", "alchemical", "magic")
    same = {field: getattr(new, field) for field in ("width", "length", "hardness", *driving)}
    return Profile("vehicle", size, cmd=cmd, full_hp=new.full or new.hp, **same)


def add_piece(referee: Referee[State], action: NewPiece) -> None:
    state = referee.state
    require_between_turns(state)
    require(len(state.pieces) < MOST_PIECES, "WT4", "crowded", limit=MOST_PIECES)
    referee.record(added(action, [*state.pieces, *state.riders]))


def add_rider(referee: Referee[State], action: actions.AddRider) -> None:
    taken = registered(action.name, [*referee.state.pieces, *referee.state.riders])
    require(not taken, "WT13", "name_taken", name=taken)
    referee.record(did.RiderAdded(action.name, action.vehicle, action.reflex, rule="WT13"))


def _require_piece(state: State, name: str) -> None:
    require(name in state.pieces, "WT13", "is_rider", rider=name)


def put(referee: Referee[State], action: actions.Put) -> None:
    """Moves a piece. During a turn, that must be one that was dealt with, like a pushed one."""
    state = referee.state
    turn = referee.state.turn
    _require_piece(state, action.piece)
    if not turn or action.piece not in turn.plan.targets or action.piece in turn.waiting:
        require_between_turns(state)
    _require_on_grid(action.x, action.y)
    heading = action.heading or state.pieces[action.piece].heading
    referee.record(did.PieceMoved(action.piece, action.x, action.y, heading, rule="WT14"))


def remove(referee: Referee[State], action: actions.Remove) -> None:
    require_between_turns(referee.state)
    referee.record(did.PieceRemoved(action.piece, rule="WT14"))


def set_speed(referee: Referee[State], action: actions.SetSpeed) -> None:
    require_between_turns(referee.state)
    require_roadworthy(referee.state.pieces[action.vehicle])
    require(action.feet >= 0, "WT1", "negative")
    referee.record(did.SpeedSet(action.vehicle, action.feet, rule="WT1"))


def set_hp(referee: Referee[State], action: actions.SetHp) -> None:
    _require_piece(referee.state, action.piece)
    piece = referee.state.pieces[action.piece]
    full = piece.profile.full_hp
    require(full is None or action.points <= full, "WT12", "above_full", full=full)
    referee.record(did.HpSet(piece.name, action.points, rule="WT14"))
    assess(referee, piece)


def set_mark(referee: Referee[State], action: actions.SetMark) -> None:
    _require_piece(referee.state, action.piece)
    kind = "creature" if action.mark in ("impaired", "prone") else "vehicle"
    fits = referee.state.pieces[action.piece].profile.kind == kind
    rule = "WT8" if kind == "creature" else "WT1"
    require(fits, rule, "wrong_mark", mark=action.mark, kind=kind)
    referee.record(did.Marked(action.piece, action.mark, not action.off, rule=rule))


def start(referee: Referee[State], action: actions.Start) -> None:
    require_no_match(referee.state, "WT1")
    referee.record(MatchOpened(referee.state.next_match, rule="WT1"))
    referee.record(did.CombatSet(action.combat, rule="WT1"))


def set_combat(referee: Referee[State], action: actions.SetCombat) -> None:
    require(referee.state.playing, "WT1", "no_match")
    referee.record(did.CombatSet(action.switch == "on", rule="WT1"))


def end(referee: Referee[State], _: actions.End) -> None:
    """Ends the encounter. The rule has no winner, so it counts turns without a wreck or a stop."""
    require(referee.state.playing, "WT1", "no_match")
    require_between_turns(referee.state)
    referee.close_match(dict.fromkeys(referee.state.vehicles, 0) | referee.state.completed, "WT3")
